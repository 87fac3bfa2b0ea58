/* The first choice of a count for `walkers: auto`, before anything is timed. */
#ifndef MB_JOB_WALKER_COUNT_H
#define MB_JOB_WALKER_COUNT_H

#include "engine/tune/job/job.h"

/* Set the job's `start_width`, `most_walkers` and `walkers`: the compute units times a power of
 * two, enough for the widest sensible variant to give each unit work. Large walkers come in a plain
 * power of two. */
bool mb_count_from_widths(mb_tuner_job *job, mb_error *error);

#endif
