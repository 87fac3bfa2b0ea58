/* The devices of another rank. This has both ends of the protocol: the follower's, mb_remote_serve,
 * and the leader's, mb_remote. */
#ifndef MB_PARALLEL_REMOTE_DEVICES_H
#define MB_PARALLEL_REMOTE_DEVICES_H

#include "engine/parallel/communicator.h"
#include "engine/parallel/local_devices.h"

#include <stdatomic.h>

/* Work for rank 0 until it calls mb_remote_release. Every reply carries any failure, and
 * `*stop`. */
void mb_remote_serve(mb_local_devices *local_devices, mb_communicator *communicator,
                     const atomic_int *stop);

typedef struct {
    mb_communicator *communicator;
    int rank;
    size_t device_count;
    mb_state *view;       /* of its walkers; NULL if it has none */
    int stop;             /* its `*stop`, as of its last reply */
    uint64_t suspensions; /* of its process, likewise */
} mb_remote;

/* Connect to a rank that has called mb_remote_serve, and release it. */
void mb_remote_connect(const mb_remote *remote, mb_device_capacity *capacities);
void mb_remote_release(mb_remote *remote);

/* The parts of mb_local_devices_distribute and mb_local_devices_work, split so that all ranks can
 * work at once. Call mb_remote_distribute, or mb_remote_request and then mb_remote_load. Then
 * mb_remote_await receives the reply; after mb_remote_distribute, give it an empty request. */
void mb_remote_distribute(const mb_remote *remote, const uint64_t *shares);
void mb_remote_request(const mb_remote *remote, mb_step_request request);
void mb_remote_load(const mb_remote *remote, mb_step_request request);
bool mb_remote_await(mb_remote *remote, mb_step_request request, mb_device_elapsed *elapsed_times,
                     mb_error *error);

#endif
