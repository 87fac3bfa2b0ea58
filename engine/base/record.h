/* One row of a table, split into cells with the quotes of RFC 4180. */
#ifndef MB_RECORD_H
#define MB_RECORD_H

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
} mb_record;

mb_record mb_record_new(void);
void mb_record_clear(mb_record *record);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_record, mb_record_clear)

/* Read the row at `*text`, and move `*text` and `*line` past it. */
bool mb_record_scan(mb_record *record, const char **text, size_t *line, mb_separators separators,
                    mb_error *error);

/* Put an empty cell before the first. The record must have one. */
void mb_record_indent(mb_record *record);

/* A cell's text, without the blanks around it; "" beyond the last. */
const char *mb_record_cell(const mb_record *record, size_t column);

/* Whether a comment starts here: a '#' that does not start a spreadsheet's error. */
bool mb_starts_comment(const char *text);

#endif
