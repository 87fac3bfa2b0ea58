/* Runs a range of walkers on one device: it builds the variant, and carries out step requests. */
#ifndef MB_PARALLEL_DEVICE_RUNNER_H
#define MB_PARALLEL_DEVICE_RUNNER_H

#include "engine/parallel/local_devices.h"

#include <stdatomic.h>

typedef struct {
    const mb_workload *workload;
    const json_t *problem; /* with all its walkers */
    const mb_deadlines *deadlines;
    const mb_device *device; /* NULL if the instance is borrowed */
    json_t *knobs;
    uint64_t verified; /* the number of walkers for which the variant was verified */
    bool pin;          /* its thread is kept on the cores nearest the device */

    mb_queue *queue;
    mb_program *program;
    mb_plan built; /* the plan of `program` */
    mb_instance *instance;
    bool launched;

    /* Set by local_devices.c. `state` is `view`, or the whole state, or NULL if this device has no
     * walkers. */
    mb_state *state, *view;
    mb_step_request request;

    mb_device_elapsed elapsed;
    mb_error error;
    atomic_int ticks_left; /* until the driver's deadline; 0 while there is none */
    int ticks_allowed;     /* what a heartbeat sets that back to */
} mb_device_runner;

void mb_device_runner_clear(mb_device_runner *runner);
mb_device_capacity mb_device_runner_capacity(const mb_device_runner *runner);

/* Make an instance for the state, or carry out `request`. A failure is left in `error`. */
void mb_device_runner_prepare(mb_device_runner *runner);
void mb_device_runner_work(mb_device_runner *runner);

/* Call this on every tick of an mb_ticker. It calls the alarm if the driver's deadline has
 * passed. */
void mb_device_runner_watch(mb_device_runner *runner);

#endif
