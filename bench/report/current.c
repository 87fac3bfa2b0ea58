#include "bench/report/current.h"

#include "bench/config/config.h"
#include "bench/workloads.h"
#include "engine/device/source.h"

const json_t *mb_job_origin(const mb_job *job)
{
    return json_object_get(json_object_get(job->record, "custom"), "origin");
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

static const mb_workload *users_kernel(const json_t *origin)
{
    static GHashTable *configs;
    if (!configs)
        configs = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *key = mb_json_text(origin);
    if (!g_hash_table_contains(configs, key))
        g_hash_table_insert(configs, g_strdup(key), read_again(origin));
    const mb_config *config = g_hash_table_lookup(configs, key);
    return config ? config->workload : NULL;
}

const mb_workload *mb_current_workload(const mb_job *job, mb_error *reason)
{
    const json_t *origin = mb_job_origin(job);
    const mb_workload *workload = origin ? users_kernel(origin) : mb_workload_named(job->workload);
    g_autofree char *source = workload ? mb_workload_source(workload, NULL) : NULL;
    g_autofree char *hash = source ? mb_source_hash(source) : NULL;
    if (hash && mb_is(job->record, "source_hash", hash))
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
