/* Which number of walkers would have given a finished run's errors sooner.
 *
 * A step takes the same time for any number of walkers up to the one that fills the devices, and
 * from there on a time in proportion to their number. */
#ifndef MB_SIMULATE_QUICKER_COUNT_H
#define MB_SIMULATE_QUICKER_COUNT_H

#include "engine/simulate/simulation.h"

typedef struct {
    uint64_t walkers; /* 0 if no count is clearly quicker */
    double gain;      /* the run's time, divided by the time with that count */
    uint64_t length;  /* the value that the split's `length_setting` then needs */
} mb_quicker_count;

/* For a run of `walkers`, on devices that `full` walkers fill. It considers the counts within the
 * split's limits that repeated doubling or halving gives. Of those that are nearly the quickest,
 * it takes the nearest to `walkers`. */
mb_quicker_count mb_quicker_count_of(const mb_step_split *split, uint64_t walkers, double full);

#endif
