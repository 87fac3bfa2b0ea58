/* The tuner's end of a worker; engine/tune/worker/worker.h has the requests. The process is started
 * on first use, and again after anything that may have harmed it. */
#ifndef MB_WORKER_CLIENT_H
#define MB_WORKER_CLIENT_H

#include "engine/verify/status.h"
#include "engine/workload/workload.h"

#include <stdatomic.h>

typedef struct {
    const char *program;                   /* the file to execute */
    const char *const *argv;               /* its arguments, from the 0th; ends with NULL */
    double compile_deadline, run_deadline; /* seconds, per build and per wait for the device */
    bool echo;              /* what drivers print goes to our standard error, not into `log` */
    const atomic_int *stop; /* once it is set, calls give up at once; may be NULL */
    double until;           /* so they do from this mb_now on, unless it is 0 */

    /* If not NULL, requests for this workload are answered in this process: with no deadlines, no
     * build pool, and no protection from a crash. */
    const mb_workload *in_process;
} mb_worker_setup;

/* Whether calls give up, because of `stop` or `until`. */
bool mb_workers_stopped(const mb_worker_setup *setup);

typedef struct mb_client mb_client;

/* `setup` and `device` are borrowed. `pin` keeps the worker on the cores nearest the device. */
mb_client *mb_client_new(const mb_worker_setup *setup, const mb_device *device, bool pin);
void mb_client_free(mb_client *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_client, mb_client_free)

/* A request that concerns one variant. */
json_t *mb_request(const char *op, const mb_workload *workload, const json_t *problem,
                   const json_t *knobs);

/* The answer to a request; never NULL. A crash or a missed deadline is an answer too, and a worker
 * that could not start gives one with `unreachable`. After a failure no variant is prepared.
 * `deadline_s`, unless 0, is a further deadline in seconds, for the whole request. */
json_t *mb_client_call(mb_client *client, const json_t *request, double deadline_s);

/* Unload the prepared variant, or `all`. */
void mb_client_release(mb_client *client, bool all);

/* Make the call that another thread is waiting in give up, and all later ones. */
void mb_client_abandon(mb_client *client);

#endif
