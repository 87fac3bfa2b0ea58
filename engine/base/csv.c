#include "engine/base/csv.h"

#include "engine/base/files.h"
#include "engine/base/text.h"

#include <math.h>
#include <string.h>

struct mb_csv {
    char *path;
    GStringChunk *texts;
    GPtrArray *names, *cells; /* the cells row by row */
    GArray *lines;            /* size_t */
};

typedef struct {
    const char *at;
    size_t line;
    char separator;
    GStringChunk *texts;
    GPtrArray *record; /* the cells last read */
    size_t record_line;
} scanner;

void mb_csv_free(mb_csv *csv)
{
    if (!csv)
        return;
    g_free(csv->path);
    g_string_chunk_free(csv->texts);
    g_ptr_array_unref(csv->names);
    g_ptr_array_unref(csv->cells);
    g_array_unref(csv->lines);
    g_free(csv);
}

static void skip_blanks(scanner *s)
{
    while (*s->at != s->separator && (*s->at == ' ' || *s->at == '\t'))
        s->at++;
}

static void skip_line(scanner *s)
{
    s->at += strcspn(s->at, "\n");
    s->at += *s->at == '\n';
    s->line++;
}

static bool at_cell_end(const scanner *s)
{
    return !*s->at || *s->at == '\n' || *s->at == s->separator;
}

static bool scan_quoted(scanner *s, GString *cell, mb_error *error)
{
    for (s->at++; *s->at != '"' || s->at[1] == '"'; s->at += 1 + (*s->at == '"')) {
        if (!*s->at)
            return mb_refuse(error, "a quote is never closed. Close it, or remove it");
        s->line += *s->at == '\n';
        g_string_append_c(cell, *s->at);
    }
    s->at++;
    skip_blanks(s);
    return at_cell_end(s) ||
           mb_refuse(error, "text follows a closing quote. Write a quote inside a cell as \"\"");
}

/* Without Unicode's blanks at either end. */
static char *trimmed(char *text)
{
    while (g_unichar_isspace(g_utf8_get_char(text)))
        text = g_utf8_next_char(text);
    char *end = text + strlen(text);
    while (end > text && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    *end = '\0';
    return text;
}

static bool scan_record(scanner *s, mb_error *error)
{
    g_ptr_array_set_size(s->record, 0);
    s->record_line = s->line;
    g_autoptr(GString) cell = g_string_new("");
    for (;; s->at++) {
        g_string_truncate(cell, 0);
        skip_blanks(s);
        if (*s->at == '"' && !scan_quoted(s, cell, error))
            return false;
        for (; !at_cell_end(s); s->at++)
            g_string_append_c(cell, *s->at);
        if (s->record->len == MB_CSV_MAX_COLUMNS)
            return mb_refuse(error, "more than the limit of %d columns. Remove some",
                             MB_CSV_MAX_COLUMNS);
        g_ptr_array_add(s->record, g_string_chunk_insert_const(s->texts, trimmed(cell->str)));
        if (*s->at != s->separator)
            break;
    }
    skip_line(s);
    return true;
}

static bool is_significant(char letter)
{
    return g_ascii_isalnum(letter) || (unsigned char)letter > 0x7F;
}

static bool same_name(const char *a, const char *b)
{
    for (;; a++, b++) {
        while (*a && !is_significant(*a))
            a++;
        while (*b && !is_significant(*b))
            b++;
        if (!*a || g_ascii_tolower(*a) != g_ascii_tolower(*b))
            return !*a && !*b;
    }
}

static int find_name(const GPtrArray *names, const char *name)
{
    for (guint i = 0; i < names->len; i++)
        if (same_name(names->pdata[i], name))
            return (int)i;
    return -1;
}

/* Leaves the header in the record. The separator is the one that splits it into most cells. */
static bool scan_header(scanner *s, const char *key)
{
    for (; *s->at && s->line <= MB_CSV_MAX_PREAMBLE + 1; skip_line(s)) {
        guint most = 0;
        g_autofree char *line = g_strndup(s->at, strcspn(s->at, "\n"));
        for (const char *separator = ",;\t|"; *separator; separator++) {
            scanner trial = {line, 0, *separator, s->texts, s->record, 0};
            if (scan_record(&trial, NULL) && find_name(s->record, key) >= 0 &&
                s->record->len > most) {
                most = s->record->len;
                s->separator = *separator;
            }
        }
        if (most > 0)
            return scan_record(s, NULL);
    }
    return false;
}

static bool take_names(mb_csv *csv, const GPtrArray *header, mb_error *error)
{
    for (guint i = 0; i < header->len; i++) {
        char *name = header->pdata[i];
        for (guint j = 0; j < csv->names->len; j++)
            if (mb_same_word(csv->names->pdata[j], name))
                return mb_refuse(error, "two columns are named '%.80s'. Rename one", name);
        if (*name)
            g_ptr_array_add(csv->names, name);
    }
    return true;
}

static bool take_row(mb_csv *csv, const GPtrArray *header, const scanner *s, mb_error *error)
{
    guint filled = s->record->len;
    while (filled > 0 && !*(const char *)s->record->pdata[filled - 1])
        filled--;
    guint named = header->len;
    while (named > 0 && !*(const char *)header->pdata[named - 1])
        named--;
    /* Equal texts share one address. */
    if (filled == 0 ||
        (filled == named && memcmp(s->record->pdata, header->pdata, named * sizeof(void *)) == 0))
        return true;
    if (filled > named || s->record->len < named)
        return mb_refuse(error, "this row has %u cells, and the header has %u. %s", s->record->len,
                         named,
                         filled > named ? "Quote cells that hold the separator, such as \"1,5\""
                                        : "Complete the row, or remove it");
    if (csv->cells->len + csv->names->len > MB_CSV_MAX_CELLS)
        return mb_refuse(error, "more than the limit of %d cells. Remove some rows",
                         MB_CSV_MAX_CELLS);
    for (guint i = 0; i < named; i++)
        if (*(const char *)header->pdata[i])
            g_ptr_array_add(csv->cells, s->record->pdata[i]);
    g_array_append_val(csv->lines, s->record_line);
    return true;
}

/* Passes over a row of units, which has the "ms" of a key like time_ms. */
static void skip_units(scanner *s, const GPtrArray *header, const char *key)
{
    scanner ahead = *s;
    const char *unit = strrchr(key, '_');
    guint column = (guint)find_name(header, key);
    if (unit && scan_record(&ahead, NULL) && column < ahead.record->len &&
        same_name(ahead.record->pdata[column], unit))
        *s = ahead;
}

static bool scan_table(mb_csv *csv, const char *text, const char *key, mb_error *error)
{
    g_autoptr(GPtrArray) header = g_ptr_array_new(), record = g_ptr_array_new();
    scanner s = {text, 1, ',', csv->texts, header, 1};
    if (!scan_header(&s, key))
        return mb_refuse(error, "%s has no column '%s'. Name the columns in its first row",
                         csv->path, key);
    bool ok = take_names(csv, header, error);
    s.record = record;
    if (ok)
        skip_units(&s, header, key);
    while (ok && *s.at) {
        if (*s.at == '#')
            skip_line(&s);
        else
            ok = scan_record(&s, error) && take_row(csv, header, &s, error);
    }
    return ok || mb_error_prefix(error, "%s:%zu: ", csv->path, s.record_line);
}

mb_csv *mb_csv_parse(const char *path, const char *bytes, size_t size, const char *key,
                     mb_error *error)
{
    g_autofree char *text = mb_decode_text(bytes, size, error);
    if (!text) {
        mb_error_prefix(error, "%s: ", path);
        return NULL;
    }
    g_autoptr(mb_csv) csv = g_new(mb_csv, 1);
    *csv = (mb_csv){g_strdup(path), g_string_chunk_new(4096), g_ptr_array_new(), g_ptr_array_new(),
                    g_array_new(FALSE, FALSE, sizeof(size_t))};
    return scan_table(csv, text, key, error) ? g_steal_pointer(&csv) : NULL;
}

mb_csv *mb_csv_read(const char *path, const char *key, mb_error *error)
{
    size_t size = 0;
    g_autofree char *bytes = mb_read_file(path, MB_CSV_MAX_BYTES, &size, error);
    return bytes ? mb_csv_parse(path, bytes, size, key, error) : NULL;
}

size_t mb_csv_rows(const mb_csv *csv)
{
    return csv->lines->len;
}

size_t mb_csv_columns(const mb_csv *csv)
{
    return csv->names->len;
}

const char *mb_csv_name(const mb_csv *csv, size_t column)
{
    return csv->names->pdata[column];
}

int mb_csv_column(const mb_csv *csv, const char *name)
{
    return find_name(csv->names, name);
}

const char *mb_csv_cell(const mb_csv *csv, size_t row, size_t column)
{
    return csv->cells->pdata[row * csv->names->len + column];
}

size_t mb_csv_line(const mb_csv *csv, size_t row)
{
    return g_array_index(csv->lines, size_t, row);
}

bool mb_csv_locate(const mb_csv *csv, size_t row, size_t column, mb_error *error)
{
    return mb_error_prefix(error, "%s:%zu: %.80s: ", csv->path, mb_csv_line(csv, row),
                           mb_csv_name(csv, column));
}

static bool is_word(const char *cell)
{
    return !g_ascii_isdigit(cell[strspn(cell, "+-.")]);
}

/* The cell's last '.' or ',', if it cannot be one that groups thousands; else 0. */
static char evident_decimal_mark(const char *cell)
{
    const char *mark = NULL;
    for (const char *at = cell; *at; at++)
        if (*at == '.' || *at == ',')
            mark = at;
    return mark && !is_word(cell) && !mb_is_grouped_by(cell, *mark) ? *mark : '\0';
}

/* With '.' for `decimal`, and the other mark dropped where it groups thousands. */
static char *respelt(const char *cell, char decimal)
{
    if (!decimal)
        return g_strdup(cell);
    char grouping = decimal == '.' ? ',' : '.';
    const char *end = strchr(cell, decimal);
    g_autofree char *whole = end ? g_strndup(cell, (size_t)(end - cell)) : g_strdup(cell);
    bool grouped = mb_is_grouped_by(whole, grouping);
    GString *plain = g_string_new("");
    for (const char *at = whole; *at; at++)
        if (!grouped || *at != grouping)
            g_string_append_c(plain, *at);
    if (end)
        g_string_append_printf(plain, ".%s", end + 1);
    return g_string_free(plain, FALSE);
}

double *mb_csv_numbers(const mb_csv *csv, size_t column, mb_error *error)
{
    char decimal = '\0';
    for (size_t row = 0; row < mb_csv_rows(csv); row++) {
        char mark = evident_decimal_mark(mb_csv_cell(csv, row, column));
        if (mark && decimal && mark != decimal) {
            mb_refuse(error, "decimal points and decimal commas are mixed. Use one of them");
            mb_csv_locate(csv, row, column, error);
            return NULL;
        }
        if (mark)
            decimal = mark;
    }
    g_autofree double *numbers = g_new(double, mb_csv_rows(csv) + 1);
    for (size_t row = 0; row < mb_csv_rows(csv); row++) {
        g_autofree char *text = respelt(mb_csv_cell(csv, row, column), decimal);
        numbers[row] = NAN;
        if (!is_word(mb_csv_cell(csv, row, column)) && !mb_parse_real(text, &numbers[row], error)) {
            mb_csv_locate(csv, row, column, error);
            return NULL;
        }
    }
    return g_steal_pointer(&numbers);
}
