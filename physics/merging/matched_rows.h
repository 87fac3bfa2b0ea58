/* Finds the rows of canonical runs that belong together, with their jackknife samples. */
#ifndef MB_MERGING_MATCHED_ROWS_H
#define MB_MERGING_MATCHED_ROWS_H

#include "physics/merging/finished_run.h"

/* The columns of `jackknife`, and of `agreement`. */
enum { MB_SAMPLE_COLUMN = 1, MB_FACTOR_COLUMN, MB_FIRST_OBSERVABLE };
enum { MB_RUNS_COLUMN = 1, MB_WALKERS_COLUMN, MB_STEPS_COLUMN, MB_MEASUREMENTS_COLUMN };

/* One run's row of `thermo`. */
typedef struct {
    size_t run, row;
    const double *cells;
    const char *status;
    double runs, walkers, steps, measurements; /* steps and measurements of all walkers together */
    size_t groups;                             /* 0 if the row is withheld */
    const double *samples;                     /* its rows of `jackknife` */
} mb_run_row;

/* An array with a GArray of mb_run_row for each temperature, in the order of the runs. If a run has
 * a temperature twice, its first row goes with the others' first. The runs' tables must have the
 * same columns, and fit each other. */
GPtrArray *mb_match_rows(mb_finished_runs runs, mb_error *error);

#endif
