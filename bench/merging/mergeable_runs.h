/* Which runs may be merged: finished ones of one problem that share no random numbers. */
#ifndef MB_MERGING_MERGEABLE_RUNS_H
#define MB_MERGING_MERGEABLE_RUNS_H

#include "physics/merging/finished_run.h"

enum { MB_MOST_MERGED_RUNS = 10000 }; /* counting each part of a merged one */

/* Read the record of a run that has finished, and has its jackknife samples. */
mb_finished_run *mb_finished_run_read(const char *folder, mb_error *error);
void mb_finished_run_free(mb_finished_run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_finished_run, mb_finished_run_free)

bool mb_is_canonical_run(const mb_finished_run *run);

/* Refuse two runs whose expected results differ. With `any_size`, L does not count. */
bool mb_check_same_problem(const mb_finished_run *a, const mb_finished_run *b, bool any_size,
                           mb_error *error);

/* Whether a step means the same in all parts of these runs. */
bool mb_share_dynamics(mb_finished_runs runs);

/* Refuse runs of one problem that are not independent. */
bool mb_check_independent(mb_finished_runs runs, mb_error *error);

#endif
