#include "bench/session/variant_choice.h"

#include "bench/session/command_line.h"
#include "bench/session/tuning.h"
#include "bench/session/tuning_progress.h"
#include "engine/base/clock.h"
#include "engine/base/stopwatch.h"
#include "engine/base/ticker.h"
#include "engine/simulate/walltime.h"
#include "engine/tune/job/stored_variant.h"
#include "engine/tune/job/untuned_variant.h"
#include "engine/tune/job/verify_variants.h"

#include <stdio.h>

typedef struct {
    mb_display display;
    const atomic_int *signalled;
    double began;
    mb_stopwatch *stopwatch;
    atomic_int stop;
} brief_tuning;

/* A tuning that has slept through much of its budget would store a hasty winner. */
static void stop_if_due(void *context)
{
    brief_tuning *self = context;
    const double awake = mb_stopwatch_read(self->stopwatch).seconds;
    if (*self->signalled || mb_now() - self->began - awake > MB_BRIEF_BUDGET / 4.0)
        self->stop = 1;
}

static bool take_record(void *context, json_t *record, const mb_tuner_job *job, mb_error *error)
{
    (void)error;
    stop_if_due(context);
    mb_display *display = &((brief_tuning *)context)->display;
    mb_display_record(display, record, job);
    if (mb_is(record, "cause", "device") || mb_is(record, "cause", "store")) {
        mb_display_clear(display);
        fprintf(stderr, "%s\n", mb_text(record, "text"));
    }
    return true;
}

static void take_progress(void *context, const mb_progress *progress)
{
    mb_display_progress(&((brief_tuning *)context)->display, progress);
}

char *mb_tuning_command(const char *path, const mb_arguments *arguments)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_ptr_array_add(words, mb_argv[0]);
    g_ptr_array_add(words, "tune");
    g_ptr_array_add(words, (char *)path);
    if (arguments->device) {
        g_ptr_array_add(words, "--device");
        g_ptr_array_add(words, arguments->device);
    }
    for (char **set = arguments->sets; set && *set; set++) {
        g_ptr_array_add(words, "--set");
        g_ptr_array_add(words, *set);
    }
    g_ptr_array_add(words, NULL);
    return mb_command_line((char *const *)words->pdata);
}

static json_t *stored_knobs(const mb_worker_setup *workers, const mb_tuner_job *job,
                            const char *command)
{
    g_auto(mb_stored_choice) stored = mb_stored_variant(workers, job);
    for (guint i = 0; i < stored.failures->len; i++)
        fprintf(stderr, "%s\n", (const char *)stored.failures->pdata[i]);
    if (stored.origin)
        fprintf(stderr,
                "Borrowing %s: it is verified here on %s. To tune for this problem, run %s\n",
                stored.origin, job->device->label, command);
    else if (stored.knobs)
        fprintf(stderr, "Using the stored variant, tuned on %s, for %s\n", stored.date,
                job->device->label);
    return json_deep_copy(stored.knobs);
}

static json_t *tuned_knobs(mb_tuner *tuner, const mb_tuner_job *job, brief_tuning *brief,
                           mb_error *error)
{
    fprintf(stderr,
            "No variant is stored that serves this device and problem: tuning for about %d s\n",
            MB_BRIEF_BUDGET);
    G_GNUC_UNUSED g_autoptr(mb_stopwatch) stopwatch = brief->stopwatch = mb_stopwatch_start();
    brief->began = mb_now();
    mb_ticker *ticker = mb_ticker_start(stop_if_due, brief);
    bool ok = mb_tuner_run(tuner, error);
    mb_ticker_stop(ticker);
    mb_display_clear(&brief->display);
    const json_t *winner = mb_job_verdict_candidate(job, "winner");
    if (ok && !winner)
        mb_fail(error,
                "no verified variant for %s on %s: %s" MB_REMEDY "'muca-bench verify' tells more",
                job->label, job->device->label, mb_job_failure_reason(job));
    if (!ok || !winner)
        return NULL;
    fprintf(stderr, "Using the winner, at %.3g ns/%s%s, on %s\n", mb_real(winner, "ns"),
            job->workload->unit, mb_is(winner, "clock", "host") ? " by the wall clock" : "",
            job->device->label);
    return json_deep_copy(mb_knobs_of(winner));
}

static json_t *starting_knobs(const mb_variant_request *request, const mb_worker_setup *workers,
                              const mb_tuner_job *job, mb_error *error)
{
    json_t *knobs = mb_starting_variant(workers, job, error);
    if (knobs)
        fprintf(stderr,
                "Starting with a variant that is verified on %s, but not tuned. To tune for this "
                "problem, run %s\n",
                job->device->label, request->tuning_command);
    return knobs;
}

/* What is stored, and then a tuning, may each take half of the time that is left. */
static json_t *choose(const mb_variant_request *request, mb_tuning *tuning, mb_tuner *tuner,
                      bool *untuned, mb_error *error)
{
    const mb_tuner_job *job = mb_tuner_jobs(tuner)->pdata[0];
    const mb_worker_setup workers = tuning->worker;
    if (mb_space_size(job->space) == 1) {
        json_auto_t *only = mb_space_knobs(job->space, 0);
        return mb_verify_variant(&workers, job, only, error) ? json_incref(only) : NULL;
    }
    tuning->worker = mb_half_time(&workers);
    json_t *knobs = stored_knobs(&tuning->worker, job, request->tuning_command);
    if (knobs)
        return knobs;
    if (!request->defer_tuning && mb_has_time_to_tune(&workers, MB_BRIEF_BUDGET)) {
        brief_tuning *brief = tuning->context;
        tuning->worker = mb_half_time(&workers);
        tuning->worker.stop = &brief->stop;
        mb_error failure = {0};
        knobs = tuned_knobs(tuner, job, brief, &failure);
        if (knobs)
            return knobs;
        if (!mb_workers_stopped(&tuning->worker)) {
            *error = failure;
            return NULL;
        }
    }
    *untuned = true;
    return starting_knobs(request, &workers, job, error);
}

json_t *mb_choose_variant(const mb_variant_request *request, bool *untuned, mb_error *error)
{
    json_auto_t *problems = json_pack("[o]", json_deep_copy(request->problem));
    brief_tuning brief = {.signalled = request->stop};
    mb_worker_setup workers = mb_own_workers(request->values);
    workers.until = request->until;
    mb_tuning tuning = {.workload = request->workload,
                        .problems = problems,
                        .space = request->space,
                        .devices = &request->device,
                        .device_count = 1,
                        .budget = MB_BRIEF_BUDGET,
                        .strategy = MB_SEARCH_LEARNING,
                        .worker = workers,
                        .record = take_record,
                        .progress = take_progress,
                        .context = &brief};
    g_autoptr(mb_tuner) tuner = mb_tuner_new(&tuning, error);
    json_t *knobs = tuner ? choose(request, &tuning, tuner, untuned, error) : NULL;
    if (tuner && !knobs && mb_workers_stopped(&workers))
        mb_walltime_too_short(json_object_get(request->values, "simulation"),
                              "compiling and verifying a variant", error);
    return knobs;
}
