/* Interprets the text of a table's cell: column names, spreadsheet errors and decimal marks. */
#ifndef MB_BASE_TABLE_CELL_H
#define MB_BASE_TABLE_CELL_H

#include "engine/base/error.h"

/* Only letters and digits count, in any case: "Time (ms)" is time_ms. */
bool mb_same_name(const char *a, const char *b);

/* Whether the cell is one of `names`, which end with NULL, perhaps before a remark in brackets. */
bool mb_is_named(const char *cell, const char *const *names);

/* Whether the text starts with what a spreadsheet shows for a failed formula: #N/A, #DIV/0! … */
bool mb_is_spreadsheet_error(const char *text);

/* Whether it does not even start as a number does. */
bool mb_is_word(const char *cell);

/* The number's last '.' or ',', if it cannot be one that groups thousands; else 0. */
char mb_evident_decimal_mark(const char *cell);

/* Refuse a cell whose evident decimal mark is not `decimal`, that of the others. */
bool mb_check_decimal_mark(const char *cell, char decimal, mb_error *error);

/* The number with '.' in place of `decimal`, and without the other mark where that groups
 * thousands. If `decimal` is 0, nothing changes. The result is the cell itself, or is stored in
 * `buffer`. */
const char *mb_normalise_number(const char *cell, char decimal, GString *buffer);

#endif
