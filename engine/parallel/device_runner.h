/* One device of a team, with its range of walkers. */
#ifndef MB_PARALLEL_DEVICE_RUNNER_H
#define MB_PARALLEL_DEVICE_RUNNER_H

#include "engine/parallel/local_devices.h"

#include <stdatomic.h>

typedef struct {
    const mb_workload *workload;
    const json_t *problem; /* with all its walkers */
    const mb_deadlines *patience;
    const mb_device *device; /* NULL if the instance is borrowed */
    json_t *knobs;
    uint64_t verified; /* walkers */

    mb_queue *queue;
    mb_program *program;
    mb_plan built; /* the plan of `program` */
    mb_instance *instance;
    bool launched;

    /* Set by the team. `state` is `view`, or the whole, or NULL if the hand has no walkers. */
    mb_state *state, *view;
    mb_step_request order;

    mb_device_elapsed elapsed;
    mb_error error;
    atomic_int ticks_left; /* for the driver's answer; 0 while none is awaited */
} mb_device_runner;

void mb_device_runner_clear(mb_device_runner *runner);
mb_device_capacity mb_device_runner_capacity(const mb_device_runner *runner);

/* Make an instance for the state, or carry out the order. A failure is left in `error`. */
void mb_device_runner_prepare(mb_device_runner *runner);
void mb_device_runner_work(mb_device_runner *runner);

/* From a ticker: raise the alarm if the driver's time is up. */
void mb_device_runner_watch(mb_device_runner *runner);

#endif
