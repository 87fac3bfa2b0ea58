/* Every device of a job: the leader's own team, then those of the other ranks. The crew holds one
 * state's walkers among them, in proportion to the speed that it measures as they work. */
#ifndef MB_PARALLEL_ALL_DEVICES_H
#define MB_PARALLEL_ALL_DEVICES_H

#include "engine/parallel/communicator.h"
#include "engine/parallel/local_devices.h"

typedef struct mb_all_devices mb_all_devices;

/* Takes over `team`. `link` may be NULL; otherwise `sizes` has the number of devices of each rank,
 * and every other rank that has some must be in mb_remote_serve. Freeing the crew lets them go. */
mb_all_devices *mb_all_devices_new(mb_local_devices *local_devices, mb_communicator *communicator,
                                   const size_t *sizes);
void mb_all_devices_free(mb_all_devices *all_devices);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_all_devices, mb_all_devices_free)

size_t mb_all_devices_count(const mb_all_devices *all_devices);

/* The walkers that a device has now. */
uint64_t mb_all_devices_walkers(const mb_all_devices *all_devices, size_t index);

/* As mb_local_devices_distribute, by the speeds known. At first all count as equal. */
bool mb_all_devices_distribute(mb_all_devices *all_devices, mb_state *state, mb_error *error);

/* Whether a new deal would pay. It weighs that from time to time, and is cheap otherwise. */
bool mb_all_devices_need_rebalance(mb_all_devices *all_devices);

/* The steps to put in an order. */
uint64_t mb_all_devices_steps_per_launch(const mb_all_devices *all_devices);

/* The seconds of an order. */
typedef struct {
    double wall_s;
    double kernel_s, host_clock_s; /* those of the device which took longest */
} mb_request_elapsed;

/* As mb_local_devices_work. If a rank was suspended meanwhile, no clock tells what the order cost,
 * and `took` receives what so many steps have taken on average. */
bool mb_all_devices_work(mb_all_devices *all_devices, mb_step_request order,
                         mb_request_elapsed *took, mb_error *error);

/* Seconds on a clock that stands still while this process is suspended. */
double mb_all_devices_clock(const mb_all_devices *all_devices);

/* What another rank has had in its `stop`, or 0. */
int mb_all_devices_stop(const mb_all_devices *all_devices);

#endif
