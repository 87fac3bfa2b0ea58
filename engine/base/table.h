/* A CSV file or other table with a header, held whole in memory. Errors name the file and the
 * line. */
#ifndef MB_BASE_TABLE_H
#define MB_BASE_TABLE_H

#include "engine/base/error.h"

enum {
    MB_CSV_MAX_BYTES = 32 << 20,
    MB_CSV_MAX_COLUMNS = 256,
    MB_CSV_MAX_CELLS = 1 << 23,
};

typedef struct mb_csv mb_csv;

/* The header is the first row that has the column `key`. Rows above it, a row of units, empty rows,
 * lines that start with '#', repeats of the header and columns without a name are passed over. */
mb_csv *mb_csv_read(const char *path, const char *key, mb_error *error);

/* The same, from decoded text; `path` only names it. */
mb_csv *mb_csv_parse(const char *path, const char *text, const char *key, mb_error *error);

void mb_csv_free(mb_csv *csv);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_csv, mb_csv_free)

size_t mb_csv_rows(const mb_csv *csv);
size_t mb_csv_columns(const mb_csv *csv);
const char *mb_csv_name(const mb_csv *csv, size_t column);

/* The column of this name, or −1. Only letters and digits count: "Time (ms)" is time_ms. */
int mb_csv_column(const mb_csv *csv, const char *name);

/* A cell's text, without the blanks around it. */
const char *mb_csv_cell(const mb_csv *csv, size_t row, size_t column);

/* The line on which a row starts. */
size_t mb_csv_line(const mb_csv *csv, size_t row);

/* Prefix an error with "file:line: column: ". Returns false. */
bool mb_csv_locate(const mb_csv *csv, size_t row, size_t column, mb_error *error);

/* A column's numbers, with NAN for a cell that is empty or a word; release with g_free. The column
 * as a whole shows whether 1,250 has decimals or thousands; if it does not, that is an error. */
double *mb_csv_numbers(const mb_csv *csv, size_t column, mb_error *error);

#endif
