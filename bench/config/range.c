#include "bench/config/range.h"

#include "engine/base/text.h"

#include <math.h>
#include <string.h>

static const char SYNTAX[] = "^ *([-+]?[0-9._,e^+-]*?[0-9]) *(?:\\.\\.\\.?|to) *"
                             "([-+]?[0-9._,e^+-]*[0-9])(?: *(step|by|x|\\*|times) *([^ ]+))? *$";
static const char ANY_SYNTAX[] = "^ *[-+]?[0-9][0-9._,e^]*(?<!e) *(\\.\\.|to|-|:)|^range *\\(";
static const char ADVICE[] = "Write it like 8..12, 8..64 step 8, or 8..64 x2 for doubling";

enum { LONGEST_RANGE = 200 };

typedef struct {
    const char *text, *first, *last;
    const char *step; /* NULL if none is given */
    bool multiplies;
} range;

bool mb_is_range(const char *text)
{
    return strlen(text) <= LONGEST_RANGE &&
           g_regex_match_simple(ANY_SYNTAX, text, G_REGEX_CASELESS, 0);
}

static bool check_direction(const range *r, double first, double last, double step, mb_error *error)
{
    if (last < first)
        return mb_refuse(
            error, "the range '%s' runs backwards" MB_REMEDY "Put the smaller end first", r->text);
    if (r->multiplies ? first <= 0 || step <= 1 : step <= 0)
        return mb_refuse(error, "the range '%s' never reaches its end" MB_REMEDY "%s", r->text,
                         ADVICE);
    return true;
}

static bool append(const range *r, json_t *numbers, json_t *number, mb_error *error)
{
    json_array_append_new(numbers, number);
    return json_array_size(numbers) <= MB_MAX_LIST ||
           mb_refuse(error, "the range '%s' has more than the limit of %d values" MB_REMEDY "%s",
                     r->text, MB_MAX_LIST, "Give it a larger step");
}

static bool expand_integers(const range *r, const json_t *usual, json_t *numbers, mb_error *error)
{
    int64_t first = 0, last = 0, step = 1;
    if (!mb_parse_integer(r->first, &first, error) || !mb_parse_integer(r->last, &last, error) ||
        (r->step && !mb_parse_integer(r->step, &step, error)) ||
        !check_direction(r, (double)first, (double)last, (double)step, error))
        return false;
    if (usual && !r->step) {
        for (size_t i = 0; i < json_array_size(usual); i++) {
            json_t *value = json_array_get(usual, i);
            if (json_is_integer(value) && json_integer_value(value) >= first &&
                json_integer_value(value) <= last)
                json_array_append(numbers, value);
        }
        return true;
    }
    for (bool overflowed = false; !overflowed && first <= last;) {
        if (!append(r, numbers, json_integer(first), error))
            return false;
        overflowed = r->multiplies ? __builtin_mul_overflow(first, step, &first)
                                   : __builtin_add_overflow(first, step, &first);
    }
    return true;
}

/* 0.1 + 2 × 0.1 becomes the 0.3 that a user would have typed. */
static double as_typed(double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.14g", number), NULL);
}

static bool expand_reals(const range *r, json_t *numbers, mb_error *error)
{
    double first = 0, last = 0, step = 0;
    if (!r->step)
        return mb_refuse(error,
                         "the range '%s' needs a step" MB_REMEDY "Write it like 0.1..0.5 step 0.1",
                         r->text);
    if (!mb_parse_real(r->first, &first, error) || !mb_parse_real(r->last, &last, error) ||
        !mb_parse_real(r->step, &step, error) || !check_direction(r, first, last, step, error))
        return false;
    for (int i = 0; i <= MB_MAX_LIST; i++) {
        double number = as_typed(r->multiplies ? first * pow(step, i) : first + i * step);
        if (!r->multiplies && fabs(number) < 1e-12 * step)
            number = 0;
        if (!isfinite(number) || number > as_typed(last))
            break;
        if (!append(r, numbers, json_real(number), error))
            return false;
    }
    return true;
}

json_t *mb_range_expand(const char *text, bool integers, const json_t *usual, mb_error *error)
{
    g_autoptr(GRegex) syntax = g_regex_new(SYNTAX, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(syntax, text, 0, &match)) {
        mb_refuse(error, "'%s' is ambiguous as a range" MB_REMEDY "%s", text, ADVICE);
        return NULL;
    }
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    range r = {text, parts[1], parts[2], .step = parts[3] ? parts[4] : NULL};
    r.multiplies = r.step && !mb_same_word(parts[3], "step") && !mb_same_word(parts[3], "by");
    json_auto_t *numbers = json_array();
    if (!(integers ? expand_integers(&r, usual, numbers, error) : expand_reals(&r, numbers, error)))
        return NULL;
    if (json_array_size(numbers) > 0)
        return json_incref(numbers);
    mb_refuse(error, "the range '%s' holds none of the usual values" MB_REMEDY "Give it a step",
              text);
    return NULL;
}
