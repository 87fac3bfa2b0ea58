/* The devices of one process, working at once on consecutive ranges of a state's walkers. */
#ifndef MB_PARALLEL_LOCAL_DEVICES_H
#define MB_PARALLEL_LOCAL_DEVICES_H

#include "engine/parallel/deadlines.h"
#include "engine/parallel/partition.h"
#include "engine/workload/instance.h"

/* A request to load some roles of the state, make some steps, and save some roles, in this order.
 * Each part may be 0. engine/workload/instance.h describes them. */
typedef struct {
    unsigned load;
    uint64_t steps;
    unsigned save;
} mb_step_request;

/* The time that a request took on one device. */
typedef struct {
    double kernel_s, launch_s; /* mb_timing's seconds, and the same work on the host's clock */
    double host_clock_s;       /* the part of `kernel_s` for which the events were not credible */
    double work;               /* that the launches have reported */
    uint64_t steps_per_launch; /* mb_instance_steps_per_launch afterwards */
} mb_device_elapsed;

typedef struct mb_local_devices mb_local_devices;

/* An empty set of devices, for the problem with all its walkers. */
mb_local_devices *mb_local_devices_new(const mb_workload *workload, const json_t *problem,
                                       mb_deadlines deadlines);

/* A set of one borrowed instance, which holds all the walkers. */
mb_local_devices *mb_local_devices_of(mb_instance *instance);

void mb_local_devices_free(mb_local_devices *devices);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_local_devices, mb_local_devices_free)

/* Add a borrowed device, with a variant that has been verified for `verified` walkers. If another
 * count needs another program, that one is verified before it runs. `pin` keeps the thread that
 * drives it, which is the caller's if there is one device, on the nearest cores. Calls no driver.
 */
void mb_local_devices_add(mb_local_devices *devices, const mb_device *device, const json_t *knobs,
                          uint64_t verified, bool pin);

size_t mb_local_devices_count(const mb_local_devices *devices);

/* What a device can take; the speed is left 0. */
mb_device_capacity mb_local_devices_capacity(const mb_local_devices *devices, size_t index);

/* Give each device its number of the state's walkers. The state is borrowed until the next such
 * call, and the next request must load all of it. It may be NULL if every share is 0. */
bool mb_local_devices_distribute(mb_local_devices *devices, mb_state *state, const uint64_t *shares,
                                 mb_error *error);

/* Carry out a request on every device that has walkers, and fill in each device's elapsed time. */
bool mb_local_devices_work(mb_local_devices *devices, mb_step_request request,
                           mb_device_elapsed *elapsed_times, mb_error *error);

#endif
