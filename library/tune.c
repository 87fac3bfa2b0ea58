/* Finding a job's variant: by tuning, or in the store. */
#include "engine/base/clock.h"
#include "library/job.h"

#include <math.h>

/* `choice` is a winner's record, or comes from mb_choose_variant. */
static bool adopt(muca_job *job, const json_t *choice, mb_error *error)
{
    mb_plan plan;
    if (!mb_workload_plan(job->config->workload, mb_problem_of(job), mb_knobs_of(choice),
                          mb_device_of(job), &plan, error))
        return false;
    json_decref(job->choice);
    job->choice = json_deep_copy(choice);
    const bool timed = json_object_get(choice, "ns");
    job->variant = (muca_variant){
        .device = mb_device_of(job)->label,
        .name = g_string_chunk_insert_const(job->texts, mb_text(choice, "variant")),
        .source = job->model->source,
        .options = g_string_chunk_insert_const(job->texts, plan.options),
        .global = plan.global,
        .local = plan.local,
        .ns = timed ? mb_real(choice, "ns") : NAN,
        .ci_low = timed ? mb_real(choice, "ci_low") : NAN,
        .ci_high = timed ? mb_real(choice, "ci_high") : NAN,
    };
    return true;
}

static bool tune(muca_job *job, const char *folder, mb_error *error)
{
    g_auto(mb_worker_setup) workers = mb_workers_for(job);
    g_auto(mb_tuning_session) session = {mb_tuning_of(job->config, &job->hardware), &job->listener,
                                         job->config, .started = mb_now()};
    session.tuning.worker = workers;
    if (!mb_tuning_plan(&session, error) ||
        (folder && !mb_tuning_open(&session, folder, false, error)) ||
        !mb_tuning_run(&session, "libmuca-bench", error) || !mb_tuning_succeeded(&session, error))
        return false;
    const mb_tuner_job *tuned = mb_tuner_jobs(session.tuner)->pdata[0];
    return adopt(job, mb_job_verdict_candidate(tuned, "winner"), error);
}

/* A starting variant serves one whole call, so the session is not told that it is one. A run that
 * takes its walkers from a checkpoint has another problem than the job, and its own variant. */
json_t *mb_variant_for(void *context, const mb_variant_request *request, mb_error *error)
{
    muca_job *job = context;
    const bool own = json_equal(request->problem, mb_problem_of(job));
    if (own && job->choice && !mb_flag(job->choice, "untuned"))
        return json_incref(job->choice);
    g_auto(mb_worker_setup) workers = mb_workers_for(job);
    mb_tuning search = mb_tuning_of(job->config, &job->hardware);
    search.worker = workers;
    json_auto_t *choice = mb_choose_variant(request, search, &job->listener, error);
    if (!choice && request->until && mb_now() >= request->until)
        job->stop = MB_STOPPED_BY_LISTENER; /* the walltime gives MUCA_STOPPED too */
    if (!choice || (own && !adopt(job, choice, error)))
        return NULL;
    json_object_del(choice, "untuned");
    return json_incref(choice);
}

const muca_variant *muca_tune(muca_job *job, const char *folder, muca_error *error)
{
    mb_error cause = {0};
    job->stop = 0;
    return tune(job, folder, &cause) || mb_to_public_error(&cause, job->stop, error) ? &job->variant
                                                                                     : NULL;
}

const muca_variant *muca_best(muca_job *job, muca_error *error)
{
    const mb_config *config = job->config;
    const mb_variant_request request = {config->workload,   config->space,
                                        mb_problem_of(job), mb_device_of(job),
                                        config->values,     .tuning_command = "muca_tune"};
    mb_error cause = {0};
    job->stop = 0;
    json_auto_t *choice = mb_variant_for(job, &request, &cause);
    return choice || mb_to_public_error(&cause, job->stop, error) ? &job->variant : NULL;
}

const char *muca_knob(const muca_job *job, const char *name)
{
    const json_t *value = json_object_get(mb_knobs_of(job->choice), name);
    g_autofree char *text = mb_json_text(value);
    return value ? g_string_chunk_insert_const(job->texts, text) : NULL;
}
