/* One row of a table, split into cells with the quotes of RFC 4180. */
#ifndef MB_BASE_TABLE_ROW_H
#define MB_BASE_TABLE_ROW_H

#include "engine/base/error.h"

typedef struct {
    const char *marks; /* each of these ends a cell */
    bool blanks;       /* so does a run of blanks and tabs */
    bool comments;     /* a comment may follow the cells */
} mb_separators;

typedef struct {
    size_t count;   /* of cells */
    size_t filled;  /* the same, less the empty ones at the end */
    GString *texts; /* each cell, then a NUL */
    GArray *starts; /* guint, into `texts` */
} mb_table_row;

mb_table_row mb_table_row_new(void);
void mb_table_row_clear(mb_table_row *row);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_table_row, mb_table_row_clear)

/* Read the row at `*text`, and move `*text` and `*line` past it. */
bool mb_table_row_scan(mb_table_row *row, const char **text, size_t *line, mb_separators separators,
                       mb_error *error);

/* Put an empty cell before the first. The row must have one. */
void mb_table_row_indent(mb_table_row *row);

/* A cell's text, without the blanks around it; "" beyond the last. */
const char *mb_table_row_cell(const mb_table_row *row, size_t column);

/* Whether a comment starts here: a '#' that does not start a spreadsheet's error. */
bool mb_starts_comment(const char *text);

#endif
