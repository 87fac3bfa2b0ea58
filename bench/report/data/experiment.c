#include "bench/report/data/experiment.h"

#include "engine/tune/job/job.h"

#include <string.h>

static bool takes_part(const mb_recorded_job *job, const json_t *candidate)
{
    return job->format_1 ? mb_candidate_ok(candidate) : mb_recorded_job_publishes(job, candidate);
}

/* The number of these knobs that the candidate has another value of, counted up to 2. */
static int differences(const json_t *candidate, const json_t *knobs)
{
    int count = 0;
    const char *knob = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)knobs, knob, value)
        if (!json_equal(value, mb_candidate_knob(candidate, knob)) && ++count == 2)
            break;
    return count;
}

/* It takes `fixed`. */
static mb_timing_experiment *begin(const mb_recorded_job *job, json_t *fixed)
{
    mb_timing_experiment *experiment = g_new(mb_timing_experiment, 1);
    *experiment = (mb_timing_experiment){job, g_ptr_array_new(), job->anchor, fixed};
    return experiment;
}

static mb_timing_experiment *finish(mb_timing_experiment *experiment)
{
    if (experiment->points->len >= 2)
        return experiment;
    mb_timing_experiment_free(experiment);
    return NULL;
}

void mb_timing_experiment_free(mb_timing_experiment *experiment)
{
    if (!experiment)
        return;
    g_ptr_array_unref(experiment->points);
    json_decref(experiment->fixed);
    g_free(experiment);
}

mb_timing_experiment *mb_experiment_knobs(const mb_recorded_job *job)
{
    if (!job->anchor)
        return NULL;
    mb_timing_experiment *experiment = begin(job, json_copy(mb_knobs_of(job->anchor)));
    g_ptr_array_add(experiment->points, (json_t *)job->anchor);
    for (size_t i = 0; i < job->variants->len; i++) {
        json_t *candidate = job->variants->pdata[i];
        if (differences(candidate, experiment->fixed) == 1 && takes_part(job, candidate))
            g_ptr_array_add(experiment->points, candidate);
    }
    return finish(experiment);
}

static json_t *knobs_besides(const json_t *candidate, const char *const *knobs)
{
    json_t *rest = json_copy(mb_knobs_of(candidate));
    for (; *knobs; knobs++)
        json_object_del(rest, *knobs);
    return rest;
}

/* The variants that have these values. It takes `fixed`. */
static mb_timing_experiment *with_fixed_knobs(const mb_recorded_job *job, json_t *fixed)
{
    mb_timing_experiment *experiment = begin(job, fixed);
    const json_t *fastest = NULL;
    for (size_t i = 0; i < job->variants->len; i++) {
        json_t *candidate = job->variants->pdata[i];
        if (differences(candidate, fixed) || !takes_part(job, candidate))
            continue;
        g_ptr_array_add(experiment->points, candidate);
        if (!fastest || mb_real(candidate, "ns") < mb_real(fastest, "ns"))
            fastest = candidate;
    }
    if (!g_ptr_array_find(experiment->points, job->anchor, NULL))
        experiment->reference = fastest;
    return experiment;
}

/* Format 1 ran a phase around its best variant so far, and changed further knobs where a point
 * could not run. This takes the largest set that is alike: the winner's, or one of the phase's. */
static mb_timing_experiment *largest_set(const mb_recorded_job *job, const char *phase,
                                         const char *const *knobs)
{
    mb_timing_experiment *largest = with_fixed_knobs(job, knobs_besides(job->anchor, knobs));
    for (size_t i = 0; i < job->candidates->len; i++) {
        const json_t *candidate = job->candidates->pdata[i];
        if (!mb_is(candidate, "phase", phase) || !differences(candidate, largest->fixed))
            continue;
        /* A curve of the plain layout would be taken for one of the winners' beside it. */
        if (strcmp(phase, "sweep") == 0 && mb_is(candidate, "variant", "baseline"))
            continue;
        mb_timing_experiment *other = with_fixed_knobs(job, knobs_besides(candidate, knobs));
        bool larger = other->points->len > largest->points->len;
        mb_timing_experiment_free(larger ? largest : other);
        largest = larger ? other : largest;
    }
    return largest;
}

mb_timing_experiment *mb_experiment_sweep(const mb_recorded_job *job, const char *const *knobs)
{
    if (!job->anchor)
        return NULL;
    return finish(job->format_1 ? largest_set(job, "sweep", knobs)
                                : with_fixed_knobs(job, knobs_besides(job->anchor, knobs)));
}

mb_timing_experiment *mb_experiment_pairs(const mb_recorded_job *job, const char *const *knobs)
{
    json_t *fixed = json_object_get(job->verdict, "pairs");
    if (!job->anchor || !(job->format_1 || json_is_object(fixed)))
        return NULL;
    return finish(job->format_1 ? largest_set(job, "pairs", knobs)
                                : with_fixed_knobs(job, json_copy(fixed)));
}

static int fewest_walkers_first(const void *left, const void *right)
{
    int64_t a = mb_int(*(json_t *const *)left, "walkers");
    int64_t b = mb_int(*(json_t *const *)right, "walkers");
    return (a > b) - (a < b);
}

static bool has_count(const GPtrArray *points, int64_t walkers)
{
    for (size_t i = 0; i < points->len; i++)
        if (mb_int(points->pdata[i], "walkers") == walkers)
            return true;
    return false;
}

mb_timing_experiment *mb_experiment_walkers(const mb_recorded_job *job)
{
    if (!job->anchor)
        return NULL;
    mb_timing_experiment *experiment = begin(job, json_copy(mb_knobs_of(job->anchor)));
    g_ptr_array_add(experiment->points, (json_t *)job->anchor);
    for (size_t i = 0; i < job->candidates->len; i++) {
        json_t *candidate = job->candidates->pdata[i];
        if (mb_is(candidate, "phase", "walkers") && takes_part(job, candidate) &&
            !differences(candidate, experiment->fixed) &&
            !has_count(experiment->points, mb_int(candidate, "walkers")))
            g_ptr_array_add(experiment->points, candidate);
    }
    g_ptr_array_sort(experiment->points, fewest_walkers_first);
    return finish(experiment);
}

mb_estimate mb_experiment_ratio(const mb_timing_experiment *experiment, const json_t *point)
{
    const mb_estimate ns = mb_candidate_paired_time(point);
    const double unit = mb_real(experiment->reference, "ns");
    return (mb_estimate){ns.value / unit, ns.low / unit, ns.high / unit};
}

json_t *mb_changed_knobs(const json_t *candidate, const json_t *other)
{
    return mb_changed_members(mb_knobs_of(candidate), mb_knobs_of(other));
}

/* A method's knobs narrow the config's, and those the workload's. */
static bool has_choice(const mb_recorded_job *job, const char *knob)
{
    const json_t *const holders[] = {json_object_get(job->record, "method"),
                                     json_object_get(job->origin->header, "config"),
                                     mb_recorded_job_space(job)};
    for (size_t i = 0; i < G_N_ELEMENTS(holders); i++) {
        const json_t *values = json_object_get(mb_knobs_of(holders[i]), knob);
        if (values)
            return json_array_size(values) > 1;
    }
    return false;
}

GPtrArray *mb_unmeasured_knobs(const mb_recorded_job *job, const mb_timing_experiment *experiment)
{
    GPtrArray *knobs = g_ptr_array_new();
    const char *knob = NULL;
    json_t *value = NULL;
    json_object_foreach (mb_knobs_of(job->anchor), knob, value) {
        bool changed = false;
        for (size_t i = 0; experiment && i < experiment->points->len && !changed; i++)
            changed = !json_equal(value, mb_candidate_knob(experiment->points->pdata[i], knob));
        if (!changed && has_choice(job, knob))
            g_ptr_array_add(knobs, (char *)knob);
    }
    return knobs;
}
