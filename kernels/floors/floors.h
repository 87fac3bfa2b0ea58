/* Workloads that do only a part of a model's work, and so bound its speed. In both, each step gives
 * every walker some words, which it folds into a checksum, so they are verified like any other. */
#ifndef MB_FLOORS_FLOORS_H
#define MB_FLOORS_FLOORS_H

#include "engine/workload/workload.h"

extern const mb_workload mb_floor_random;    /* a step draws one Philox block */
extern const mb_workload mb_floor_bandwidth; /* a step reads one word of a large buffer */

/* The floors of a workload that needs this many random words, or bytes, per unit of its work. */
mb_floor mb_random_floor(unsigned rounds, double words);
mb_floor mb_bandwidth_floor(const mb_device *device, double bytes);

/* Whether no cache of the device holds so many bytes, so that memory bounds the work on them. */
bool mb_beyond_caches(const mb_device *device, double bytes);

#endif
