/* Tables, and their forms for machines, terminals, papers and pages. Text stays text in each. */
#ifndef MB_TABLES_TABLE_H
#define MB_TABLES_TABLE_H

#include "bench/folders/output.h"
#include "engine/base/json.h"

typedef struct mb_table mb_table;

typedef enum { MB_CSV, MB_TERMINAL, MB_MARKDOWN, MB_LATEX, MB_HTML } mb_table_format;

/* A table with these column names, which end with NULL. */
mb_table *mb_table_new(const char *first, ...) G_GNUC_NULL_TERMINATED;
void mb_table_free(mb_table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_table, mb_table_free)

/* Add a column, before the first cell. */
void mb_table_column(mb_table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Add the next cell. Cells fill the table row by row. */
void mb_table_text(mb_table *table, const char *text);
void mb_table_textf(mb_table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
void mb_table_integer(mb_table *table, int64_t value);
/* With this many significant digits. NaN and infinities leave the cell empty. */
void mb_table_real(mb_table *table, double value, int digits);
/* The same for people: trailing zeros are kept, and there is no exponent. */
void mb_table_rounded(mb_table *table, double value, int digits);
/* As in 1.0855(55); see mb_bracket_notation. */
void mb_table_estimate(mb_table *table, double value, double error);
/* A number as a number, NULL and null as an empty cell, and anything else as text. */
void mb_table_json(mb_table *table, const json_t *value);

/* The decimal places that show this many significant digits of a value. */
int mb_decimals(double value, int digits);

size_t mb_table_rows(const mb_table *table);
size_t mb_table_columns(const mb_table *table);

/* A cell's text. Columns count from 0 and rows from 1; the row 0 has the columns' names. */
const char *mb_table_cell(const mb_table *table, size_t row, size_t column);

/* Whether the column has numbers and no text. It is then set flush right. */
bool mb_table_is_numeric(const mb_table *table, size_t column);

/* Whether some of such a column's numbers are estimates. In LaTeX and on a terminal, their decimal
 * points then stand under each other. */
bool mb_table_has_estimates(const mb_table *table, size_t column);

/* Append the table. In CSV, text that a spreadsheet would run gets a leading apostrophe. LaTeX is
 * as in latex_table.h, for an A4 article, and HTML a table that an mb_page makes sortable. */
void mb_table_append(const mb_table *table, mb_table_format format, GString *out);

/* The same for a terminal of MB_TERMINAL_WIDTH columns. If the table is wider, text that all rows
 * share goes above it, and long cells run over several lines. */
void mb_table_append_fitted(const mb_table *table, GString *out);

/* Print the table to standard output. */
void mb_table_print(const mb_table *table, mb_table_format format);

bool mb_table_write(const mb_table *table, mb_table_format format, mb_output *output,
                    const char *name, mb_error *error);

/* Write tables/`name`.csv, .md and .tex. */
bool mb_table_publish(const mb_table *table, mb_output *output, const char *name, mb_error *error);

/* The same where the .csv is another table, which suits programs better. */
bool mb_table_publish_apart(const mb_table *table, const mb_table *csv, mb_output *output,
                            const char *name, mb_error *error);

#endif
