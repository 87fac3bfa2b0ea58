/* Lays out a table for LaTeX, within a given width and with no package but booktabs.
 *
 * A table that is too wide changes in these ways, one after the other, until it fits. Its headings
 * wrap. The text in its first column heads groups of rows. Text that all rows share goes above it.
 * Long texts go under their rows. Other texts wrap. Its columns go on in a further tabular. */
#ifndef MB_TABLES_LATEX_TABLE_H
#define MB_TABLES_LATEX_TABLE_H

#include "bench/report/tables/table.h"

/* The text width of the class `article` on A4 at 10, 11 or 12 pt, in ems of \footnotesize. */
#define MB_ARTICLE_EMS 38.5

/* The table as an array of strings. Each is a tabular that is at most `ems` wide and fits on a page
 * with a caption, and sets its own font size. */
GPtrArray *mb_latex_tabulars(const mb_table *table, double ems);

#endif
