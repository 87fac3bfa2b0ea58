#include "bench/report/data/current_workload.h"

#include "bench/config/config.h"
#include "bench/registry/workloads.h"
#include "engine/device/source_hash.h"

const json_t *mb_recorded_job_kernel_config(const mb_recorded_job *job)
{
    return json_object_get(json_object_get(job->record, "custom"), "origin");
}

bool mb_recorded_job_from_library(const mb_recorded_job *job)
{
    return !mb_recorded_job_kernel_config(job) && json_object_get(job->problem, "model");
}

static mb_config *read_again(const json_t *origin)
{
    const json_t *listed = json_object_get(origin, "sets");
    g_auto(GStrv) sets = g_new0(char *, json_array_size(listed) + 1);
    for (size_t i = 0; i < json_array_size(listed); i++)
        sets[i] = mb_json_text(json_array_get(listed, i));
    const char *path = mb_text(origin, "config");
    mb_error ignored = {0};
    return g_file_test(path, G_FILE_TEST_IS_REGULAR)
               ? mb_config_read(path, &(mb_arguments){.sets = sets}, NULL, &ignored)
               : NULL;
}

static const mb_config *users_config(const json_t *origin)
{
    static GHashTable *configs;
    if (!configs)
        configs = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *key = mb_json_text(origin);
    if (!g_hash_table_contains(configs, key))
        g_hash_table_insert(configs, g_strdup(key), read_again(origin));
    return g_hash_table_lookup(configs, key);
}

const mb_workload *mb_recorded_job_workload(const mb_recorded_job *job)
{
    const json_t *origin = mb_recorded_job_kernel_config(job);
    if (!origin)
        return mb_recorded_job_from_library(job) ? NULL : mb_workload_named(job->workload);
    const mb_config *config = users_config(origin);
    return config ? config->workload : NULL;
}

json_t *mb_current_space(const mb_recorded_job *job, mb_error *error)
{
    const json_t *origin = mb_recorded_job_kernel_config(job);
    return origin ? json_deep_copy(users_config(origin)->space)
                  : mb_variants_read(mb_recorded_job_workload(job), error);
}

/* A recorded hash may be an earlier release's, which covered comments too. */
static bool ran_source(const mb_recorded_job *job, const char *source)
{
    g_autofree char *hash = mb_source_hash(source);
    if (mb_is(job->record, "source_hash", hash))
        return true;
    g_autofree char *of_kept_text = mb_source_hash(mb_text(job->source, "text"));
    return *mb_text(job->source, "text") && g_str_equal(of_kept_text, hash);
}

const mb_workload *mb_current_workload(const mb_recorded_job *job, mb_error *reason)
{
    const json_t *origin = mb_recorded_job_kernel_config(job);
    const mb_workload *workload = mb_recorded_job_workload(job);
    g_autofree char *source = workload ? mb_workload_source(workload, NULL) : NULL;
    if (source && ran_source(job, source))
        return workload;
    if (!origin)
        mb_fail(reason, "it was tuned on kernel source %s, which is not this program's",
                mb_text(job->record, "source_hash"));
    else
        mb_fail(reason,
                workload ? "the kernel, launch or data of %s have changed since it was tuned"
                         : "%s or one of its files has since been moved, or has an error",
                mb_text(origin, "config"));
    return NULL;
}
