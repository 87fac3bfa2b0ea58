#include "engine/custom_kernel/macro_check.h"

#include "engine/workload/knob_macros.h"

#include <math.h>
#include <string.h>

bool mb_token_refuse(const mb_token *token, mb_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return mb_refuse(error, "%s:%u: %s", token->file, token->line, text);
}

mb_tokens *mb_tokens_with_knobs(const char *source, const json_t *knobs, const json_t *defines)
{
    json_auto_t *given = mb_macro_owners(knobs);
    json_object_update(given, (json_t *)defines);
    return mb_tokens_new(source, given);
}

bool mb_macro_is_used(const mb_tokens *tokens, const char *macro)
{
    return mb_tokens_find(tokens, MB_TOKEN_PLAIN, macro) != NULL;
}

/* A change under a condition on the macro itself is taken to be meant, as in a clamp. */
static bool is_kept(const mb_tokens *tokens, const char *macro, mb_error *error)
{
    const mb_token *removal = NULL;
    for (const mb_token *token = tokens->begin; token < tokens->end; token++) {
        if (strcmp(token->text, macro) != 0 || token->guarded)
            continue;
        if (token->role == MB_TOKEN_UNDEFINED)
            removal = token;
        else if (removal)
            return mb_token_refuse(removal, error,
                                   "this takes away the value that %s is given. Remove the line",
                                   macro);
        else if (token->role == MB_TOKEN_DEFINED)
            return mb_token_refuse(token, error,
                                   "this replaces the value that %s is given. Remove the line, or "
                                   "put it under '#ifndef %s'",
                                   macro, macro);
    }
    return true;
}

/* The value of a definition that is a lone number; otherwise NAN. */
static double defined_number(const mb_token *name)
{
    if (!name)
        return NAN;
    const mb_token *body = name + 1;
    body += mb_token_is(body, "(") && !body->glued;
    double sign = mb_token_is(body, "-") ? -1 : 1;
    body += sign < 0;
    return mb_token_is_number(body) && mb_token_is(body + 1, ") \n")
               ? sign * g_ascii_strtod(body->text, NULL)
               : NAN;
}

/* Whether the source defines `name` by way of `macro`. */
static bool follows(const mb_tokens *tokens, const char *name, const char *macro)
{
    const mb_token *token = mb_tokens_find(tokens, MB_TOKEN_DEFINED, name);
    while (token && *token->text != '\n' && strcmp(token->text, macro) != 0)
        token++;
    return token && *token->text != '\n';
}

/* A variable may share its letters with a macro. What shows that a name is meant to be the macro
 * is a condition that asks for it, or a fixed number that stands in its place. */
bool mb_macro_reaches_kernel(const mb_tokens *tokens, const char *macro, mb_error *error)
{
    bool used = mb_macro_is_used(tokens, macro);
    for (const mb_token *token = tokens->begin; token < tokens->end; token++) {
        if (g_ascii_strcasecmp(token->text, macro) != 0 || strcmp(token->text, macro) == 0)
            continue;
        bool fixed = !used && token->role == MB_TOKEN_DEFINED && !isnan(defined_number(token));
        if (fixed || (token->missing && !follows(tokens, token->text, macro)))
            return mb_token_refuse(token, error,
                                   "the source has the macro %s, but is given %s. Write %s in the "
                                   "source, or begin it with '#define %s %s'%s",
                                   token->text, macro, macro, token->text, macro,
                                   fixed ? " in place of this line" : "");
    }
    return is_kept(tokens, macro, error);
}

static bool may_be_zero(const json_t *values)
{
    bool zero = mb_find_truth(values, false) >= 0;
    for (size_t i = 0; i < json_array_size(values); i++) {
        const json_t *value = json_array_get(values, i);
        zero |= json_is_integer(value) && json_integer_value(value) == 0;
    }
    return zero;
}

/* An #ifndef does not count, since it usually supplies a default. */
static const mb_token *find_test(const mb_tokens *tokens, const char *macro)
{
    for (const mb_token *token = tokens->begin; token < tokens->end; token++)
        if (token->role == MB_TOKEN_TESTED && strcmp(token->text, macro) == 0 &&
            !mb_token_is(token - 1, "#ifndef"))
            return token;
    return NULL;
}

/* A source may define the words' macros itself, as long as they differ. If it defines them all,
 * they mean whatever it makes of them. */
static bool words_arrive(const mb_tokens *tokens, const char *knob, const json_t *words,
                         mb_error *error)
{
    g_autofree char *macro = mb_knob_macro(knob, NULL);
    json_auto_t *holders = json_object(); /* {number: the macro that has it} */
    const mb_token *last_own = NULL;
    bool all_own = true;
    for (size_t i = 0; i < json_array_size(words); i++) {
        g_autofree char *word = mb_knob_macro(knob, json_string_value(json_array_get(words, i)));
        const mb_token *test = find_test(tokens, word);
        if (test && !mb_macro_is_used(tokens, word))
            return mb_token_refuse(test, error,
                                   "%s is defined in every variant. Test it with '#if %s == %s'",
                                   word, macro, word);
        const mb_token *own = mb_tokens_find(tokens, MB_TOKEN_DEFINED, word);
        last_own = own ? own : last_own;
        all_own &= own != NULL;
        double value = own ? defined_number(own) : mb_word_number(words, i);
        g_autofree char *number = g_strdup_printf("%a", value);
        if (last_own && json_object_get(holders, number) && !mb_is(holders, number, word))
            return mb_token_refuse(last_own, error,
                                   "%s and %s get the same number. Remove their definitions",
                                   mb_text(holders, number), word);
        if (!isnan(value))
            json_object_set_new(holders, number, json_string(word));
    }
    return all_own || mb_words_are_compared(tokens, knob, words, error);
}

bool mb_knob_reaches_kernel(const mb_tokens *tokens, const char *knob, const json_t *values,
                            mb_error *error)
{
    g_autofree char *macro = mb_knob_macro(knob, NULL);
    if (!mb_macro_reaches_kernel(tokens, macro, error))
        return false;
    const mb_token *test = find_test(tokens, macro);
    if (test && may_be_zero(values) && !mb_macro_is_used(tokens, macro))
        return mb_token_refuse(test, error,
                               "%s is defined in every variant, even where it is 0. Test it with "
                               "'#if %s'",
                               macro, macro);
    return !json_is_string(json_array_get(values, 0)) || words_arrive(tokens, knob, values, error);
}

bool mb_setting_reaches_kernel(const mb_tokens *tokens, const char *setting, const json_t *value,
                               mb_error *error)
{
    for (const mb_token *token = tokens->begin; token < tokens->end; token++) {
        if (g_ascii_strcasecmp(token->text, setting) != 0)
            continue;
        bool fixed = token->role == MB_TOKEN_DEFINED && strcmp(token->text, setting) == 0 &&
                     !isnan(defined_number(token));
        if ((fixed || token->missing) &&
            defined_number(mb_tokens_find(tokens, MB_TOKEN_DEFINED, token->text)) !=
                json_number_value(value))
            return mb_token_refuse(token, error,
                                   "the macro %s does not get this key's value. Add '%s: %s' under "
                                   "`defines`%s",
                                   token->text, token->text, setting,
                                   fixed ? ", and remove this line" : "");
    }
    return true;
}
