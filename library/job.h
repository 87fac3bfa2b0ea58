/* The library's `muca_job`, and the helpers that its public functions share. */
#ifndef MB_LIBRARY_JOB_H
#define MB_LIBRARY_JOB_H

#include "bench/session/tuning.h"
#include "library/model.h"

struct muca_job {
    mb_user_model *model;
    mb_config *config; /* with one problem, as the simulation runs it */
    mb_hardware hardware;
    const mb_device *device; /* the first that was chosen */

    muca_listener *listener;
    void *listener_data;
    atomic_int stop; /* the listener has asked for it, during this call */

    json_t *knobs; /* NULL until there is a variant */
    bool untuned;  /* it is a starting variant, which serves one simulation */
    muca_variant variant;
    GStringChunk *texts; /* the variant's */
    mb_findings *findings;
};

static inline json_t *mb_problem_of(const muca_job *job)
{
    return json_array_get(job->config->problems, 0);
}

/* job.c */

/* Tell the listener, and note if it wants to stop. */
void mb_notify_listener(muca_job *job, const char *text, bool is_warning);

/* Turn an internal error into the caller's `muca_error`. Returns false. */
bool mb_to_public_error(const mb_error *cause, bool stopped, muca_error *error);

/* worker.c */

/* Workers for the job's model: copies of this program if muca_serve allows that, or else calls
 * within this process. */
mb_worker_setup mb_workers_for(const muca_job *job);
void mb_workers_clear(mb_worker_setup *setup);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_worker_setup, mb_workers_clear)

/* tune.c: as muca_best. If it must end by the mb_now `until`, which is 0 for never, and a tuning
 * would take much of that time, it takes a starting variant. */
bool mb_find_variant(muca_job *job, double until, mb_error *error);

#endif
