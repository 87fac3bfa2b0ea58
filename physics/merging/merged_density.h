/* Merges runs that estimate a density of states. Their arrays are large, so they come one by one.
 */
#ifndef MB_MERGING_MERGED_DENSITY_H
#define MB_MERGING_MERGED_DENSITY_H

#include "physics/merging/finished_run.h"

typedef struct mb_merged_density mb_merged_density;

/* `dos` is that table of the first run. */
mb_merged_density *mb_merged_density_new(mb_finished_runs runs, const mb_result_table *dos,
                                         mb_error *error);
void mb_merged_density_free(mb_merged_density *merged);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_merged_density, mb_merged_density_free)

/* Add the run of this index, from its array `jackknife`, and its tables `dos` and any `drift`. */
bool mb_merged_density_add(mb_merged_density *merged, size_t index, const mb_npy *samples,
                           const mb_findings *tables, mb_error *error);

/* After the last run, add what one run's analysis adds of its ln g, and the runs' agreement. */
void mb_merged_density_conclude(mb_merged_density *merged, mb_findings *findings);

#endif
