/* Merges canonical runs, temperature by temperature. */
#ifndef MB_MERGING_MERGED_ROWS_H
#define MB_MERGING_MERGED_ROWS_H

#include "engine/simulate/simulation.h"
#include "physics/merging/finished_run.h"

/* A row of the merged table `thermo`. */
typedef struct {
    double beta;
    size_t *sources; /* for each run, its row that went into this; MB_NO_ROW if none did */
    double *weights; /* of those rows */
} mb_merged_row;

#define MB_NO_ROW SIZE_MAX

/* Besides `thermo`, `jackknife` and `series`, a merged run has this table of its rows' amounts. */
#define MB_AGREEMENT_COLUMNS "beta,runs,walkers,steps,measurements,chi2_per_dof"

typedef struct {
    const mb_problem *problem; /* of the first run; may be NULL */
    bool same_dynamics;        /* a step means the same in all runs, so their τ can be averaged */
} mb_merged_model;

/* From the runs' `thermo`, `jackknife` and any `agreement`, add the same tables and the summary.
 * Returns an array of mb_merged_row, whose withheld rows have no sources. */
GArray *mb_merge_rows(mb_finished_runs runs, mb_merged_model model, mb_findings *findings,
                      mb_error *error);

#endif
