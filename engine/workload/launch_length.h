/* How many steps to put in a launch: enough to hide its cost, too few to trigger a watchdog. */
#ifndef MB_WORKLOAD_LAUNCH_LENGTH_H
#define MB_WORKLOAD_LAUNCH_LENGTH_H

#include "engine/device/queue.h"

typedef struct {
    uint64_t steps, limit;
    double fixed_seconds; /* the least that a launch of next to no steps took; 0 if none was made */
    bool launched;
} mb_launch_length;

/* A few steps, and never more than `limit`. */
mb_launch_length mb_launch_length_start(uint64_t limit);

/* Take account of a launch of any length. */
void mb_launch_length_learn(mb_launch_length *length, uint64_t steps, const mb_timing *timing);

#endif
