/* The library's `muca_job`, and the helpers that its public functions share. */
#ifndef MB_LIBRARY_JOB_H
#define MB_LIBRARY_JOB_H

#include "bench/session/variant_choice.h"
#include "engine/base/stop_signal_set.h"
#include "library/model.h"

struct muca_job {
    mb_user_model *model;
    mb_config *config;    /* with one problem, as the simulation runs it */
    json_t *given;        /* an array of that problem, with `auto` left as it was given */
    mb_hardware hardware; /* with one chosen device */

    mb_listener listener; /* passes on to the next two */
    muca_listener *callback;
    void *callback_data;
    atomic_int stop; /* the callback has asked for it, during this call */

    json_t *choice; /* as from mb_choose_variant; NULL until there is a variant */
    muca_variant variant;
    GStringChunk *texts; /* the variant's */
    mb_findings *findings;
};

static inline json_t *mb_problem_of(const muca_job *job)
{
    return json_array_get(job->config->problems, 0);
}

static inline const mb_device *mb_device_of(const muca_job *job)
{
    return job->hardware.chosen.devices->pdata[0];
}

/* job.c: turn an internal error into the caller's `muca_error`. Returns false. */
bool mb_to_public_error(const mb_error *cause, bool stopped, muca_error *error);

/* worker.c */

/* Workers for the job's model: copies of this program if muca_serve allows that, or else calls
 * within this process. */
mb_worker_setup mb_workers_for(const muca_job *job);
void mb_workers_clear(mb_worker_setup *setup);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_worker_setup, mb_workers_clear)

/* tune.c: the `choose_variant` of mb_rank_hooks, for the muca_job `context`. It gives muca_best's
 * variant, or a starting variant if a tuning would take much of the time. */
json_t *mb_variant_for(void *context, const mb_variant_request *request, mb_error *error);

#endif
