/* What a Monte Carlo method says of its results, for whoever stores and shows them. A record may be
 * unfinished or damaged, so a row or figure is left out if its data is not there. */
#ifndef MB_SIMULATE_REPORT_H
#define MB_SIMULATE_REPORT_H

#include "engine/base/json.h"

/* A number of the findings' summary. Without a label, `key` has an object of estimates by name.
 * Each has a `value`, an `error` and, if that is known, its value at `infinite` L. */
typedef struct {
    const char *key, *label; /* a NULL key ends a table */
    int digits;              /* significant ones; 0 for a count */
    const char *at_least;    /* the key of a flag that makes it a lower bound, or NULL */
} mb_summary_row;

typedef enum {
    MB_ESTIMATES,   /* `y` with bars of <y>_error or `error`, beside `y` of exact_<table> */
    MB_DEVIATIONS,  /* the same, less the exact values */
    MB_WHOLE_TABLE, /* by plot/<name>.gp. With a column `updates`, the axes are logarithmic */
    MB_CURVES,      /* `y` over `x`, for every few values of the first column, by plot/<name>.gp */
} mb_figure_kind;

typedef struct {
    const char *name;        /* NULL ends a table */
    const char *table, *key; /* its data, and the first column of that */
    mb_figure_kind kind;
    const char *x, *y;             /* columns */
    const char *x_label, *y_label; /* of estimates and deviations, as gnuplot's enhanced text */
    int key_entries, key_length; /* of a whole table: their number, and the longest's characters */
    const char *caption;
    const char *other_if, *other_caption; /* for a run whose summary has the key `other_if` */
} mb_method_figure;

typedef struct {
    const char *name;   /* by which a record finds this */
    const char *tables; /* the files of all that its findings may have: "thermo.csv dos.csv" */
    const mb_summary_row *rows;
    const mb_method_figure *figures;

    /* How the results were found, as plain text, or NULL if the run did not get that far. The other
     * arguments are members of `record`, which is simulation.json. Release with g_free. */
    char *(*paragraph)(const json_t *record, const json_t *problem, const json_t *results);

    /* The page shows the table `thermo`, which begins with beta. With this, so does the terminal.
     */
    bool prints_thermo;
} mb_method_report;

#endif
