#include "bench/session/variant_choice.h"

#include "engine/base/clock.h"
#include "engine/simulate/walltime.h"
#include "engine/tune/job/stored_variant.h"
#include "engine/tune/job/variant_lists.h"
#include "engine/tune/job/verify_variants.h"
#include "engine/tune/records/winner_store.h"

#include <math.h>

/* With less time than this, the plain layout is verified before a faster variant is tried. */
static const double SHORT_SECONDS = 30;

/* It tunes only if so many times the budget are left. */
static const double BUDGETS_TO_TUNE = 5;

static double seconds_left(const mb_worker_setup *setup)
{
    return setup->until ? setup->until - mb_now() : INFINITY;
}

/* The same workers, but they give up when half of their time has passed. */
static mb_worker_setup half_time(const mb_worker_setup *setup)
{
    mb_worker_setup halved = *setup;
    if (setup->until)
        halved.until -= fmax(seconds_left(setup), 0) / 2;
    return halved;
}

/* A start is meant for a full device, so it is narrowed like a winner with very many walkers. */
static json_t *fitted_start(const mb_tuner_job *job, json_t *start)
{
    json_auto_t *entry = json_pack("{sO si s{si}}", "knobs", start, "global", G_MAXINT, "problem",
                                   "walkers", G_MAXINT);
    return mb_fitted_winner(job, entry);
}

static json_t *first_passing_start(const mb_worker_setup *setup, const mb_tuner_job *job,
                                   json_t *plain)
{
    json_auto_t *tried = json_pack("[O]", plain);
    size_t i = 0;
    json_t *start = NULL;
    json_array_foreach (job->starts, i, start) {
        json_auto_t *knobs = mb_workers_stopped(setup) ? NULL : fitted_start(job, start);
        if (json_equal(knobs, plain))
            break;
        if (mb_variants_add(tried, json_incref(knobs)) &&
            mb_verify_variant(setup, job, knobs, NULL))
            return json_incref(knobs);
    }
    return NULL;
}

/* The first of the job's starts that passes within half of the time, or else the plain layout,
 * which compiles soonest. */
static json_t *starting_variant(const mb_worker_setup *setup, const mb_tuner_job *job,
                                mb_error *error)
{
    json_auto_t *baseline = mb_job_baseline(job, NULL);
    json_auto_t *plain =
        mb_variant_runnable(job, baseline ? baseline : json_array_get(job->starts, 0));
    if (!plain) {
        mb_fail(error, "%s accepts no variant for %s" MB_REMEDY "%s", job->device->label,
                job->label, mb_phrase->tells_more);
        return NULL;
    }
    const bool plain_first = seconds_left(setup) < SHORT_SECONDS;
    const double began = mb_now();
    mb_error failure = {0};
    bool plain_passes = plain_first && mb_verify_variant(setup, job, plain, &failure);
    const mb_worker_setup brief = half_time(setup);
    /* A start would take longer still, and within this process no build can be cut short. */
    if (plain_passes && (seconds_left(&brief) < mb_now() - began || setup->in_process))
        return json_incref(plain);
    json_t *start = first_passing_start(&brief, job, plain);
    if (start)
        return start;
    if (plain_passes || (!plain_first && mb_verify_variant(setup, job, plain, &failure)))
        return json_incref(plain);
    mb_error_copy(error, &failure);
    return NULL;
}

static json_t *tuned_variant(mb_tuning_session *session, const mb_tuner_job *job,
                             const char *reason, mb_error *error)
{
    const mb_notice_sink notices = session->listener->notices;
    mb_notify(notices, "%s: tuning for about %g s", reason, session->tuning.budget);
    bool ok = mb_tuning_run_awake(session, error);
    const json_t *winner = mb_job_verdict_candidate(job, "winner");
    if (ok && !winner)
        mb_fail(error, "no verified variant for %s on %s: %s" MB_REMEDY "%s", job->label,
                job->device->label, mb_job_failure_reason(job), mb_phrase->tells_more);
    if (!ok || !winner)
        return NULL;
    mb_notify(notices, "Using the winner, at %.3g ns/%s%s, on %s", mb_real(winner, "ns"),
              job->workload->unit, mb_is(winner, "clock", "host") ? " by the wall clock" : "",
              job->device->label);
    return json_deep_copy(winner);
}

static json_t *choice_of(const mb_tuner_job *job, json_t *knobs, bool untuned)
{
    g_autofree char *name = mb_job_variant_name(job, knobs);
    json_t *choice = json_pack("{sO ss sb}", "knobs", knobs, "variant", name, "untuned", untuned);
    json_auto_t *timed = untuned ? NULL : mb_stored_time(job, knobs);
    json_object_update_missing(choice, timed);
    return choice;
}

/* Whether a stored winner was tuned for this device and problem, so that none is borrowed. */
static bool has_own_winner(const mb_tuner_job *job)
{
    json_auto_t *key = mb_store_key(job->workload, job->problem, job->device, job->source_hash);
    json_auto_t *own = mb_store_find(key);
    return own != NULL;
}

/* What is stored, and then a tuning, may each take half of the time that is left. */
static json_t *choose(const mb_variant_request *request, mb_tuning_session *session,
                      const mb_worker_setup *workers, mb_error *error)
{
    const mb_listener *listener = session->listener;
    const mb_tuner_job *job = mb_tuner_jobs(session->tuner)->pdata[0];
    if (mb_space_size(job->space) == 1) {
        json_auto_t *only = mb_space_knobs(job->space, 0);
        return mb_verify_variant(workers, job, only, error) ? choice_of(job, only, false) : NULL;
    }
    mb_worker_setup *hurried = &session->tuning.worker;
    *hurried = half_time(workers);
    const bool own = has_own_winner(job);
    json_auto_t *stored = request->retune && !own
                              ? NULL
                              : mb_stored_variant(hurried, job, request->tuning_command,
                                                  listener->notices, listener->warnings);
    if (stored) {
        json_t *choice = choice_of(job, stored, false);
        json_object_set_new(choice, "borrowed", json_boolean(!own));
        return choice;
    }
    if (!request->defer_tuning &&
        seconds_left(workers) >= BUDGETS_TO_TUNE * session->tuning.budget) {
        *hurried = half_time(workers);
        json_t *winner = tuned_variant(
            session, job,
            request->retune ? "This run is long enough for a variant of its own"
                            : "No variant is stored that serves this device and problem",
            error);
        if (winner || !mb_workers_stopped(hurried))
            return winner;
    }
    json_auto_t *start = starting_variant(workers, job, error);
    if (!start)
        return NULL;
    mb_notify(listener->warnings,
              "Starting with a variant that is verified on %s, but not tuned. To tune for this "
              "problem, run %s",
              job->device->label, request->tuning_command);
    return choice_of(job, start, true);
}

json_t *mb_choose_variant(const mb_variant_request *request, mb_tuning search,
                          const mb_listener *listener, mb_error *error)
{
    json_auto_t *problems = json_pack("[o]", json_deep_copy(request->problem));
    search.worker.until = request->until;
    if (mb_is(request->values, "objective", "energy"))
        mb_notify(listener->warnings,
                  "'objective: energy' is only for tuning, and a simulation takes the fastest "
                  "variant. To run another, give its values under `knobs`");
    g_auto(mb_tuning_session) session = {.tuning = {.workload = request->workload,
                                                    .problems = problems,
                                                    .space = request->space,
                                                    .devices = &request->device,
                                                    .device_count = 1,
                                                    .budget = search.budget,
                                                    .evaluations = search.evaluations,
                                                    .strategy = search.strategy,
                                                    .seed = search.seed,
                                                    .skip_energy = true},
                                         .listener = listener};
    if (!mb_tuning_plan(&session, error))
        return NULL;
    json_t *choice = choose(request, &session, &search.worker, error);
    if (!choice && search.worker.stop && *search.worker.stop)
        mb_fail(error, "the listener stopped the choice of a variant");
    else if (!choice && mb_workers_stopped(&search.worker))
        mb_walltime_too_short(json_object_get(request->values, "simulation"),
                              "compiling and verifying a variant", error);
    return choice;
}
