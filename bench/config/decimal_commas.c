#include "bench/config/decimal_commas.h"

#include "bench/config/range.h"

#include <string.h>

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS, 0);
}

/* Whether the text has a decimal point. The dots of a range do not count. */
static bool has_point(const char *text)
{
    return matches("(?<!\\.)\\.[0-9]", text);
}

/* As in 0,5 or 1,05, which nobody means as two numbers. */
static bool shows_decimal_comma(const char *text)
{
    return matches("(?<![0-9]|[0-9]\\.)0,[0-9]|[0-9],0[0-9]", text);
}

typedef enum { DECIMAL, SEPARATOR, AMBIGUOUS } comma;

/* The commas in `item`, which is one of the pieces that spaced commas make of `text`. */
static comma commas_of(const char *item, const char *text)
{
    if (has_point(item) || !strchr(item, ','))
        return SEPARATOR;
    if (strchr(item, ',') != strrchr(item, ',') && !mb_is_range(item))
        return shows_decimal_comma(item) ? AMBIGUOUS : SEPARATOR;
    return shows_decimal_comma(text) && !has_point(text) ? DECIMAL : AMBIGUOUS;
}

char **mb_split_reals(const char *text, mb_error *error)
{
    g_auto(GStrv) items = g_regex_split_simple(", +", text, 0, 0);
    g_autoptr(GPtrArray) numbers = g_ptr_array_new_with_free_func(g_free);
    for (char **item = items; *item; item++) {
        comma kind = commas_of(*item, text);
        if (kind == AMBIGUOUS) {
            mb_refuse(error,
                      "'%.80s' is ambiguous: its commas could part numbers or start "
                      "decimals" MB_REMEDY "Write decimals as 1.2, and a list as [1, 2]",
                      *item);
            return NULL;
        }
        g_auto(GStrv) parts = g_strsplit(*item, ",", kind == SEPARATOR ? -1 : 1);
        if (!parts[0])
            g_ptr_array_add(numbers, g_strdup(""));
        for (char **part = parts; *part; part++)
            g_ptr_array_add(numbers, g_strdup(*part));
    }
    g_ptr_array_add(numbers, NULL);
    return (char **)g_ptr_array_free(g_steal_pointer(&numbers), FALSE);
}

bool mb_has_split_decimal(const mb_node *list)
{
    bool joined = false; /* two neighbours would make one number */
    bool spaced = false; /* and other commas are written differently */
    for (size_t i = 1; i < mb_node_size(list); i++) {
        const mb_node *before = mb_node_item(list, i - 1), *after = mb_node_item(list, i);
        spaced |= after->start != before->end + 1;
        if (after->start != before->end + 1 || after->quoted ||
            !matches("^[-+]?[0-9]+$", before->text) || !matches("^[0-9]+(e|$)", after->text))
            continue;
        joined = true;
        g_autofree char *pair = g_strconcat(before->text, ",", after->text, NULL);
        if (shows_decimal_comma(pair))
            return true;
    }
    return joined && spaced;
}
