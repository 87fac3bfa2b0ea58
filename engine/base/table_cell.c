#include "engine/base/table_cell.h"

#include "engine/base/text.h"

#include <string.h>

static bool is_significant(char letter)
{
    return g_ascii_isalnum(letter) || (unsigned char)letter > 0x7F;
}

/* What follows `name` in the cell, or NULL if the cell does not start with it. */
static const char *after_name(const char *cell, const char *name)
{
    for (; *name; name++) {
        if (!is_significant(*name))
            continue;
        while (*cell && !is_significant(*cell))
            cell++;
        if (g_ascii_tolower(*cell++) != g_ascii_tolower(*name))
            return NULL;
    }
    return cell;
}

/* Whether `rest` has no letter or digit before its end, or before one of `stops`. */
static bool adds_nothing(const char *rest, const char *stops)
{
    while (rest && !strchr(stops, *rest) && !is_significant(*rest))
        rest++;
    return rest && !is_significant(*rest);
}

bool mb_same_name(const char *a, const char *b)
{
    return adds_nothing(after_name(a, b), "");
}

bool mb_is_named(const char *cell, const char *const *names)
{
    while (*names && !adds_nothing(after_name(cell, *names), "(["))
        names++;
    return *names && *cell != '-'; /* −ln g is not ln g */
}

/* In every language these errors are capitals that end in '!' or '?', except for "not
 * available". */
bool mb_is_spreadsheet_error(const char *text)
{
    if (*text != '#' || !g_ascii_isupper(text[1]))
        return false;
    const char *end = text + 1 + strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    bool marked = *end == '!' || *end == '?';
    bool absent =
        g_str_has_prefix(text, "#N/") || (end == text + 3 && g_str_has_prefix(text, "#NV"));
    end += marked;
    return (marked || absent) && !g_ascii_isalpha(end[strspn(end, " ")]);
}

bool mb_is_word(const char *cell)
{
    return !g_ascii_isdigit(cell[strspn(cell, "+-.")]);
}

char mb_evident_decimal_mark(const char *cell)
{
    const char *mark = NULL;
    for (const char *at = cell; *at; at++)
        if (*at == '.' || *at == ',')
            mark = at;
    return mark && !mb_is_word(cell) && !mb_is_grouped_by(cell, *mark) ? *mark : '\0';
}

bool mb_check_decimal_mark(const char *cell, char decimal, mb_error *error)
{
    char mark = mb_evident_decimal_mark(cell);
    return !mark || !decimal || mark == decimal ||
           mb_refuse(error,
                     "decimal points and decimal commas are mixed" MB_REMEDY "Use one of them");
}

const char *mb_normalise_number(const char *cell, char decimal, GString *buffer)
{
    if (!decimal || (decimal == '.' && !strchr(cell, ',')))
        return cell;
    char grouping = decimal == '.' ? ',' : '.';
    const char *end = strchr(cell, decimal);
    g_autofree char *whole = end ? g_strndup(cell, (size_t)(end - cell)) : g_strdup(cell);
    bool grouped = mb_is_grouped_by(whole, grouping);
    g_string_truncate(buffer, 0);
    for (const char *at = whole; *at; at++)
        if (!grouped || *at != grouping)
            g_string_append_c(buffer, *at);
    if (end)
        g_string_append(g_string_append_c(buffer, '.'), end + 1);
    return buffer->str;
}
