/* How many walkers each device gets, so that all finish a step together. */
#ifndef MB_PARALLEL_PARTITION_H
#define MB_PARALLEL_PARTITION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t alignment, width; /* as in mb_plan */
    uint64_t max_walkers;      /* that the device can hold */
    double speed;              /* steps of one walker per second, counting the padding to `width` */
} mb_device_capacity;

/* Cut `walkers` into a range for each device, in their order, so that the slowest finishes as early
 * as possible. `shares` receives the ranges' lengths, which may be 0. Unless `group` is 0, a range
 * that does not begin at a multiple of it ends by the next multiple. Fails if the walkers do not
 * fit. */
bool mb_partition_walkers(const mb_device_capacity *capacities, size_t count, uint64_t walkers,
                          uint64_t group, uint64_t *shares);

/* The share, rounded up to whole work-groups. A device takes the time of that many walkers. */
uint64_t mb_padded_walkers(const mb_device_capacity *capacity, uint64_t share);

/* The seconds that the slowest device takes for a step. */
double mb_partition_seconds(const mb_device_capacity *capacities, size_t count,
                            const uint64_t *shares);

#endif
