/* Checks how a source uses a knob whose values are words. Such a knob reaches the kernel as a
 * number that stands for the word. Code that takes it for the word's text often compiles:
 * `sizeof(REAL)` is that of an int, and `#if REAL == float` is false. */
#include "engine/custom_kernel/macro_check.h"
#include "engine/workload/knob_macros.h"

#include <string.h>

typedef struct {
    const mb_tokens *tokens;
    const char *macro;
    const json_t *words;
    json_t *word_macros; /* a set */
    const char *example; /* one of them */
    size_t unused;       /* how many of them the source lacks */
    bool has_no, has_yes;
} word_knob;

static bool is_operand(const mb_token *token)
{
    return mb_token_is_name(token) || mb_token_is_number(token) || mb_token_is(token, "(");
}

/* Whether a bracket after this token belongs to a call or a statement. */
static bool takes_brackets(const mb_token *token)
{
    return mb_token_is_name(token) && token->role != MB_TOKEN_DEFINED &&
           !mb_token_is(token, "return else");
}

/* `before` and `after` are the neighbours of a use, outside any brackets of its own. */
static bool is_taken_for_text(const word_knob *knob, const mb_token *before, const mb_token *after)
{
    bool is_switch = knob->has_no && knob->has_yes && json_array_size(knob->words) == 2;
    bool is_measured = mb_token_is(before, "sizeof") ||
                       (mb_token_is(before, "(") && mb_token_is(before - 1, "sizeof vec_step"));
    return is_measured || is_operand(after) || mb_token_is(before, "##") ||
           mb_token_is(after, "##") ||
           (!is_switch && (mb_token_is(before, "+ - * / %") || mb_token_is(after, "+ - * / %")));
}

static bool is_bare_word(const word_knob *knob, const mb_token *token)
{
    for (size_t i = 0; i < json_array_size(knob->words); i++)
        if (g_ascii_strcasecmp(token->text, json_string_value(json_array_get(knob->words, i))) == 0)
            return true;
    return false;
}

/* Whether comparing the knob with `other` tells its words apart. An undefined name is 0 in #if. It
 * may be a word that was dropped from the list, which does no harm while the others are told
 * apart. */
static bool is_comparable(const word_knob *knob, const mb_token *other)
{
    if (mb_token_is(other, "0 false"))
        return knob->has_no;
    if (mb_token_is(other, "1 true"))
        return knob->has_yes;
    if (mb_token_is_number(other) || strchr("\"'", *other->text))
        return false;
    if (other->missing)
        return !is_bare_word(knob, other) && !knob->has_no && knob->unused < 2;
    const mb_token *definition = mb_tokens_find(knob->tokens, MB_TOKEN_DEFINED, other->text);
    return !definition || !mb_token_is_number(definition + 1);
}

static bool check_use(const word_knob *knob, const mb_token *use, mb_error *error)
{
    const mb_token *before = use - 1, *after = use + 1;
    while (mb_token_is(before, "(") && mb_token_is(after, ")") && !takes_brackets(before - 1)) {
        before--;
        after++;
    }
    const mb_token *other = mb_token_is(after, "== !=")    ? after + 1
                            : mb_token_is(before, "== !=") ? before - 1
                                                           : NULL;
    if (other && !json_object_get(knob->word_macros, other->text) && !is_comparable(knob, other))
        return mb_token_refuse(use, error,
                               "%s is compared with %.80s, which is not the macro of one of its "
                               "words. Write it as in '%s == %s'",
                               use->text, other->text, knob->macro, knob->example);
    bool never_compared = !knob->has_no && knob->unused == json_object_size(knob->word_macros) &&
                          knob->unused > knob->has_yes;
    if (other || (!never_compared && !is_taken_for_text(knob, before, after)))
        return true;
    return mb_token_refuse(use, error,
                           "%s is a number that stands for a word, and not the word itself. "
                           "Choose the type, name or value under '#if %s == %s'",
                           use->text, knob->macro, knob->example);
}

bool mb_words_are_compared(const mb_tokens *tokens, const char *knob, const json_t *words,
                           mb_error *error)
{
    g_autofree char *macro = mb_knob_macro(knob, NULL);
    g_autofree char *example =
        mb_knob_macro(knob, json_string_value(json_array_get(words, json_array_size(words) - 1)));
    json_auto_t *word_macros = json_object();
    word_knob self = {tokens,
                      macro,
                      words,
                      word_macros,
                      example,
                      .has_no = mb_find_truth(words, false) >= 0,
                      .has_yes = mb_find_truth(words, true) >= 0};
    for (size_t i = 0; i < json_array_size(words); i++) {
        g_autofree char *word = mb_knob_macro(knob, json_string_value(json_array_get(words, i)));
        self.unused += !json_object_get(word_macros, word) && !mb_macro_is_used(tokens, word);
        json_object_set_new(word_macros, word, json_true());
    }
    json_auto_t *aliases = json_pack("{sb}", macro, true);
    for (const mb_token *token = tokens->begin; token < tokens->end; token++) {
        if (token->role != MB_TOKEN_PLAIN || !json_object_get(aliases, token->text))
            continue;
        if (token[-1].role == MB_TOKEN_DEFINED && *token[1].text == '\n')
            json_object_set_new(aliases, token[-1].text, json_true());
        else if (!check_use(&self, token, error))
            return false;
    }
    return true;
}
