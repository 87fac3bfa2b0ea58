#include "engine/tune/job/job.h"

#include "engine/device/source_hash.h"
#include "engine/tune/job/initial_walker_count.h"
#include "engine/tune/job/variant_lists.h"
#include "engine/tune/records/winner_store.h"
#include "engine/verify/status.h"

#include <inttypes.h>

static const double VISIT_SECONDS = 0.1; /* until one has been timed */

static void choose_starts(mb_tuner_job *job)
{
    const json_t *starts = json_object_get(job->description, "start");
    const json_t *listed = json_object_get(starts, mb_device_type_name(job->device->type));
    if (!listed && job->device->type == MB_OTHER_DEVICE)
        listed = json_object_get(starts, "gpu");
    size_t i = 0;
    const json_t *partial = NULL;
    json_array_foreach (listed, i, partial)
        mb_variants_add(job->starts, mb_variant_within(job, partial));
    job->guided = json_array_size(job->starts) > 0;
    if (!job->guided)
        json_array_append_new(job->starts, mb_space_knobs(job->space, 0));
}

/* For each start that the device declines, the nearest variant that it accepts. */
static void add_substitute_starts(mb_tuner_job *job)
{
    for (size_t i = 0, count = json_array_size(job->starts); i < count; i++) {
        const json_t *start = json_array_get(job->starts, i);
        mb_plan plan;
        if (!mb_job_plan(job, start, job->walkers, &plan, NULL))
            mb_variants_add(job->starts, mb_variant_runnable(job, start));
    }
}

/* Takes a job that has only what it shares with others of its workload and description. */
static mb_tuner_job *plan_job(mb_tuner_job *begun, const json_t *problem, const mb_device *device,
                              mb_error *error)
{
    g_autoptr(mb_tuner_job) job = begun;
    job->device = device;
    job->problem = json_deep_copy(problem);
    job->starts = json_array();
    job->results = json_array();
    job->least_times = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    job->finalists = json_array();
    job->covered = json_array();
    job->visit_seconds = VISIT_SECONDS;
    json_auto_t *facts =
        mb_json_with(problem, "device", json_string(mb_device_type_name(device->type)));
    job->space = mb_space_cached(job->spaces, job->description, facts, error);
    if (!job->space)
        return NULL;
    choose_starts(job);
    job->walkers = (uint64_t)mb_int(problem, "walkers");
    job->automatic = job->walkers == 0;
    job->counted = !job->automatic;
    if (job->automatic)
        mb_initial_walker_count(job);
    add_substitute_starts(job);
    return g_steal_pointer(&job);
}

mb_tuner_job *mb_job_new(const mb_workload *workload, const json_t *problem,
                         const json_t *description, const mb_device *device, mb_error *error)
{
    g_autofree char *source = mb_workload_source(workload, error);
    if (!source)
        return NULL;
    mb_tuner_job *job = g_new(mb_tuner_job, 1);
    *job = (mb_tuner_job){.workload = workload,
                          .description = json_deep_copy(description),
                          .spaces = mb_space_cache_new(),
                          .source_hash = mb_source_hash(source)};
    return plan_job(job, problem, device, error);
}

mb_tuner_job *mb_job_like(const mb_tuner_job *like, const json_t *problem, const mb_device *device,
                          mb_error *error)
{
    mb_tuner_job *job = g_new(mb_tuner_job, 1);
    *job = (mb_tuner_job){.workload = like->workload,
                          .description = json_incref(like->description),
                          .spaces = g_hash_table_ref(like->spaces),
                          .source_hash = g_strdup(like->source_hash)};
    return plan_job(job, problem, device, error);
}

void mb_job_free(mb_tuner_job *job)
{
    if (!job)
        return;
    json_decref(job->problem);
    json_decref(job->description);
    mb_space_free(job->space);
    g_hash_table_unref(job->spaces);
    g_free(job->label);
    g_free(job->source_hash);
    json_decref(job->starts);
    json_decref(job->stored);
    json_decref(job->results);
    g_hash_table_unref(job->least_times);
    json_decref(job->finalists);
    json_decref(job->covered);
    json_decref(job->pairs);
    json_decref(job->verdict);
    g_free(job);
}

json_t *mb_job_problem(const mb_tuner_job *job, uint64_t walkers)
{
    return mb_json_with(job->problem, "walkers", json_integer((json_int_t)walkers));
}

bool mb_job_plan(const mb_tuner_job *job, const json_t *knobs, uint64_t walkers, mb_plan *plan,
                 mb_error *reason)
{
    json_auto_t *problem = mb_job_problem(job, walkers);
    if (!mb_workload_plan(job->workload, problem, knobs, job->device, plan, reason))
        return false;
    if (job->automatic && walkers == job->walkers && plan->width > job->start_width &&
        plan->width * job->device->units > walkers &&
        (job->workload->kind != MB_LARGE_WALKERS ||
         plan->global / plan->local < job->device->units))
        return mb_fail(reason,
                       "too wide" MB_CAUSE "groups of %" PRIu64 " walkers leave some of the %u "
                       "compute units idle at %" PRIu64 " walkers" MB_REMEDY
                       "Set a larger `walkers` to try it",
                       plan->width, job->device->units, walkers);
    return true;
}

const char *mb_job_swept_knob(const mb_tuner_job *job)
{
    return json_string_value(json_object_get(job->description, "sweep"));
}

json_t *mb_job_baseline(const mb_tuner_job *job, const json_t *swept)
{
    const json_t *partial = json_object_get(job->description, "baseline");
    if (json_object_size(partial) == 0)
        return NULL;
    json_t *knobs = mb_space_complete(job->description, partial);
    if (swept && mb_job_swept_knob(job))
        json_object_set_new(knobs, mb_job_swept_knob(job), json_deep_copy(swept));
    return knobs;
}

bool mb_job_is_baseline(const mb_tuner_job *job, const json_t *knobs)
{
    const char *swept = mb_job_swept_knob(job);
    json_auto_t *baseline = mb_job_baseline(job, swept ? json_object_get(knobs, swept) : NULL);
    return json_equal(baseline, knobs);
}

char *mb_job_variant_name(const mb_tuner_job *job, const json_t *knobs)
{
    if (mb_job_is_baseline(job, knobs))
        return g_strdup("baseline");
    GString *name = g_string_new("");
    const char *knob = NULL;
    const json_t *value = NULL;
    json_object_foreach ((json_t *)knobs, knob, value) {
        g_autofree char *text = mb_json_text(value);
        g_string_append_printf(name, "%s%s", name->len ? "-" : "", text);
    }
    return g_string_free(name, FALSE);
}

bool mb_was_raced(const json_t *record)
{
    return json_object_get(record, "anchor") || mb_is(record, "phase", "final");
}

static const json_t *last_result(const mb_tuner_job *job, const json_t *knobs, uint64_t walkers,
                                 const char *phase, bool screened)
{
    for (size_t i = json_array_size(job->results); i-- > 0;) {
        const json_t *record = json_array_get(job->results, i);
        if (mb_walkers_of(record) == walkers && json_equal(mb_knobs_of(record), knobs) &&
            (!phase || mb_is(record, "phase", phase)) && !(screened && mb_was_raced(record)))
            return record;
    }
    return NULL;
}

const json_t *mb_job_result(const mb_tuner_job *job, const json_t *knobs, uint64_t walkers,
                            const char *phase)
{
    return last_result(job, knobs, walkers, phase, false);
}

bool mb_is_failed_candidate(const json_t *record)
{
    return mb_is(record, "type", "candidate") && !mb_succeeded(record) &&
           !mb_has_status(record, MB_STATUS_DECLINED);
}

const json_t *mb_job_screening(const mb_tuner_job *job, const json_t *knobs, uint64_t walkers)
{
    return last_result(job, knobs, walkers, NULL, true);
}

const json_t *mb_job_verdict_candidate(const mb_tuner_job *job, const char *member)
{
    const json_t *id = json_object_get(job->verdict, member);
    size_t i = 0;
    const json_t *record = NULL;
    json_array_foreach (job->results, i, record)
        if (json_equal(json_object_get(record, "id"), id))
            return record;
    return NULL;
}

/* Probes at other counts may fail for lack of memory, and the count may have grown since a start.
 */
static bool excludes_variant(const mb_tuner_job *job, const json_t *record)
{
    if (mb_succeeded(record))
        return false;
    return mb_walkers_of(record) == job->walkers || mb_has_status(record, MB_STATUS_WRONG) ||
           (mb_walkers_of(record) < job->walkers && mb_is(record, "phase", "start"));
}

bool mb_job_excludes(const mb_tuner_job *job, const json_t *knobs)
{
    size_t i = 0;
    const json_t *record = NULL;
    json_array_foreach (job->results, i, record)
        if (excludes_variant(job, record) && json_equal(mb_knobs_of(record), knobs))
            return true;
    return false;
}

const char *mb_job_failure_reason(const mb_tuner_job *job)
{
    const json_t *declined = NULL;
    size_t i = 0;
    const json_t *record = NULL;
    json_array_foreach (job->results, i, record) {
        if (mb_has_status(record, MB_STATUS_DECLINED))
            declined = declined ? declined : record;
        else if (!mb_succeeded(record))
            return mb_text(record, "reason");
    }
    return declined ? mb_text(declined, "reason") : "no variant could be tried";
}

const json_t *mb_job_anchor(const mb_tuner_job *job)
{
    size_t i = 0;
    const json_t *record = NULL;
    json_array_foreach (job->finalists, i, record)
        if (!mb_job_excludes(job, mb_knobs_of(record)))
            return record;
    return NULL;
}

json_t *mb_job_store_key(const mb_tuner_job *job)
{
    json_auto_t *problem = mb_job_problem(job, job->walkers);
    return mb_store_key(job->workload, problem, job->device, job->source_hash);
}
