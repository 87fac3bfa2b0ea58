/* Timing every variant of a small space on several devices that take turns, such as one card under
 * two runtimes. There is no search, and no winner is stored. */
#ifndef MB_SCHEDULE_SIDE_BY_SIDE_H
#define MB_SCHEDULE_SIDE_BY_SIDE_H

#include "engine/tune/schedule/tuner.h"

/* Before a run or its resumption: say that a device does not run the workload's OpenCL source, but
 * this one. */
void mb_tuner_set_source(mb_tuner *tuner, size_t device, const char *text);

/* In place of mb_tuner_run, for jobs with a fixed number of walkers and no floors. `workers` has a
 * setup for each device. Every round visits all devices, unless they are `exclusive`: then one
 * device's worker ends before the next one's starts. A request tells later devices how many `steps`
 * the first has just given the same variant. A resumed run that lacks any verdict times all its
 * jobs again. */
bool mb_tuner_run_side_by_side(mb_tuner *tuner, const mb_worker_setup *workers, bool exclusive,
                               mb_error *error);

#endif
