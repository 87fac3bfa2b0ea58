/* A team in another process: the leader's end, and the follower's. */
#ifndef MB_PARALLEL_REMOTE_DEVICES_H
#define MB_PARALLEL_REMOTE_DEVICES_H

#include "engine/parallel/communicator.h"
#include "engine/parallel/local_devices.h"

#include <stdatomic.h>

/* Work for rank 0 until it lets go. Failures go to it, and so does `*stop` once that is not 0. */
void mb_remote_serve(mb_local_devices *local_devices, mb_communicator *communicator,
                     const atomic_int *stop);

typedef struct {
    mb_communicator *communicator;
    int rank;
    size_t size;          /* of its team */
    mb_state *view;       /* of its walkers; NULL if it has none */
    int stop;             /* as last heard */
    uint64_t suspensions; /* of its process, likewise */
} mb_remote;

/* Meet a rank that has called mb_remote_serve, and let it go. */
void mb_remote_connect(const mb_remote *remote, mb_device_capacity *capacities);
void mb_remote_release(mb_remote *remote);

/* mb_local_devices_distribute and mb_local_devices_work come in parts, so that all ranks can work
 * at once. A deal, or an order followed by its load, is answered by mb_remote_await; for a deal,
 * with an empty order. */
void mb_remote_distribute(const mb_remote *remote, const uint64_t *shares);
void mb_remote_request(const mb_remote *remote, mb_step_request order);
void mb_remote_load(const mb_remote *remote, mb_step_request order);
bool mb_remote_await(mb_remote *remote, mb_step_request order, mb_device_elapsed *elapsed_times,
                     mb_error *error);

#endif
