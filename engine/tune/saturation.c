/* How many walkers it takes to keep a device busy. */
#include "engine/base/clock.h"
#include "engine/tune/session.h"

static const double WORTH_DOUBLING = 0.93; /* the time at twice the count, at most */
static const double SATURATED = 1.1;       /* the time at a saturating count, at most */
static const double STARVED = 3;           /* the curve ends where the time is this much longer */
static const double CURVE_SECONDS = 6;     /* that a curve may take even on the least budget */

/* Noise only ever adds time. */
static double fastest_sample(const json_t *record)
{
    double fastest = mb_real(record, "ns");
    size_t i = 0;
    const json_t *sample = NULL;
    json_array_foreach (json_object_get(record, "samples"), i, sample)
        fastest = MIN(fastest, json_number_value(sample));
    return fastest;
}

/* A quick look first, since on most devices the first count is enough. */
static bool doubling_pays(mb_session *session, mb_tuner_job *job, const json_t *best)
{
    const json_t *knobs = mb_knobs_of(best);
    const json_t *glance = mb_trial(session, job, knobs, 2 * job->walkers, "saturation", 0, 0);
    if (!mb_succeeded(glance) || fastest_sample(glance) > WORTH_DOUBLING * fastest_sample(best))
        return false;
    mb_entrant pair[] = {{.job = job, .knobs = knobs, .walkers = job->walkers},
                         {.job = job, .knobs = knobs, .walkers = 2 * job->walkers}};
    return mb_trial_race(session, pair, 2, "saturation", 0) &&
           mb_beats(&pair[1].series, &pair[0].series) &&
           mb_real(pair[1].record, "ns") <= WORTH_DOUBLING * mb_real(pair[0].record, "ns");
}

void mb_settle_count(mb_session *session, mb_tuner_job *job)
{
    if (job->counted)
        return;
    mb_turn_to(session, job);
    const json_t *best = mb_job_best(job, MB_STARTERS);
    while (best && 2 * job->walkers <= job->most_walkers && doubling_pays(session, job, best)) {
        job->walkers *= 2;
        best = mb_trial(session, job, mb_knobs_of(best), job->walkers, "start", 0, 0);
        if (!mb_succeeded(best)) {
            job->walkers /= 2;
            break;
        }
    }
    if (mb_halted(session))
        return;
    job->counted = true;
    mb_emit(session->tuner, job,
            json_pack("{ss sI sI}", "type", "count", "job", (json_int_t)job->id, "walkers",
                      (json_int_t)job->walkers));
}

uint64_t mb_walker_curve(mb_session *session, mb_tuner_job *job, const json_t *winner)
{
    const json_t *knobs = mb_knobs_of(winner);
    double ns = mb_real(winner, "ci_high");
    double until = mb_now() + MAX(session->finals_seconds, CURVE_SECONDS);
    mb_plan plan;
    mb_job_plan(job, knobs, job->walkers, &plan, NULL);
    uint64_t fewest = MAX(plan.width / 2, 1);
    uint64_t saturation = job->walkers;
    for (uint64_t walkers = job->walkers; walkers >= fewest && mb_now() < until; walkers /= 2) {
        const json_t *point = mb_job_result(job, knobs, walkers, "walkers");
        if (!point)
            point = mb_trial(session, job, knobs, walkers, "walkers", 0, 0);
        if (!mb_succeeded(point))
            break;
        if (fastest_sample(point) <= SATURATED * ns)
            saturation = walkers;
        if (fastest_sample(point) > STARVED * ns)
            break;
    }
    return saturation;
}
