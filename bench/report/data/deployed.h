/* A run's winners as work for the tuner, which verifies and times them again on this machine. */
#ifndef MB_DATA_DEPLOYED_H
#define MB_DATA_DEPLOYED_H

#include "bench/report/data/results.h"
#include "bench/session/tuning.h"

typedef struct {
    GPtrArray *jobs;    /* those that the new run answers for */
    GArray *winners;    /* mb_ranked_workload, each with one problem, variant and device */
    GPtrArray *devices; /* the mb_devices that they are for */
    json_t *left_out;   /* an array with a sentence for each winner that cannot be run here */
    GPtrArray *configs; /* which own what `winners` points to */
} mb_deployed;

/* Each winner goes to the device that it was tuned on, if the machine has that. With a `selector`,
 * the user has picked hardware->chosen: the run's other devices are then passed over, and a run on
 * one device moves to the first of these if its own is not there. Jobs of CUDA are passed over too.
 * The jobs and devices are borrowed. */
void mb_deployed_find(const GPtrArray *jobs, const mb_hardware *hardware, const char *selector,
                      mb_deployed *deployed);

void mb_deployed_clear(mb_deployed *deployed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_deployed, mb_deployed_clear)

#endif
