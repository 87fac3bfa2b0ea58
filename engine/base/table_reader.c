#include "engine/base/table_reader.h"

#include "engine/base/table_cell.h"
#include "engine/base/text.h"

#include <string.h>

enum { ENOUGH_VALUES = 100 }; /* to tell a row of numbers from a title */

/* Whether the line is like "-8 0,5" or "-8;0,5": its cells are separated by something else, and
 * each comma in a number lies between its two runs of digits. */
static bool has_decimal_commas(const char *line)
{
    if (line[strcspn(line, ",#\n")] != ',')
        return false;
    size_t cells = 0;
    for (line += strspn(line, " \t;|"); !strchr("#\n", *line); cells++) {
        const char *end = line + strcspn(line, " \t;|#\n");
        const char *comma = memchr(line, ',', (size_t)(end - line));
        const char *digits = line + strspn(line, "+-");
        if (comma &&
            (comma != digits + strspn(digits, "0123456789.") || comma == digits ||
             !g_ascii_isdigit(comma[1]) || comma + 1 + strspn(comma + 1, "0123456789eE+-") != end))
            return false;
        line = end + strspn(end, " \t;|");
    }
    return cells > 1;
}

/* Rows are split at the header's separator. Rows of numbers that lack it are split at any
 * separator, so that one header fits all of them. `*strict` receives whether it was the
 * header's. */
static bool scan_row(mb_table_reader *reader, const char **text, size_t *line, bool *strict,
                     mb_error *error)
{
    const char *start = *text;
    size_t start_line = *line;
    *strict = *reader->separator || !reader->form.numeric;
    if (*strict) {
        const mb_separators own = {reader->separator, !*reader->separator, reader->form.numeric};
        bool ok = mb_table_row_scan(&reader->row, text, line, own, error);
        if (!reader->form.numeric || (ok ? reader->row.count > 1 : reader->row.count > 0))
            return ok;
    }
    *strict = false;
    *text = start;
    *line = start_line;
    bool decimal_commas = !reader->form.decimal_points && has_decimal_commas(start);
    const mb_separators any = {decimal_commas ? ";|" : ",;|", true, true};
    return mb_table_row_scan(&reader->row, text, line, any, error);
}

/* Remove the blanks within names such as "ln g" and "time (ms)", for a header that blanks
 * separate. */
static char *join_split_names(const char *line)
{
    g_autoptr(GRegex) inner =
        g_regex_new("(\\b(?:ln|log|log10)) +| +(?=[(\\[])", G_REGEX_CASELESS, 0, NULL);
    return g_regex_replace(inner, line, -1, 0, "\\1", 0, NULL);
}

static bool splits_into_header(mb_table_reader *reader, const char *line, const char *marks)
{
    const mb_separators separators = {marks, !*marks, reader->form.numeric};
    return line && mb_table_row_scan(&reader->row, &line, &(size_t){0}, separators, NULL) &&
           reader->form.is_header(&reader->row, reader->form.data);
}

/* Takes the line as the header if it is one. The separator is the one that splits it into most
 * cells, and else blanks, if `blanks` allows them. */
static bool try_header(mb_table_reader *reader, const char *line, bool blanks)
{
    if (!reader->form.is_header)
        return false;
    char best[2] = "";
    size_t most = 1;
    for (const char *mark = ",;\t|"; *mark; mark++) {
        if (splits_into_header(reader, line, (char[]){*mark, '\0'}) && reader->row.count > most) {
            most = reader->row.count;
            *best = *mark;
        }
    }
    if (!*best && !blanks)
        return false;
    g_autofree char *names = *best ? g_strdup(line) : join_split_names(line);
    if (!splits_into_header(reader, names, best))
        return false;
    *reader->separator = *best;
    reader->line = reader->at_line;
    const mb_table_row previous = reader->header;
    reader->header = reader->row;
    reader->row = previous;
    return true;
}

static void skip_line(mb_table_reader *reader)
{
    reader->at += strcspn(reader->at, "\n");
    reader->at += *reader->at == '\n';
    reader->at_line++;
}

static char *copy_line(const char *text)
{
    return g_strndup(text, strcspn(text, "\n"));
}

/* A title's words are separated by blanks too, so such a header is the second choice. */
static void find_header(mb_table_reader *reader)
{
    const char *text = reader->at;
    for (int blanks = 0; blanks < 2; blanks++) {
        reader->at = text;
        for (reader->at_line = 1; *reader->at && reader->at_line <= MB_MAX_TITLE_ROWS + 1;) {
            g_autofree char *line = copy_line(reader->at);
            bool found = try_header(reader, line, blanks);
            skip_line(reader);
            if (found)
                return;
        }
    }
}

/* A number, or what a program writes for one that it failed to compute. */
static bool is_value(const char *cell)
{
    char *end = NULL;
    g_ascii_strtod(cell, &end);
    return (end > cell && !*end) || mb_is_spreadsheet_error(cell) ||
           mb_parse_integer(cell, &(int64_t){0}, NULL) ||
           (!mb_is_word(cell) && !end[strspn(end, "0123456789,._eE+-")] && *end != '-');
}

/* A row that fits the header needs one number. Otherwise it must be mostly numbers, so that "L 8"
 * and "8 x 8 Ising model" are titles, and "-128 n/a" is a row whose fault gets named. */
static bool starts_numbers(mb_table_reader *reader, const char *line)
{
    const mb_table_row *row = &reader->row;
    bool strict = false;
    if (!scan_row(reader, &line, &(size_t){0}, &strict, NULL))
        return false;
    size_t values = 0;
    size_t words = 0;
    bool leads = false;
    for (size_t i = 0; i < row->filled && values < ENOUGH_VALUES; i++) {
        bool value = is_value(mb_table_row_cell(row, i));
        leads |= value && words == 0;
        values += value;
        words += !value && *mb_table_row_cell(row, i);
    }
    bool fits = strict && row->count == reader->header.count && values > 0;
    if (reader->form.is_title && reader->form.is_title(row, reader->form.data))
        return false;
    if (fits || (leads ? values >= words : values > 2 * words))
        return true;
    reader->doubtful_title = values > 0 ? reader->at_line : 0;
    return false;
}

/* The header is the last one above the numbers. It may be in a comment, as NumPy writes it. */
static void find_numbers(mb_table_reader *reader)
{
    bool plain = false; /* a header has been found outside comments */
    for (size_t titles = 0; *reader->at; skip_line(reader)) {
        g_autofree char *line = copy_line(reader->at);
        const char *start = line + strspn(line, " \t");
        if (mb_starts_comment(start)) {
            if (!plain)
                try_header(reader, start + strspn(start, "#"), true);
        } else if (starts_numbers(reader, line)) {
            /* Prose can hold a column's name, but usually has more words than a row has cells. */
            if ((!plain || !*reader->separator) && reader->header.filled > reader->row.count) {
                reader->header.count = reader->header.filled = 0;
                *reader->separator = '\0';
            }
            return;
        } else if (*start) {
            if (titles++ > MB_MAX_TITLE_ROWS)
                return; /* the caller refuses this row, for what it holds */
            plain |= try_header(reader, line, true);
        }
    }
}

/* Where blanks separate the cells, R and pandas number the rows in a column that the header
 * lacks. */
static bool rows_are_numbered(const mb_table_reader *reader)
{
    mb_table_reader ahead = *reader;
    ahead.row = mb_table_row_new();
    bool numbered = reader->header.count > 0 && !*reader->separator;
    int64_t count = 0;
    for (int64_t first = 0, number = 0; numbered && mb_table_reader_next(&ahead, NULL); count++) {
        numbered = ahead.row.filled == reader->header.filled + 1 &&
                   mb_parse_integer(mb_table_row_cell(&ahead.row, 0), &number, NULL);
        first = count == 0 ? number == 1 : first;
        numbered &= number == first + count;
    }
    mb_table_row_clear(&ahead.row);
    return numbered && count > 1;
}

mb_table_reader *mb_table_reader_open(const char *text, mb_table_form form)
{
    mb_table_reader *reader = g_new(mb_table_reader, 1);
    *reader = (mb_table_reader){.header = mb_table_row_new(),
                                .row = mb_table_row_new(),
                                .form = form,
                                .at = text,
                                .read_to = text,
                                .line = 1,
                                .at_line = 1,
                                .number = g_string_new("")};
    (form.numeric ? find_numbers : find_header)(reader);
    if (form.numeric && rows_are_numbered(reader))
        mb_table_row_indent(&reader->header);
    return reader;
}

void mb_table_reader_free(mb_table_reader *reader)
{
    mb_table_row_clear(&reader->header);
    mb_table_row_clear(&reader->row);
    g_string_free(reader->number, TRUE);
    g_free(reader);
}

bool mb_table_reader_locate(const mb_table_reader *reader, mb_error *error)
{
    return mb_error_prefix(error, "%zu: ", reader->line);
}

bool mb_table_reader_note_skipped_title(const mb_table_reader *reader, mb_error *error)
{
    return reader->doubtful_title &&
           mb_error_add_remedy(error, "Line %zu has a word, and was taken for a title",
                               reader->doubtful_title);
}

static bool is_skipped(const mb_table_reader *reader)
{
    const mb_table_row *row = &reader->row;
    size_t same = 0;
    while (same < row->filled &&
           g_str_equal(mb_table_row_cell(row, same), mb_table_row_cell(&reader->header, same)))
        same++;
    return row->filled == 0 || (same == row->filled && same == reader->header.filled) ||
           (reader->form.numeric && mb_starts_comment(mb_table_row_cell(row, 0)));
}

static bool fits_header(const mb_table_reader *reader, bool strict, mb_error *error)
{
    size_t named = reader->header.filled;
    bool excess = strict && reader->row.filled > named;
    return (!excess && reader->row.count >= named) ||
           mb_refuse(
               error, "this row has %zu cells, and the header has %zu" MB_REMEDY "%s",
               reader->row.count, named,
               excess
                   ? "Name every column, and quote cells that hold the separator, such as \"1,5\""
                   : "Complete the row, or remove it");
}

bool mb_table_reader_next(mb_table_reader *reader, mb_error *error)
{
    while (*reader->at && !reader->failed) {
        const char *start = reader->at;
        bool strict = false;
        reader->line = reader->at_line;
        if (mb_starts_comment(start)) {
            skip_line(reader);
        } else if (!scan_row(reader, &reader->at, &reader->at_line, &strict, error)) {
            reader->failed = true;
        } else if (!is_skipped(reader)) {
            reader->above = reader->read_to;
            reader->above_size = (size_t)(start - reader->read_to);
            reader->read_to = reader->at;
            reader->unterminated = reader->at[-1] != '\n';
            reader->failed = !fits_header(reader, strict, error);
            if (!reader->failed)
                return true;
        }
    }
    return reader->failed && mb_table_reader_locate(reader, error);
}

static char decimal_mark_in(const mb_table_row *row, GString *buffer)
{
    for (size_t i = 0; i < row->filled; i++) {
        const char *cell = mb_table_row_cell(row, i);
        char mark = mb_evident_decimal_mark(cell);
        if (mark && mb_parse_real(mb_normalise_number(cell, mark, buffer), &(double){0}, NULL))
            return mark;
    }
    return '\0';
}

/* The first evident one, from this row on. */
static char find_decimal_mark(const mb_table_reader *reader)
{
    char mark = decimal_mark_in(&reader->row, reader->number);
    mb_table_reader ahead = *reader;
    ahead.row = mb_table_row_new();
    while (!mark && mb_table_reader_next(&ahead, NULL))
        mark = decimal_mark_in(&ahead.row, reader->number);
    mb_table_row_clear(&ahead.row);
    return mark;
}

const char *mb_table_reader_number(mb_table_reader *reader, size_t column, mb_error *error)
{
    const char *cell = mb_table_row_cell(&reader->row, column);
    if (!reader->decimal_sought && strpbrk(cell, ".,")) {
        reader->decimal = find_decimal_mark(reader);
        reader->decimal_sought = true;
    }
    if (!reader->decimal && *reader->separator == ';' && strchr(cell, '.') &&
        mb_is_grouped_by(cell, '.')) {
        mb_refuse(error,
                  "'%.80s' is ambiguous: between semicolons, its point could mark decimals or "
                  "thousands" MB_REMEDY "Save the numbers without grouping, or with more decimals",
                  cell);
        return NULL;
    }
    return mb_check_decimal_mark(cell, reader->decimal, error)
               ? mb_normalise_number(cell, reader->decimal, reader->number)
               : NULL;
}

bool mb_table_reader_real(mb_table_reader *reader, size_t column, double *value, mb_error *error)
{
    const char *number = mb_table_reader_number(reader, column, error);
    return number && mb_parse_real(number, value, error);
}
