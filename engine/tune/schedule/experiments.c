/* The controlled experiments that the figures show. Each is built around a job's anchor, and its
 * variants are screened here and timed in the finals. They are taken most useful first, for as long
 * as there is time for both. A variant that is chosen for the finals in this way is called covered.
 */
#include "engine/base/clock.h"
#include "engine/tune/job/variant_lists.h"
#include "engine/tune/schedule/race.h"

enum { CURVE_POINTS = 5 }; /* to plan with */

static const double RUN_OFF_SHARE = 0.15; /* of the experiments' time, at most */

typedef enum { ONE_VALUE_EACH, EVERY_VALUE, SWEEP, PAIRS, WALKERS } experiment;

/* The main problem of a method is the last that it lists, which as a rule is the largest. */
static const struct {
    experiment what;
    bool main_only;
} ORDER[] = {
    {ONE_VALUE_EACH, true}, {PAIRS, true},        {SWEEP, true},           {WALKERS, true},
    {EVERY_VALUE, true},    {SWEEP, false},       {ONE_VALUE_EACH, false}, {WALKERS, false},
    {PAIRS, false},         {EVERY_VALUE, false},
};

static bool is_main(const GPtrArray *jobs, guint index)
{
    const mb_tuner_job *job = jobs->pdata[index];
    for (guint i = index + 1; i < jobs->len; i++) {
        const mb_tuner_job *later = jobs->pdata[i];
        if (later->method == job->method && mb_job_anchor(later))
            return false;
    }
    return true;
}

/* What a variant adds to the finals. If it has been screened, one of its launches may be known to
 * take longer than loading, warming up and timing the leader. */
static double added_final_seconds(const mb_tuner_job *job, const json_t *screening)
{
    double visit = MAX(job->visit_seconds, mb_real(screening, "launch_s"));
    return (MB_ROUNDS + job->extra_rounds) * (visit + job->visit_seconds / MB_BLOCK_RIVALS);
}

double mb_added_seconds(const mb_device_tuner *device_tuner, const mb_tuner_job *job)
{
    double seconds = MB_FINAL_PART * device_tuner->finals_seconds * job->extra_rounds / MB_ROUNDS;
    for (size_t i = 0; i < json_array_size(job->covered); i++)
        seconds += added_final_seconds(job, json_array_get(job->covered, i));
    return seconds;
}

/* The time left for screening, after the finals of all covered variants are allowed for. */
static double free_seconds(const mb_device_tuner *device_tuner)
{
    double seconds = device_tuner->search_end - mb_now();
    for (guint i = 0; i < device_tuner->jobs->len; i++)
        seconds -= mb_added_seconds(device_tuner, device_tuner->jobs->pdata[i]);
    return seconds;
}

static bool is_covered(const mb_tuner_job *job, const json_t *screening)
{
    for (size_t i = 0; i < json_array_size(job->covered); i++)
        if (json_array_get(job->covered, i) == screening)
            return true;
    return false;
}

/* Builds may have taken longer than was allowed for. A variant that takes the usual time is covered
 * even so, as its build would otherwise be wasted. */
static void cover(const mb_device_tuner *device_tuner, mb_tuner_job *job, const json_t *screening)
{
    double affordable = MAX(free_seconds(device_tuner), 2 * added_final_seconds(job, NULL));
    if (mb_succeeded(screening) && !is_covered(job, screening) &&
        added_final_seconds(job, screening) <= affordable)
        json_array_append(job->covered, (json_t *)screening);
}

static double seconds_for(const mb_device_tuner *device_tuner, const mb_tuner_job *job,
                          const json_t *knobs)
{
    const json_t *screening = mb_job_screening(job, knobs, job->walkers);
    mb_plan plan;
    if (screening)
        return mb_succeeded(screening) && !is_covered(job, screening)
                   ? added_final_seconds(job, screening)
                   : 0;
    return mb_job_plan(job, knobs, job->walkers, &plan, NULL)
               ? mb_screening_seconds(device_tuner) + added_final_seconds(job, NULL)
               : 0;
}

static double seconds_for_all(const mb_device_tuner *device_tuner, const mb_tuner_job *job,
                              const json_t *list)
{
    double seconds = 0;
    for (size_t i = 0; i < json_array_size(list); i++)
        seconds += seconds_for(device_tuner, job, json_array_get(list, i));
    return seconds;
}

/* Cover as many of the listed variants as there is time for. Takes the reference of the list. */
static void cover_listed(mb_device_tuner *device_tuner, mb_tuner_job *job, const char *phase,
                         json_t *list)
{
    json_auto_t *chosen = json_array();
    double left = free_seconds(device_tuner);
    size_t i = 0;
    json_t *knobs = NULL;
    json_array_foreach (list, i, knobs) {
        double seconds = seconds_for(device_tuner, job, knobs);
        if (seconds <= left) {
            left -= seconds;
            json_array_append(chosen, knobs);
        }
    }
    json_decref(list);
    mb_try_listed(device_tuner, job, phase, mb_now() + free_seconds(device_tuner),
                  json_copy(chosen));
    json_array_foreach (chosen, i, knobs)
        cover(device_tuner, job, mb_job_screening(job, knobs, job->walkers));
}

/* Half a table of pairs would show little. */
static void cover_pairs(mb_device_tuner *device_tuner, mb_tuner_job *job, const json_t *anchor)
{
    if (job->pairs || free_seconds(device_tuner) <= 0)
        return;
    json_auto_t *fixed = mb_variants_pairs_base(job, anchor);
    json_auto_t *list = mb_variants_pairs(job, fixed);
    if (!fixed || seconds_for_all(device_tuner, job, list) > free_seconds(device_tuner))
        return;
    job->pairs = json_incref(fixed);
    cover_listed(device_tuner, job, "pairs", json_incref(list));
}

static void cover_walkers(mb_device_tuner *device_tuner, mb_tuner_job *job, const json_t *anchor)
{
    if (!job->automatic ||
        free_seconds(device_tuner) < CURVE_POINTS * added_final_seconds(job, NULL))
        return;
    json_auto_t *curve = mb_walker_curve(device_tuner, job, anchor, free_seconds(device_tuner) / 2);
    for (size_t i = 0; i < json_array_size(curve); i++)
        cover(device_tuner, job, json_array_get(curve, i));
}

static void run_experiment(mb_device_tuner *device_tuner, mb_tuner_job *job, experiment what)
{
    const json_t *anchor = mb_knobs_of(mb_job_anchor(job));
    if (what == WALKERS)
        cover_walkers(device_tuner, job, anchor);
    else if (what == PAIRS)
        cover_pairs(device_tuner, job, anchor);
    else if (what == SWEEP)
        cover_listed(device_tuner, job, "sweep", mb_variants_sweep(job, anchor));
    else
        cover_listed(device_tuner, job, "knobs",
                     mb_variants_around(job, anchor, what == EVERY_VALUE));
}

void mb_drop_coverage(mb_tuner_job *job)
{
    json_array_clear(job->covered);
    g_clear_pointer(&job->pairs, json_decref);
}

/* False if an anchor has moved. What was screened for the old one is then no use. */
static bool run_experiments(mb_device_tuner *device_tuner, const GPtrArray *jobs)
{
    for (size_t step = 0; step < G_N_ELEMENTS(ORDER); step++)
        for (guint i = jobs->len; i-- > 0 && !mb_must_stop(device_tuner);) {
            mb_tuner_job *job = jobs->pdata[i];
            const json_t *anchor = mb_job_anchor(job);
            if (!anchor || (ORDER[step].main_only && !is_main(jobs, i)))
                continue;
            mb_switch_job(device_tuner, job);
            size_t known = json_array_size(job->results);
            run_experiment(device_tuner, job, ORDER[step].what);
            if (mb_job_anchor(job) != anchor ||
                (json_array_size(job->results) > known && mb_challenge_anchor(device_tuner, job)))
                return false;
        }
    return true;
}

static void warn_if_no_experiments(mb_device_tuner *device_tuner, const GPtrArray *jobs)
{
    bool wanted = false;
    for (guint i = 0; i < jobs->len; i++) {
        const mb_tuner_job *job = jobs->pdata[i];
        const json_t *anchor = mb_job_anchor(job);
        json_auto_t *around = anchor ? mb_variants_around(job, mb_knobs_of(anchor), false) : NULL;
        if (json_array_size(job->covered) > 0)
            return;
        wanted |= seconds_for_all(device_tuner, job, around) > 0;
    }
    if (wanted && !mb_must_stop(device_tuner))
        mb_warn(device_tuner, NULL, "budget",
                "the budget left %s no time to measure what each knob does. Raise `budget`, or "
                "set `coverage: false`",
                device_tuner->device->label);
}

void mb_screen_experiments(mb_device_tuner *device_tuner, const GPtrArray *jobs)
{
    if (!device_tuner->tuning->coverage)
        return;
    /* Most experiments are the main problem's, so its anchor is worth making sure of. */
    for (guint i = 0; i < jobs->len; i++)
        if (is_main(jobs, i))
            mb_hold_run_off(device_tuner, jobs->pdata[i],
                            RUN_OFF_SHARE * free_seconds(device_tuner));
    while (!run_experiments(device_tuner, jobs))
        for (guint i = 0; i < jobs->len; i++)
            mb_drop_coverage(jobs->pdata[i]);
    warn_if_no_experiments(device_tuner, jobs);
}

double mb_coverage_seconds(const mb_device_tuner *device_tuner, const mb_tuner_job *job)
{
    const json_t *best = mb_knobs_of(mb_job_best(job, MB_CONTENDERS));
    if (!best || job->floor_of || !device_tuner->tuning->coverage)
        return 0;
    json_auto_t *around = mb_variants_around(job, best, true);
    json_auto_t *fixed = mb_variants_pairs_base(job, best);
    json_auto_t *pairs = mb_variants_pairs(job, fixed);
    return seconds_for_all(device_tuner, job, around) + seconds_for_all(device_tuner, job, pairs) +
           (job->automatic ? CURVE_POINTS * added_final_seconds(job, NULL) : 0);
}
