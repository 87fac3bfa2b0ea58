/* The records at the start of a journal, which describe the sources, devices and jobs of a run. */
#include "engine/custom_kernel/custom.h"
#include "engine/tune/records/winner_store.h"
#include "engine/tune/schedule/private.h"

static json_t *source_record(const mb_tuner_job *job, mb_error *error)
{
    g_autofree char *text = mb_workload_source(job->workload, error);
    const mb_custom *custom = mb_custom_of(job->workload);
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

static json_t *method_record(const mb_tuning *tuning, const mb_ranked_workload *method)
{
    if (!tuning->goal)
        return json_pack("{so}", "name", mb_json_string(method->name));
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
    if (job->workload->traffic) {
        json_auto_t *problem = mb_job_problem(job, job->walkers);
        g_autoptr(mb_problem) typed = mb_problem_new(job->workload, problem);
        json_object_set_new(record, "bytes", json_real(job->workload->traffic(typed)));
    }
    if (job->method && job->method->name)
        json_object_set_new(record, "method", method_record(tuning, job->method));
    if (job->floor_of)
        json_object_set_new(record, "floor_of", json_integer(job->floor_of->id));
    return record;
}

json_t *mb_header_records(const mb_tuning *tuning, const GPtrArray *jobs, mb_error *error)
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