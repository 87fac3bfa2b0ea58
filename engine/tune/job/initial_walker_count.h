/* The first choice of a count for `walkers: auto`, before anything is timed. */
#ifndef MB_JOB_INITIAL_WALKER_COUNT_H
#define MB_JOB_INITIAL_WALKER_COUNT_H

#include "engine/tune/job/job.h"

/* Set the job's `start_width`, `most_walkers` and `walkers`: the compute units times a power of
 * two, enough for the widest sensible variant to give each unit work. Where one walker spans many
 * work-groups, the count is a plain power of two. */
void mb_initial_walker_count(mb_tuner_job *job);

#endif
