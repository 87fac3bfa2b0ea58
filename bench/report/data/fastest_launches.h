/* What a variant takes when nothing disturbs it. Other users of a CPU, such as the other virtual
 * machines of its host, make launches slower and never faster. So the fastest launches repeat from
 * run to run far better than the typical ones. */
#ifndef MB_DATA_FASTEST_LAUNCHES_H
#define MB_DATA_FASTEST_LAUNCHES_H

#include "bench/report/data/results.h"

/* From every launch of the candidate's variant in its job, with its walkers and clock; NaN if there
 * are too few. The lower bound is far off unless several launches agree. Unless the device is known
 * to be `steady`, the upper bound needs a launch as fast in the later half, which one that has
 * begun to throttle cannot show. */
mb_estimate mb_fastest_launches(const mb_recorded_job *job, const json_t *candidate, bool steady);

#endif
