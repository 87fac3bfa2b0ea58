/* What a simulation has found, in a form that a caller can store without knowing the model. */
#ifndef MB_SIMULATE_FINDINGS_H
#define MB_SIMULATE_FINDINGS_H

#include "engine/base/error.h"
#include "engine/base/json.h"
#include "engine/base/notice.h"
#include "engine/base/npy.h"

/* A table of numbers. NaN stands for a value that is not known. */
typedef struct {
    const char *name;
    char **columns;
    GArray *cells;       /* doubles, row by row */
    GPtrArray *statuses; /* a text for each row, or none at all */
} mb_result_table;

typedef struct {
    const char *name;
    mb_npy *values;
} mb_result_array;

typedef struct {
    json_t *summary;   /* an object */
    json_t *warnings;  /* an array of sentences, each with its remedy */
    GPtrArray *series; /* of mb_result_table */
    GArray *arrays;    /* of mb_result_array */
    mb_error failure;  /* why the run missed its aim, if `fault` is set; the rest is still true */
    char *bias_remedy; /* the method's, should its ln g prove to be off an exact one */
    mb_notice_sink notices; /* for what concerns this analysis, and not its results */
} mb_findings;

mb_findings *mb_findings_new(void);
void mb_findings_free(mb_findings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_findings, mb_findings_free)

/* Add a table. `columns` are separated by commas. */
mb_result_table *mb_findings_add_table(mb_findings *findings, const char *name,
                                       const char *columns);

/* The table of this name, or NULL. */
const mb_result_table *mb_findings_find(const mb_findings *findings, const char *name);

/* Add an array of zeros, for the file `name`.npy. */
mb_npy *mb_findings_add_array(mb_findings *findings, const char *name, mb_npy_type type,
                              unsigned rank, const size_t *shape);

/* The array of this name, or NULL. */
const mb_npy *mb_findings_find_array(const mb_findings *findings, const char *name);

/* Put a number in the summary; NaN becomes null. */
void mb_findings_note(mb_findings *findings, const char *key, double value);

void mb_findings_warn(mb_findings *findings, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Append a row, with a value for each column. */
void mb_result_table_add(mb_result_table *table, const double *row);

/* The same with a status, which is MB_ROW_OK for a plain result. It says why cells are empty, or
 * how the values are to be read. It has no commas or quotes. All rows of a table have one, or none
 * has. */
#define MB_ROW_OK "ok"
void mb_result_table_add_status(mb_result_table *table, const double *row, const char *status);

/* NULL if the table has no statuses. */
const char *mb_result_table_status(const mb_result_table *table, size_t index);

/* The index of the column of this name, or −1. */
int mb_result_column(const mb_result_table *table, const char *name);

size_t mb_result_table_rows(const mb_result_table *table);
const double *mb_result_table_row(const mb_result_table *table, size_t index);

#endif
