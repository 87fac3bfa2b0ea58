/* All devices of an MPI job: the leader's (rank 0's) local devices, then those of the other ranks.
 * One state's walkers are distributed among them, in proportion to the speeds that are measured as
 * they work. */
#ifndef MB_PARALLEL_ALL_DEVICES_H
#define MB_PARALLEL_ALL_DEVICES_H

#include "engine/parallel/communicator.h"
#include "engine/parallel/local_devices.h"

typedef struct mb_all_devices mb_all_devices;

/* Takes ownership of `local_devices`. `communicator` may be NULL. Otherwise `device_counts` has the
 * number of devices of each rank, and every other rank that has some must be in mb_remote_serve.
 * Freeing the result releases those ranks. */
mb_all_devices *mb_all_devices_new(mb_local_devices *local_devices, mb_communicator *communicator,
                                   const size_t *device_counts);
void mb_all_devices_free(mb_all_devices *devices);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_all_devices, mb_all_devices_free)

size_t mb_all_devices_count(const mb_all_devices *devices);

/* The walkers that a device has now. */
uint64_t mb_all_devices_walkers(const mb_all_devices *devices, size_t index);

/* Like mb_local_devices_distribute, with shares that follow the measured speeds. At first all
 * devices count as equally fast. */
bool mb_all_devices_distribute(mb_all_devices *devices, mb_state *state, mb_error *error);

/* Whether distributing the walkers again would save time. That is evaluated only from time to time,
 * and the other calls are cheap. */
bool mb_all_devices_need_rebalance(mb_all_devices *devices);

/* The steps to put in one request: those of one launch, or of a few on several devices. */
uint64_t mb_all_devices_steps_per_request(const mb_all_devices *devices);

/* The seconds that a request took. */
typedef struct {
    double wall_s;
    double kernel_s, host_clock_s; /* those of the device which took longest */
    double work;                   /* of all devices */
} mb_request_elapsed;

/* Like mb_local_devices_work. If a rank was suspended meanwhile, the request's time is unknown, and
 * `took` receives what so many steps have taken on average. */
bool mb_all_devices_work(mb_all_devices *devices, mb_step_request request, mb_request_elapsed *took,
                         mb_error *error);

/* Seconds on a clock that stands still while this process is suspended. */
double mb_all_devices_clock(const mb_all_devices *devices);

/* The signal that has asked another rank to stop, or 0. */
int mb_all_devices_stop_signal(const mb_all_devices *devices);

#endif
