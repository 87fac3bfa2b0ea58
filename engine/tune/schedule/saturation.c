/* Finds how many walkers it takes to keep a device busy. */
#include "engine/base/clock.h"
#include "engine/tune/schedule/race.h"

#include <math.h>

static const double WORTH_DOUBLING = 0.93; /* the time at twice the count, at most */
static const double SATURATED = 1.1;       /* the time at a saturating count, at most */
static const double CURVE_END = 3;         /* the curve ends where the time is this much longer */

/* The time of a screening at another walker count, divided by its control launch: the same variant
 * just then, at the count for ranking. */
static double relative_to_control(const json_t *point)
{
    double control = mb_real(json_object_get(point, "gauge"), "ns");
    return control > 0 ? mb_real(point, "ns") / control : NAN;
}

/* A quick look first, since on most devices the first count is enough. */
static bool doubling_pays(mb_device_tuner *device_tuner, mb_tuner_job *job, const json_t *best)
{
    const json_t *screening = mb_screen_variant(device_tuner, job, mb_knobs_of(best),
                                                2 * job->walkers, "saturation", 0, 0);
    if (!mb_succeeded(screening) || relative_to_control(screening) > WORTH_DOUBLING)
        return false;
    g_autoptr(mb_job_race) pair = mb_job_race_new(job);
    const mb_raced_variant *single = mb_job_race_enter(pair, job, best);
    const mb_raced_variant *doubled = mb_job_race_enter(pair, job, screening);
    mb_hold_race(device_tuner, &pair, 1, "saturation", 0, 0);
    return single && doubled && doubled->record && mb_beats(doubled->series, single->series) &&
           mb_real(doubled->record, "relative") <= WORTH_DOUBLING;
}

void mb_settle_walker_count(mb_device_tuner *device_tuner, mb_tuner_job *job)
{
    if (job->counted)
        return;
    mb_switch_job(device_tuner, job);
    const json_t *best = mb_job_best(job, MB_STARTING_VARIANTS);
    while (best && 2 * job->walkers <= job->most_walkers &&
           doubling_pays(device_tuner, job, best)) {
        job->walkers *= 2;
        best = mb_screen_variant(device_tuner, job, mb_knobs_of(best), job->walkers, "start", 0, 0);
        if (!mb_succeeded(best)) {
            job->walkers /= 2;
            break;
        }
    }
    if (mb_must_stop(device_tuner))
        return;
    job->counted = true;
    mb_emit_record(device_tuner->tuner, job,
                   json_pack("{ss sI sI}", "type", "count", "job", (json_int_t)job->id, "walkers",
                             (json_int_t)job->walkers));
}

json_t *mb_walker_curve(mb_device_tuner *device_tuner, mb_tuner_job *job, const json_t *knobs,
                        double seconds)
{
    double until = mb_now() + seconds;
    mb_plan plan;
    mb_job_plan(job, knobs, job->walkers, &plan, NULL);
    json_t *curve = json_array();
    for (uint64_t walkers = job->walkers / 2; walkers >= MAX(plan.width / 2, 1); walkers /= 2) {
        const json_t *point = mb_job_screening(job, knobs, walkers);
        if (!point && mb_now() < until)
            point = mb_screen_variant(device_tuner, job, knobs, walkers, "saturation", 0, 0);
        if (!mb_succeeded(point))
            break;
        json_array_append(curve, (json_t *)point);
        if (relative_to_control(point) > CURVE_END)
            break;
    }
    return curve;
}

uint64_t mb_saturation(mb_device_tuner *device_tuner, mb_tuner_job *job, const json_t *winner,
                       double seconds)
{
    const json_t *knobs = mb_knobs_of(winner);
    json_auto_t *curve = mb_walker_curve(device_tuner, job, knobs, seconds);
    uint64_t saturation = job->walkers;
    size_t i = 0;
    const json_t *point = NULL;
    json_array_foreach (curve, i, point) {
        const json_t *raced = mb_job_result(job, knobs, mb_walkers_of(point), "walkers");
        bool same_race =
            json_equal(json_object_get(raced, "anchor"), json_object_get(winner, "anchor"));
        double ratio =
            same_race ? mb_real(raced, "ns") / mb_real(winner, "ns") : relative_to_control(point);
        if (ratio <= SATURATED)
            saturation = mb_walkers_of(point);
    }
    return saturation;
}
