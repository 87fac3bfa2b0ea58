/* A run's winners as work for the tuner, which verifies and times them again on this machine. */
#ifndef MB_DATA_DEPLOYED_H
#define MB_DATA_DEPLOYED_H

#include "bench/config/config.h"
#include "bench/report/data/results.h"

typedef struct {
    GPtrArray *jobs;    /* those that are to be timed again */
    GArray *winners;    /* mb_ranked_workload, each with one problem, variant and device */
    GPtrArray *devices; /* the mb_devices that they are for */
    json_t *left_out;   /* an array with a sentence for each winner that cannot be run here */
    GPtrArray *configs; /* which own what `winners` points to */
} mb_deployed;

/* Each winner goes to the device that it was tuned on, if that is among `present`. With `chosen`,
 * the user has picked these devices: the run's others are then passed over, and a run on one device
 * moves to the first of these if its own is not there. Jobs of CUDA, and those without a winner,
 * are passed over too. The jobs and devices are borrowed. */
void mb_deployed_find(const GPtrArray *jobs, const GPtrArray *present, bool chosen,
                      mb_deployed *deployed);

void mb_deployed_clear(mb_deployed *deployed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_deployed, mb_deployed_clear)

#endif
