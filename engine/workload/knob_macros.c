#include "engine/workload/knob_macros.h"

#include "engine/base/text.h"

#include <stdio.h>

static void append_macro(GString *text, const char *knob, const char *word)
{
    size_t at = text->len;
    g_string_append(text, knob);
    if (word)
        g_string_append(g_string_append_c(text, '_'), word);
    for (; at < text->len; at++)
        text->str[at] = g_ascii_toupper(text->str[at]);
}

char *mb_knob_macro(const char *knob, const char *word)
{
    GString *name = g_string_new("");
    append_macro(name, knob, word);
    return g_string_free(name, FALSE);
}

void mb_define_knobs(GString *options, const json_t *variant)
{
    const char *knob = NULL;
    const json_t *value = NULL;
    json_object_foreach ((json_t *)variant, knob, value) {
        append_macro(g_string_append(options, " -D"), knob, NULL);
        g_string_append_c(options, '=');
        if (json_is_string(value)) {
            append_macro(options, knob, json_string_value(value));
        } else {
            char digits[24];
            (void)snprintf(digits, sizeof digits, "%lld", (long long)json_integer_value(value));
            g_string_append(options, digits);
        }
    }
}

static bool means(const json_t *value, bool truth)
{
    static const char *const words[2][4] = {{"false", "no", "off"}, {"true", "yes", "on"}};
    return json_is_string(value) && mb_word_index(json_string_value(value), words[truth]) >= 0;
}

int mb_find_truth(const json_t *values, bool truth)
{
    for (size_t i = 0; i < json_array_size(values); i++)
        if (means(json_array_get(values, i), truth))
            return (int)i;
    return -1;
}

/* Words are numbered from 1. A word that means true swaps numbers with the first. */
int mb_word_number(const json_t *words, size_t index)
{
    if (means(json_array_get(words, index), false))
        return 0;
    if (index == 0)
        return MAX(mb_find_truth(words, true), 0) + 1;
    bool is_true =
        means(json_array_get(words, index), true) && mb_find_truth(words, true) == (int)index;
    return is_true ? 1 : (int)index + 1;
}

static void define_words(GString *options, const char *knob, const json_t *values)
{
    for (size_t i = 0; json_is_string(json_array_get(values, i)); i++) {
        g_autofree char *macro = mb_knob_macro(knob, json_string_value(json_array_get(values, i)));
        g_string_append_printf(options, " -D%s=%d", macro, mb_word_number(values, i));
    }
}

void mb_define_words(GString *options, const json_t *knobs)
{
    const char *knob = NULL;
    const json_t *values = NULL;
    json_object_foreach ((json_t *)knobs, knob, values)
        define_words(options, knob, values);
}

bool mb_macro_is_reserved(const char *macro)
{
    return g_regex_match_simple(
        "^((FLT|DBL|HALF)_(DIG|MANT_DIG|EPSILON|RADIX|(MAX|MIN)((_10)?_EXP)?)|"
        "(S?CHAR|SHRT|INT|LONG)_(MAX|MIN)|U(CHAR|SHRT|INT|LONG)_MAX|CHAR_BIT|"
        "M_(E|LOG2E|LOG10E|LN2|LN10|PI|PI_[24]|[12]_PI|2_SQRTPI|SQRT2|SQRT1_2)(_[FH])?|"
        "NAN|INFINITY|MAXFLOAT|HUGE_VALF?|NULL|FP_(FAST_FMA|ILOGB).*|CLK_.+|CL_VERSION_.+|"
        "MUCA_(BINS|SPACING|REACH|GROUP_SIZE|ROUNDS))$",
        macro, 0, 0);
}

static bool claim(json_t *owners, const char *knob, const char *word, mb_error *error)
{
    g_autofree char *macro = mb_knob_macro(knob, word);
    g_autofree char *owner = word ? g_strdup_printf("the word '%.80s' of %.80s", word, knob)
                                  : g_strdup_printf("the knob %.80s", knob);
    if (mb_macro_is_reserved(macro))
        return mb_refuse(error,
                         "%s would be the macro %.160s, which is built in" MB_REMEDY "Rename it",
                         owner, macro);
    if (json_object_get(owners, macro))
        return mb_refuse(error,
                         "%s and %s would both be the macro %.160s" MB_REMEDY "Rename one of them",
                         mb_text(owners, macro), owner, macro);
    return json_object_set_new(owners, macro, json_string(owner)) == 0;
}

bool mb_claim_macros(json_t *owners, const char *knob, const json_t *values, mb_error *error)
{
    json_auto_t *seen = json_object();
    const json_t *no = NULL;
    for (size_t i = 0; i < json_array_size(values); i++) {
        const json_t *value = json_array_get(values, i);
        const char *word = json_string_value(value);
        if (json_is_string(value) != json_is_string(json_array_get(values, 0)))
            return mb_refuse(error, "%s" MB_CAUSE "give either integers or words", knob);
        if (!word || json_object_get(seen, word))
            continue;
        json_object_set_new(seen, word, json_true());
        if (!claim(owners, knob, word, error))
            return false;
        if (no && means(value, false))
            return mb_refuse(
                error, "%s" MB_CAUSE "'%s' and '%s' would both be 0" MB_REMEDY "Remove one of them",
                knob, json_string_value(no), word);
        no = means(value, false) ? value : no;
    }
    return claim(owners, knob, NULL, error);
}

json_t *mb_macro_owners(const json_t *knobs)
{
    json_t *owners = json_object();
    const char *knob = NULL;
    const json_t *values = NULL;
    json_object_foreach ((json_t *)knobs, knob, values)
        mb_claim_macros(owners, knob, values, NULL);
    return owners;
}
