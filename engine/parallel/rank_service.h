/* What a rank does with its devices when the leader (rank 0) asks. The leader serves itself too.
 *
 * A request is a JSON object with an `op`, and the config's `values` for selectors and deadlines.
 * The ops, with what they take and what they answer:
 *
 *   offer   takes    sharers (the ranks on the same cores)
 *           answers  offers (an array of mb_rank_device, in Base64), notice
 *   probe   takes    tasks [{device}]
 *           answers  image_r [one for each task]
 *   choose  takes    workload, problem, tasks [{device, space}], tuning_command, defer_tuning,
 *                    retune, and optionally the seconds that it may take
 *           answers  knobs [a verified variant for each task], untuned, borrowed
 *   serve   takes    workload, problem, verified (walkers), tasks [{device, knobs}];
 *                    see mb_rank_service_devices
 *
 * `device` is an index in `muca-bench devices`. The tasks of a request run at once. */
#ifndef MB_PARALLEL_RANK_SERVICE_H
#define MB_PARALLEL_RANK_SERVICE_H

#include "engine/device/device.h"
#include "engine/parallel/local_devices.h"

#include <stdatomic.h>

/* What is needed to choose one device's variant. */
typedef struct {
    const mb_workload *workload;
    const json_t *space;   /* a config's */
    const json_t *problem; /* with a fixed number of walkers */
    const mb_device *device;
    const json_t *values;       /* a config's */
    const char *tuning_command; /* to be shown beside a variant that is not this problem's winner */
    double until;               /* the mb_now time at which to give up; 0 for never */
    bool defer_tuning;
    bool retune; /* tune, whatever is stored */
} mb_variant_request;

/* What the caller supplies, since the engine knows no workload and prints nothing. */
typedef struct {
    const mb_workload *(*workload_named)(const char *name);

    /* A new object with the `knobs` of a verified variant, and `untuned` if a tuning should follow,
     * or `borrowed` if it won for another problem. With several devices it is called on several
     * threads at once. */
    json_t *(*choose_variant)(void *context, const mb_variant_request *request, mb_error *error);
    void *context;

    mb_notice_sink warnings;
    mb_notice_sink alarm;   /* as for mb_deadlines and mb_mpi_open */
    const atomic_int *stop; /* a signal has asked the job to stop */
    const char *arguments;  /* of the command line, which all ranks must share */
} mb_rank_hooks;

typedef struct {
    int rank, ranks;
    mb_rank_hooks hooks;
    mb_devices devices;

    /* A guest in another program's process brings its one workload, and its one device among
     * `devices`. The environment and the threads' affinity are then left as they are. */
    struct {
        const mb_workload *workload;
        const mb_device *device;
    } guest;
} mb_rank_service;

/* The answer to `offer`, `probe` or `choose`. A failure is answered with mb_error_json. */
json_t *mb_rank_service_answer(mb_rank_service *service, const json_t *request);

/* The local devices that a `serve` request asks for. */
mb_local_devices *mb_rank_service_devices(const mb_rank_service *service, const json_t *request);

#endif
