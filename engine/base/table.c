#include "engine/base/table.h"

#include "engine/base/table_cell.h"
#include "engine/base/table_reader.h"
#include "engine/base/text.h"

#include <math.h>
#include <string.h>

struct mb_csv {
    char *path;
    GStringChunk *texts;
    GPtrArray *names, *cells; /* the cells row by row */
    GArray *lines;            /* size_t */
};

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

static size_t find_key(const mb_table_row *header, const char *key)
{
    size_t column = 0;
    while (column < header->filled && !mb_same_name(mb_table_row_cell(header, column), key))
        column++;
    return column;
}

static bool has_key(const mb_table_row *row, const void *key)
{
    return find_key(row, key) < row->filled;
}

static bool take_names(mb_csv *csv, const mb_table_row *header, mb_error *error)
{
    if (header->count > MB_CSV_MAX_COLUMNS)
        return mb_refuse(error, "more than the limit of %d columns" MB_REMEDY "Remove some",
                         MB_CSV_MAX_COLUMNS);
    for (size_t i = 0; i < header->filled; i++) {
        const char *name = mb_table_row_cell(header, i);
        for (guint j = 0; j < csv->names->len; j++)
            if (mb_same_word(csv->names->pdata[j], name))
                return mb_refuse(error, "two columns are named '%.80s'" MB_REMEDY "Rename one",
                                 name);
        if (*name)
            g_ptr_array_add(csv->names, g_string_chunk_insert(csv->texts, name));
    }
    return true;
}

static bool take_row(mb_csv *csv, const mb_table_reader *rows, mb_error *error)
{
    if (csv->cells->len + csv->names->len > MB_CSV_MAX_CELLS)
        return mb_refuse(error, "more than the limit of %d cells" MB_REMEDY "Remove some rows",
                         MB_CSV_MAX_CELLS);
    for (size_t i = 0; i < rows->header.filled; i++)
        if (*mb_table_row_cell(&rows->header, i))
            g_ptr_array_add(csv->cells, g_string_chunk_insert_const(
                                            csv->texts, mb_table_row_cell(&rows->row, i)));
    g_array_append_val(csv->lines, rows->line);
    return true;
}

/* A row of units has the "ms" of a key like time_ms, or only dashes. */
static bool holds_units(const mb_table_reader *rows, const char *key)
{
    size_t dashes = 0;
    while (dashes < rows->row.filled && mb_same_name(mb_table_row_cell(&rows->row, dashes), ""))
        dashes++;
    const char *unit = strrchr(key, '_');
    return dashes == rows->row.filled ||
           (unit &&
            mb_same_name(mb_table_row_cell(&rows->row, find_key(&rows->header, key)), unit));
}

static bool take_table(mb_csv *csv, mb_table_reader *rows, const char *key, mb_error *error)
{
    if (!take_names(csv, &rows->header, error))
        return mb_table_reader_locate(rows, error);
    for (bool first = true; mb_table_reader_next(rows, error); first = false)
        if (!(first && holds_units(rows, key)) && !take_row(csv, rows, error))
            return mb_table_reader_locate(rows, error);
    return !rows->failed;
}

mb_csv *mb_csv_parse(const char *path, const char *text, const char *key, mb_error *error)
{
    g_autoptr(mb_table_reader) rows =
        mb_table_reader_open(text, (mb_table_form){.is_header = has_key, .data = key});
    if (rows->header.count == 0) {
        mb_refuse(error, "%s has no column '%s'" MB_REMEDY "Name the columns in its first row",
                  path, key);
        return NULL;
    }
    g_autoptr(mb_csv) csv = g_new(mb_csv, 1);
    *csv = (mb_csv){g_strdup(path), g_string_chunk_new(4096), g_ptr_array_new(), g_ptr_array_new(),
                    g_array_new(FALSE, FALSE, sizeof(size_t))};
    if (take_table(csv, rows, key, error))
        return g_steal_pointer(&csv);
    mb_error_prefix(error, "%s:", path);
    return NULL;
}

mb_csv *mb_csv_read(const char *path, const char *key, mb_error *error)
{
    g_autofree char *text = mb_read_text(path, MB_CSV_MAX_BYTES, error);
    return text ? mb_csv_parse(path, text, key, error) : NULL;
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
    for (guint i = 0; i < csv->names->len; i++)
        if (mb_same_name(csv->names->pdata[i], name))
            return (int)i;
    return -1;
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

double *mb_csv_numbers(const mb_csv *csv, size_t column, mb_error *error)
{
    char decimal = '\0';
    for (size_t row = 0; row < mb_csv_rows(csv) && !decimal; row++)
        decimal = mb_evident_decimal_mark(mb_csv_cell(csv, row, column));
    g_autofree double *numbers = g_new(double, mb_csv_rows(csv) + 1);
    g_autoptr(GString) buffer = g_string_new("");
    for (size_t row = 0; row < mb_csv_rows(csv); row++) {
        const char *cell = mb_csv_cell(csv, row, column);
        numbers[row] = NAN;
        if (!mb_is_word(cell) &&
            !(mb_check_decimal_mark(cell, decimal, error) &&
              mb_parse_real(mb_normalise_number(cell, decimal, buffer), &numbers[row], error))) {
            mb_csv_locate(csv, row, column, error);
            return NULL;
        }
    }
    return g_steal_pointer(&numbers);
}
