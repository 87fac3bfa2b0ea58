/* The time that a whole simulation of the 2D Ising model takes to bring the error of ln g down to a
 * target. The problem has the settings `L` and `seed`. */
#ifndef MB_METHODS_TIME_TO_ERROR_H
#define MB_METHODS_TIME_TO_ERROR_H

#include "engine/workload/workload.h"

/* The walkers that occupy each compute unit, but at least `fewest`, and then at most the task's. It
 * is 0 after a failure. */
uint64_t mb_ising_busy_walkers(const mb_task *task, uint64_t fewest, mb_error *error);

/* Times a simulation with one seed after another, for MB_LN_G_ERROR. The simulation has `usual`
 * walkers for `auto`, and their number must be a multiple of `alignment`. */
bool mb_ising_time_to_error(uint64_t usual, uint64_t alignment, const mb_task *task,
                            mb_solution *solution, mb_error *error);

#endif
