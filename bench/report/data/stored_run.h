/* A simulation, as the files of its folder show it. */
#ifndef MB_DATA_STORED_RUN_H
#define MB_DATA_STORED_RUN_H

#include "engine/base/table.h"
#include "engine/simulate/report.h"
#include "physics/finite_size/fss.h"

typedef struct {
    char *folder;
    char *label; /* the user's, or "" */
    json_t *record;
    const json_t *problem, *results; /* members of the record; the second may be NULL */
    const mb_method_report *method;
    char *model; /* by mb_simulated_model */
    double L;

    /* These are set by mb_stored_run_load. */
    mb_csv *thermo;    /* NULL if it has no rows */
    mb_curves *curves; /* or NULL, and then `why_not` is as from mb_stored_curves */
    char *why_not;
} mb_stored_run;

/* Read the folder's record. */
mb_stored_run *mb_stored_run_read(const char *folder, const char *label, mb_error *error);
void mb_stored_run_free(mb_stored_run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_stored_run, mb_stored_run_free)

/* Read its data. Only a damaged file is an error. */
bool mb_stored_run_load(mb_stored_run *run, mb_error *error);

/* Read the folder's NAME.csv, which has the column `key`. `table` receives NULL if the run did not
 * write it, or if it is empty. */
bool mb_stored_run_table(const mb_stored_run *run, const char *name, const char *key,
                         mb_csv **table, mb_error *error);

/* Whether a run sampled just the temperatures of its thermo.csv, and not all of them. */
bool mb_stored_run_is_canonical(const mb_stored_run *run);

/* Whether two runs have a seed in common, for the chains or for the disorder. */
bool mb_stored_runs_share_seed(const mb_stored_run *run, const mb_stored_run *other);

/* NaN where there is no such number, or no table. */
double mb_stored_number(const mb_csv *table, size_t row, int column);

/* A row's `name` and `name`_error. */
mb_with_error mb_stored_estimate(const mb_csv *table, size_t row, const char *name);

/* Add the table's columns that have an error to `names`, which frees its strings, unless they are
 * there. */
void mb_stored_observables(const mb_csv *table, GPtrArray *names);

/* The mb_observable of this name, or −1 if it is not one that is reweighted. */
int mb_reweighted_observable(const char *name);

#endif
