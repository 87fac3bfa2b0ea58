/* Makes the journal's records that describe a run's plan, and resumes from a journal that has the
 * same plan. */
#include "engine/custom_kernel/custom.h"
#include "engine/device/names.h"
#include "engine/device/source_hash.h"
#include "engine/tune/job/variants.h"
#include "engine/tune/records/winner_store.h"
#include "engine/tune/schedule/device_tuner.h"

static json_t *source_record(const mb_tuner_job *job, mb_error *error)
{
    g_autofree char *text = mb_workload_source(job->workload, error);
    const mb_custom *custom = job->workload->custom;
    return text ? json_pack("{ss ss ss so sO so*}", "type", "source", "workload",
                            job->workload->name, "hash", job->source_hash, "text",
                            mb_json_string(text), "space", job->description, "custom",
                            custom ? mb_custom_summary(custom) : NULL)
                : NULL;
}

static json_t *device_record(const mb_tuning *tuning, size_t number)
{
    json_t *record = json_pack("{ss sI so}", "type", "device", "device", (json_int_t)number, "info",
                               mb_device_json(tuning->devices[number]));
    if (tuning->notice)
        json_object_set_new(record, "notice", mb_json_string(tuning->notice));
    return record;
}

static json_t *method_record(const mb_tuning *tuning, const mb_method *method)
{
    return json_pack("{so ss sf sO* sO*}", "name", mb_json_string(method->name), "goal",
                     tuning->goal, "target", tuning->target, "knobs",
                     json_object_get(method->space, "only"), "simulation", method->simulation);
}

static json_t *job_record(const mb_tuning *tuning, const mb_tuner_job *job)
{
    json_int_t device = 0;
    while (tuning->devices[device] != job->device)
        device++;
    json_t *record = json_pack("{ss sI sI}", "type", "job", "job", (json_int_t)job->id,
                               "space_size", (json_int_t)mb_space_size(job->space));
    json_auto_t *key = mb_store_key(job->workload, job->problem, job->device, job->source_hash);
    json_object_update(record, key);
    json_object_set_new(record, "device", json_integer(device));
    if (job->method && job->method->name)
        json_object_set_new(record, "method", method_record(tuning, job->method));
    if (job->floor_of)
        json_object_set_new(record, "floor_of", json_integer(job->floor_of->id));
    return record;
}

json_t *mb_plan_records(const mb_tuning *tuning, const GPtrArray *jobs, mb_error *error)
{
    json_auto_t *headers = json_array();
    g_autoptr(GHashTable) workloads = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < jobs->len; i++) {
        const mb_tuner_job *job = jobs->pdata[i];
        if (g_hash_table_add(workloads, (void *)job->workload) &&
            json_array_append_new(headers, source_record(job, error)) != 0)
            return NULL;
    }
    for (size_t i = 0; i < tuning->device_count; i++)
        json_array_append_new(headers, device_record(tuning, i));
    for (guint i = 0; i < jobs->len; i++)
        json_array_append_new(headers, job_record(tuning, jobs->pdata[i]));
    return json_incref(headers);
}

/* Values are compared as the journal writes them, since that rounds the last digits of reals. */
static bool same(const json_t *a, const json_t *b, const char *member)
{
    g_autofree char *first = mb_json_text(json_object_get(a, member));
    g_autofree char *second = mb_json_text(json_object_get(b, member));
    return g_str_equal(first, second);
}

/* A recorded hash may be an earlier release's, which covered comments too. */
static bool same_source(const json_t *earlier, const json_t *planned)
{
    if (same(earlier, planned, "hash"))
        return true;
    g_autofree char *hash = mb_source_hash(mb_text(earlier, "text"));
    return mb_is(planned, "hash", hash);
}

/* What sets an earlier header apart from the one planned in its place, or NULL. */
static const char *difference(const json_t *earlier, const json_t *planned)
{
    const json_t *was = json_object_get(earlier, "info");
    const json_t *is = json_object_get(planned, "info");
    if (!same(earlier, planned, "type") || !same(earlier, planned, "workload") ||
        !same(earlier, planned, "problem") || !same(earlier, planned, "job"))
        return "other problems or devices";
    if (!same(earlier, planned, "method"))
        return "other methods or another goal";
    if (!same_source(earlier, planned))
        return json_object_get(planned, "custom") ? "another kernel source, launch or data"
                                                  : "another kernel source";
    if (!same(earlier, planned, "space"))
        return "other knobs";
    if (!same(was, is, "name") || !mb_same_chip(was, is) || !same(was, is, "units") ||
        !same(earlier, planned, "device"))
        return "another device";
    if (!same(was, is, "runtime") || !same(was, is, "driver") || !same(was, is, "platform"))
        return "another driver";
    return NULL;
}

/* Whether this program can have made the record. Other knobs must never reach a workload. */
static bool plausible(const mb_tuner_job *job, const json_t *record)
{
    const json_t *knobs = mb_knobs_of(record);
    int64_t point = mb_space_find(job->space, knobs);
    json_auto_t *known = point < 0 ? mb_variants_baselines(job, 1)
                                   : json_pack("[o]", mb_space_knobs(job->space, (size_t)point));
    return knobs && !mb_variants_add(known, json_deep_copy(knobs)) &&
           json_is_integer(json_object_get(record, "id")) && mb_int(record, "id") < INT32_MAX &&
           (!mb_succeeded(record) || mb_real(record, "ns") > 0);
}

/* Whether the verdict names a time that a damaged journal has lost. The finals are then held again.
 */
static bool verdict_lacks(const mb_tuner_job *job, const char *member)
{
    return !json_is_null(json_object_get(job->verdict, member)) &&
           !mb_succeeded(mb_job_verdict_candidate(job, member));
}

/* `described` counts the jobs that the journal has described so far. */
static void restore_record(mb_tuner *tuner, json_t *record, size_t described)
{
    const json_t *number = json_object_get(record, "job");
    if (!json_is_integer(number) || (uint64_t)json_integer_value(number) >= described)
        return;
    mb_tuner_job *job = tuner->jobs->pdata[json_integer_value(number)];
    int64_t walkers = mb_int(record, "walkers");
    if (mb_is(record, "type", "candidate") && plausible(job, record)) {
        mb_job_add_result(job, record);
        job->elapsed = MAX(job->elapsed, mb_real(record, "elapsed_s"));
        tuner->next_candidate = MAX(tuner->next_candidate, mb_int(record, "id") + 1);
    } else if (mb_is(record, "type", "count") && walkers > 0 &&
               (uint64_t)walkers <= job->most_walkers) {
        job->walkers = (uint64_t)walkers;
        job->counted = true;
    } else if (mb_is(record, "type", "verdict") && !job->verdict) {
        job->verdict = json_incref(record);
        if (verdict_lacks(job, "winner") || verdict_lacks(job, "baseline"))
            json_decref(g_steal_pointer(&job->verdict));
    }
}

bool mb_tuner_resume(mb_tuner *tuner, const json_t *records, mb_error *error)
{
    size_t found = 0;
    size_t i = 0;
    json_t *record = NULL;
    json_array_foreach (records, i, record) {
        if (!mb_is(record, "type", "source") && !mb_is(record, "type", "device") &&
            !mb_is(record, "type", "job"))
            continue;
        const char *cause = difference(record, json_array_get(tuner->headers, found++));
        if (cause)
            return mb_refuse(error, "it was made with %s", cause);
    }
    while (found-- > 0)
        json_array_remove(tuner->headers, 0);
    size_t described = 0;
    json_array_foreach (records, i, record) {
        described += mb_is(record, "type", "job");
        restore_record(tuner, record, described);
    }
    return true;
}
