/* Finding a job's variant: by tuning, or in the store. */
#include "bench/folders/folder.h"
#include "engine/base/clock.h"
#include "engine/tune/job/stored_variant.h"
#include "engine/tune/job/untuned_variant.h"
#include "engine/tune/job/verify_variants.h"
#include "engine/tune/records/journal.h"
#include "engine/tune/schedule/tuner.h"
#include "library/job.h"

#include <math.h>

typedef struct {
    muca_job *job;
    mb_journal *journal; /* may be NULL */
    mb_error trouble;    /* why the device was given up */
} tuning_listener;

static bool take_record(void *context, json_t *record, G_GNUC_UNUSED const mb_tuner_job *tuned,
                        mb_error *error)
{
    tuning_listener *self = context;
    if (mb_is(record, "cause", "device"))
        mb_fail(&self->trouble, "%s", mb_text(record, "text"));
    if (mb_is(record, "type", "warning"))
        mb_notify_listener(self->job, mb_text(record, "text"), true);
    if (mb_is(record, "type", "candidate") && !mb_succeeded(record) &&
        !mb_has_status(record, MB_STATUS_DECLINED)) {
        g_autofree char *text =
            g_strdup_printf("variant %s is marked %s: %s", mb_text(record, "variant"),
                            mb_text(record, "status"), mb_text(record, "reason"));
        mb_notify_listener(self->job, text, true);
    }
    return !self->journal || mb_journal_write(self->journal, record, error);
}

static void take_progress(void *context, const mb_progress *progress)
{
    g_autofree char *text =
        g_strdup_printf("tuning: %s, %zu tried, %.0f s left", progress->phase,
                        json_array_size(progress->job->results), MAX(progress->seconds_left, 0));
    mb_notify_listener(((tuning_listener *)context)->job, text, false);
}

/* `timed` is a candidate's record or an entry of the store, or NULL. */
static bool adopt(muca_job *job, const mb_tuner_job *tuned, const json_t *knobs,
                  const json_t *timed, mb_error *error)
{
    mb_plan plan;
    if (!mb_job_plan(tuned, knobs, tuned->walkers, &plan, error))
        return false;
    g_autofree char *name = mb_job_variant_name(tuned, knobs);
    json_decref(job->knobs);
    job->knobs = json_deep_copy(knobs);
    job->untuned = false;
    job->variant = (muca_variant){
        .device = job->device->label,
        .name = g_string_chunk_insert_const(job->texts, name),
        .source = job->model->source,
        .options = g_string_chunk_insert_const(job->texts, plan.options),
        .global = plan.global,
        .local = plan.local,
        .ns = timed ? mb_real(timed, "ns") : NAN,
        .ci_low = timed ? mb_real(timed, "ci_low") : NAN,
        .ci_high = timed ? mb_real(timed, "ci_high") : NAN,
    };
    return true;
}

static bool run_tuner(tuning_listener *observer, mb_tuner *tuner, mb_error *error)
{
    const mb_config *config = observer->job->config;
    const mb_tuner_job *tuned = mb_tuner_jobs(tuner)->pdata[0];
    double began = mb_now();
    if ((observer->journal && !mb_journal_begin(observer->journal, "libmuca-bench", config->name,
                                                config->text, config->values, error)) ||
        !mb_tuner_run(tuner, error) ||
        (observer->journal &&
         !mb_journal_end(observer->journal, mb_now() - began, tuned->verdict, error)))
        return false;
    const json_t *winner = mb_job_verdict_candidate(tuned, "winner");
    if (winner)
        return adopt(observer->job, tuned, mb_knobs_of(winner), winner, error);
    if (observer->job->stop)
        return mb_fail(error, "the listener stopped the tuning");
    return mb_fail(error, "no verified variant on %s: %s", observer->job->device->label,
                   observer->trouble.fault ? observer->trouble.text : mb_job_failure_reason(tuned));
}

static bool take_stored(muca_job *job, const mb_worker_setup *workers, const mb_tuner_job *tuned)
{
    g_auto(mb_stored_choice) stored = mb_stored_variant(workers, tuned);
    for (guint i = 0; i < stored.failures->len; i++)
        mb_notify_listener(job, stored.failures->pdata[i], true);
    if (stored.origin) {
        g_autofree char *text = g_strdup_printf(
            "borrowing %s: it is verified here. To tune for this problem, call muca_tune",
            stored.origin);
        mb_notify_listener(job, text, true);
    }
    return stored.knobs && adopt(job, tuned, stored.knobs, stored.timed, NULL);
}

static bool take_starting(muca_job *job, const mb_worker_setup *workers, const mb_tuner_job *tuned,
                          mb_error *error)
{
    json_auto_t *knobs = mb_starting_variant(workers, tuned, error);
    if (!knobs || !adopt(job, tuned, knobs, NULL, error))
        return false;
    job->untuned = true;
    mb_notify_listener(
        job,
        "the walltime is too short to tune, so the variant is verified but not tuned. To tune "
        "for this problem, call muca_tune",
        true);
    return true;
}

static bool choose(muca_job *job, bool afresh, const char *path, double until, mb_error *error)
{
    g_auto(mb_worker_setup) workers = mb_workers_for(job);
    workers.until = until;
    tuning_listener observer = {.job = job};
    mb_tuning tuning = mb_tuning_of(job->config, &job->hardware);
    tuning.device_count = 1;
    tuning.baseline = afresh;
    tuning.worker = mb_half_time(&workers);
    tuning.record = take_record;
    tuning.progress = take_progress;
    tuning.context = &observer;
    g_autoptr(mb_tuner) tuner = mb_tuner_new(&tuning, error);
    if (!tuner)
        return false;
    const mb_tuner_job *tuned = mb_tuner_jobs(tuner)->pdata[0];
    const bool pinned = mb_space_size(tuned->space) == 1;
    if (!afresh && take_stored(job, pinned ? &workers : &tuning.worker, tuned))
        return true;
    if (!afresh && pinned) {
        json_auto_t *only = mb_space_knobs(tuned->space, 0);
        return mb_verify_variant(&workers, tuned, only, error) &&
               adopt(job, tuned, only, NULL, error);
    }
    if (!mb_has_time_to_tune(&workers, tuning.budget))
        return take_starting(job, &workers, tuned, error);
    tuning.worker = mb_half_time(&workers);
    g_autoptr(mb_folder) folder =
        path ? mb_folder_claim(path, NULL, MB_JOURNAL_FILE, false, error) : NULL;
    g_autoptr(mb_journal) journal = observer.journal = folder ? mb_journal_open(path, error) : NULL;
    if ((journal || !path) && run_tuner(&observer, tuner, error))
        return true;
    const bool late = !job->stop && mb_workers_stopped(&tuning.worker);
    return late && take_starting(job, &workers, tuned, error);
}

bool mb_find_variant(muca_job *job, double until, mb_error *error)
{
    return (job->knobs && !job->untuned) || choose(job, false, NULL, until, error);
}

const muca_variant *muca_tune(muca_job *job, const char *folder, muca_error *error)
{
    mb_error cause = {0};
    job->stop = 0;
    return choose(job, true, folder, 0, &cause) || mb_to_public_error(&cause, job->stop, error)
               ? &job->variant
               : NULL;
}

const muca_variant *muca_best(muca_job *job, muca_error *error)
{
    mb_error cause = {0};
    job->stop = 0;
    return mb_find_variant(job, 0, &cause) || mb_to_public_error(&cause, job->stop, error)
               ? &job->variant
               : NULL;
}

const char *muca_knob(const muca_job *job, const char *name)
{
    const json_t *value = json_object_get(job->knobs, name);
    g_autofree char *text = mb_json_text(value);
    return value ? g_string_chunk_insert_const(job->texts, text) : NULL;
}
