/* How many steps to put in a launch: enough to hide its cost, too few to provoke a watchdog. */
#ifndef MB_PACE_H
#define MB_PACE_H

#include "engine/device/queue.h"

typedef struct {
    uint64_t steps, limit;
    double fixed_seconds; /* the least that a launch of next to no steps took; 0 if none was made */
    bool launched;
} mb_pace;

/* A few steps, and never more than `limit`. */
mb_pace mb_pace_start(uint64_t limit);

/* Take account of a launch of any length. */
void mb_pace_learn(mb_pace *pace, uint64_t steps, const mb_timing *timing);

#endif
