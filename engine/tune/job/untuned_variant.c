#include "engine/tune/job/untuned_variant.h"

#include "engine/base/clock.h"
#include "engine/tune/job/stored_variant.h"
#include "engine/tune/job/variant_lists.h"
#include "engine/tune/job/verify_variants.h"

#include <math.h>

/* With less time than this, the plain layout is verified before a faster variant is tried. */
static const double SHORT_SECONDS = 30;
static const double BUDGETS_TO_TUNE = 5;

static double seconds_left(const mb_worker_setup *setup)
{
    return setup->until ? setup->until - mb_now() : INFINITY;
}

mb_worker_setup mb_half_time(const mb_worker_setup *setup)
{
    mb_worker_setup halved = *setup;
    if (setup->until)
        halved.until -= fmax(seconds_left(setup), 0) / 2;
    return halved;
}

bool mb_has_time_to_tune(const mb_worker_setup *setup, double budget)
{
    return seconds_left(setup) >= BUDGETS_TO_TUNE * budget;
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

json_t *mb_starting_variant(const mb_worker_setup *setup, const mb_tuner_job *job, mb_error *error)
{
    json_auto_t *baseline = mb_job_baseline(job, NULL);
    json_auto_t *plain =
        mb_variant_runnable(job, baseline ? baseline : json_array_get(job->starts, 0));
    if (!plain) {
        mb_fail(error, "%s accepts no variant for %s" MB_REMEDY "'muca-bench verify' tells why",
                job->device->label, job->label);
        return NULL;
    }
    const bool plain_first = seconds_left(setup) < SHORT_SECONDS;
    const double began = mb_now();
    mb_error failure = {0};
    bool plain_passes = plain_first && mb_verify_variant(setup, job, plain, &failure);
    const mb_worker_setup brief = mb_half_time(setup);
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
