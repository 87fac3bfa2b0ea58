/* The devices of one process, working at once on consecutive ranges of a state's walkers. */
#ifndef MB_PARALLEL_LOCAL_DEVICES_H
#define MB_PARALLEL_LOCAL_DEVICES_H

#include "engine/parallel/partition.h"
#include "engine/workload/instance.h"

/* A load, some steps and a save, in this order; each may be 0. See engine/workload/instance.h. */
typedef struct {
    unsigned load;
    uint64_t steps;
    unsigned save;
} mb_step_request;

/* What an order cost one device. */
typedef struct {
    double kernel_s, launch_s; /* mb_timing's seconds, and the same work on the host's clock */
    double host_clock_s;       /* the part of `kernel_s` for which the events were not credible */
    uint64_t pace;             /* mb_instance_steps_per_launch afterwards */
} mb_device_elapsed;

/* Called on another thread when something will never answer. It must end the process. */
typedef void mb_alarm(const char *text);

typedef struct {
    mb_alarm *alarm;                       /* NULL for no deadlines */
    double compile_deadline, run_deadline; /* seconds. Builds and transfers may take their sum */
} mb_deadlines;

typedef struct mb_local_devices mb_local_devices;

/* A team of no devices, for the problem with all its walkers. */
mb_local_devices *mb_local_devices_new(const mb_workload *workload, const json_t *problem,
                                       mb_deadlines patience);

/* A team of one borrowed instance, which holds all the walkers. */
mb_local_devices *mb_local_devices_of(mb_instance *instance);

void mb_local_devices_free(mb_local_devices *local_devices);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_local_devices, mb_local_devices_free)

/* Add a borrowed device, with a variant that has been verified for `verified` walkers. If another
 * count needs another program, the team verifies that one. Calls no driver. */
void mb_local_devices_add(mb_local_devices *local_devices, const mb_device *device,
                          const json_t *knobs, uint64_t verified);

size_t mb_local_devices_count(const mb_local_devices *local_devices);

/* What a device can take; the speed is left 0. */
mb_device_capacity mb_local_devices_capacity(const mb_local_devices *local_devices, size_t index);

/* Give each device its number of the state's walkers. The state is borrowed until the next deal,
 * and the next order must load all of it. It may be NULL if every share is 0. */
bool mb_local_devices_distribute(mb_local_devices *local_devices, mb_state *state,
                                 const uint64_t *shares, mb_error *error);

/* Carry out an order on every device that has walkers, and fill in an effort for each device. */
bool mb_local_devices_work(mb_local_devices *local_devices, mb_step_request order,
                           mb_device_elapsed *elapsed_times, mb_error *error);

#endif
