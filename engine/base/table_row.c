#include "engine/base/table_row.h"

#include "engine/base/table_cell.h"

#include <string.h>

static const char MINUS[] = "−"; /* as in tables copied from a paper */

typedef struct {
    const char *at;
    size_t line;
    mb_separators separators;
} scanner;

mb_table_row mb_table_row_new(void)
{
    return (mb_table_row){0, 0, g_string_new(""), g_array_new(FALSE, FALSE, sizeof(guint))};
}

void mb_table_row_clear(mb_table_row *row)
{
    g_string_free(row->texts, TRUE);
    g_array_unref(row->starts);
}

void mb_table_row_indent(mb_table_row *row)
{
    const guint last_nul = (guint)row->texts->len - 1;
    g_array_prepend_val(row->starts, last_nul);
    row->count++;
    row->filled++;
}

const char *mb_table_row_cell(const mb_table_row *row, size_t column)
{
    return column < row->count ? row->texts->str + g_array_index(row->starts, guint, column) : "";
}

bool mb_starts_comment(const char *text)
{
    return *text == '#' && !mb_is_spreadsheet_error(text);
}

static bool at_mark(const scanner *s)
{
    return *s->at && strchr(s->separators.marks, *s->at);
}

static bool at_blank(const scanner *s)
{
    return (*s->at == ' ' || *s->at == '\t') && !at_mark(s);
}

static bool at_row_end(const scanner *s)
{
    return !*s->at || *s->at == '\n' || (s->separators.comments && mb_starts_comment(s->at));
}

static bool at_cell_end(const scanner *s)
{
    return at_row_end(s) || at_mark(s) || (s->separators.blanks && at_blank(s));
}

/* Most of a large table is made of these, and none of them ends a cell. */
static bool is_in_number(char letter)
{
    return g_ascii_isdigit(letter) || letter == '.' || letter == '-';
}

static void skip_blanks(scanner *s)
{
    while (at_blank(s))
        s->at++;
}

static bool scan_quoted(scanner *s, GString *texts, mb_error *error)
{
    for (s->at++; *s->at != '"' || s->at[1] == '"'; s->at += 1 + (*s->at == '"')) {
        if (!*s->at)
            return mb_refuse(error, "a quote is never closed" MB_REMEDY "Close it, or remove it");
        s->line += *s->at == '\n';
        g_string_append_c(texts, *s->at);
    }
    s->at++;
    if (!s->separators.blanks)
        skip_blanks(s);
    return at_cell_end(s) || mb_refuse(error, "text follows a closing quote" MB_REMEDY
                                              "Write a quote inside a cell as \"\"");
}

/* Ends the cell that began at `start`, without Unicode's blanks at either end. */
static void end_cell(mb_table_row *row, size_t start)
{
    const char *texts = row->texts->str;
    const char *text = texts + start;
    const char *end = texts + row->texts->len;
    while (!g_ascii_isgraph(*text) && g_unichar_isspace(g_utf8_get_char(text)))
        text = g_utf8_next_char(text);
    while (end > text && !g_ascii_isgraph(end[-1]) &&
           g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    if (*text == *MINUS && g_str_has_prefix(text, MINUS)) {
        text += strlen(MINUS) - 1;
        row->texts->str[text - texts] = '-';
    }
    if (row->count++ == row->starts->len)
        g_array_set_size(row->starts, row->starts->len + 1);
    g_array_index(row->starts, guint, row->count - 1) = (guint)(text - texts);
    if (end > text)
        row->filled = row->count;
    g_string_truncate(row->texts, (size_t)(end - texts));
    g_string_append_c(row->texts, '\0');
}

bool mb_table_row_scan(mb_table_row *row, const char **text, size_t *line, mb_separators separators,
                       mb_error *error)
{
    scanner s = {*text, *line, separators};
    row->count = row->filled = 0;
    g_string_truncate(row->texts, 0);
    for (bool more = true; more; s.at += at_mark(&s)) {
        size_t start = row->texts->len;
        skip_blanks(&s);
        if (*s.at == '"' && !scan_quoted(&s, row->texts, error))
            return false;
        const char *plain = s.at;
        while (is_in_number(*s.at) || !at_cell_end(&s))
            s.at++;
        g_string_append_len(row->texts, plain, s.at - plain);
        end_cell(row, start);
        skip_blanks(&s);
        more = !at_row_end(&s);
    }
    s.at += strcspn(s.at, "\n");
    *text = s.at + (*s.at == '\n');
    *line = s.line + 1;
    return true;
}
