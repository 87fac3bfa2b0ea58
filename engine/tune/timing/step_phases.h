/* Measures how the time of a step divides among its phases. */
#ifndef MB_TIMING_STEP_PHASES_H
#define MB_TIMING_STEP_PHASES_H

#include "engine/workload/workload.h"

/* An object with the ns per unit of work of each of the workload's phases, in their order. It is
 * measured in about `seconds`, on an instance of its own. */
json_t *mb_time_phases(const mb_task *task, mb_error *error);

#endif
