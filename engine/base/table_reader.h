/* The reader of all tables, a row at a time, as programs and spreadsheets save them. The forms are
 * listed in docs/files.md. Errors start with a line number and a colon. */
#ifndef MB_BASE_TABLE_READER_H
#define MB_BASE_TABLE_READER_H

#include "engine/base/table_row.h"

enum { MB_MAX_TITLE_ROWS = 100 };

typedef struct {
    /* A table of numbers needs no header, and may have a comment after any row's cells. */
    bool numeric;
    bool (*is_header)(const mb_table_row *row, const void *data); /* NULL: any header is a title */
    bool (*is_title)(const mb_table_row *row, const void *data);  /* for numbers above the table */
    const void *data;
    bool decimal_points; /* without a header, "1,5;2" is three numbers and not two */
} mb_table_form;

typedef struct {
    mb_table_row header; /* without cells if there is none */
    mb_table_row row;    /* the one last read */
    size_t line;         /* on which it starts; before that, the header's */
    const char *above;   /* the text that was passed over to reach it */
    size_t above_size;
    bool unterminated; /* the text ends in it, without a line end */
    bool failed;

    /* The rest is the reader's own. */
    mb_table_form form;
    char separator[2]; /* the header's, unless that is a blank */
    const char *at, *read_to;
    size_t at_line;
    size_t doubtful_title; /* the last title's line, if it holds a number */
    bool decimal_sought;
    char decimal;
    GString *number;
} mb_table_reader;

/* Find the header and the first row. `text` is from mb_decode_text, and outlives the reader. */
mb_table_reader *mb_table_reader_open(const char *text, mb_table_form form);
void mb_table_reader_free(mb_table_reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_table_reader, mb_table_reader_free)

/* Read the next row, past empty ones, comments and repeats of the header. False at the end, and on
 * an error, which sets `failed`. */
bool mb_table_reader_next(mb_table_reader *reader, mb_error *error);

/* A cell of the row with a decimal point and no grouping, valid until the next call. The table as a
 * whole shows whether 1,250 has decimals or thousands. This error has no line number. */
const char *mb_table_reader_number(mb_table_reader *reader, size_t column, mb_error *error);

/* The same as a finite number. */
bool mb_table_reader_real(mb_table_reader *reader, size_t column, double *value, mb_error *error);

/* Prefix an error with the row's line. Returns false. */
bool mb_table_reader_locate(const mb_table_reader *reader, mb_error *error);

/* Add to an error about missing rows that one with numbers was taken for a title, if one was.
 * Returns false. */
bool mb_table_reader_note_skipped_title(const mb_table_reader *reader, mb_error *error);

#endif
