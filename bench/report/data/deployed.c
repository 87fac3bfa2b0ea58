#include "bench/report/data/deployed.h"

#include "bench/report/data/comparison.h"
#include "bench/report/data/cuda_runs.h"
#include "bench/report/data/current_workload.h"
#include "bench/report/data/filter.h"

static int likeness(const json_t *recorded, const mb_device *device)
{
    json_auto_t *present = mb_device_json(device);
    return (int)mb_device_likeness(recorded, present);
}

/* {device_name: mb_device}. The closest likenesses are settled first, and no device is given twice,
 * so that one card cannot answer for its lost twin. */
static GHashTable *match_devices(const GPtrArray *jobs, const GPtrArray *present, bool chosen)
{
    g_autoptr(GHashTable) recorded = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    for (guint i = 0; i < jobs->len; i++) {
        mb_recorded_job *job = jobs->pdata[i];
        if (!mb_recorded_job_is_cuda(job) && g_hash_table_add(recorded, job->device_name))
            g_ptr_array_add(waiting, job);
    }
    GHashTable *matches = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (int wanted = MB_SAME_CARD_AND_LABEL; wanted >= MB_SAME_RUNTIME; wanted--)
        for (guint pair = 0; pair < waiting->len * present->len; pair++) {
            const mb_recorded_job *job = waiting->pdata[pair / present->len];
            mb_device *device = present->pdata[pair % present->len];
            if (!g_hash_table_contains(matches, job->device_name) &&
                likeness(job->device, device) == wanted && g_hash_table_add(taken, device))
                g_hash_table_insert(matches, job->device_name, device);
        }
    if (chosen && waiting->len == 1 && !g_hash_table_size(matches))
        g_hash_table_insert(matches, ((mb_recorded_job *)waiting->pdata[0])->device_name,
                            present->pdata[0]);
    return matches;
}

static void add_sets(GPtrArray *sets, const char *section, const json_t *values)
{
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach ((json_t *)values, name, value) {
        g_autofree char *text = mb_json_text(value);
        g_ptr_array_add(sets, g_strdup_printf("%s.%s=%s", section, name, text));
    }
}

/* A journal may come from anywhere, so its problem and knobs are checked as a config's are. */
static mb_config *config_of(const mb_recorded_job *job, const mb_workload *workload,
                            mb_error *reason)
{
    const json_t *origin = mb_recorded_job_kernel_config(job);
    const json_t *earlier = json_object_get(origin, "sets");
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < json_array_size(earlier); i++)
        g_ptr_array_add(sets, mb_json_text(json_array_get(earlier, i)));
    if (!origin)
        g_ptr_array_add(sets, g_strconcat("workload=", job->workload, NULL));
    for (const mb_setting *setting = workload ? workload->settings : NULL; setting && setting->name;
         setting++)
        if (setting->formerly && !json_object_get(job->problem, setting->name))
            g_ptr_array_add(sets,
                            g_strdup_printf("problem.%s=%s", setting->name, setting->formerly));
    add_sets(sets, "problem", job->problem);
    add_sets(sets, "knobs", json_object_get(job->winner, "knobs"));
    g_ptr_array_add(sets, NULL);
    return mb_config_read(origin ? mb_text(origin, "config") : NULL,
                          &(mb_arguments){.sets = (char **)sets->pdata}, NULL, reason);
}

/* A knob that is newer than the run is held at its default. */
static void hold_all_knobs(json_t *space)
{
    json_t *only = json_object();
    const char *knob = NULL;
    json_t *values = NULL;
    json_object_foreach (json_object_get(space, "knobs"), knob, values) {
        json_t *given = json_object_get(json_object_get(space, "only"), knob);
        json_object_set_new(only, knob,
                            json_pack("[O]", json_array_get(given ? given : values, 0)));
    }
    json_object_set_new(space, "only", only);
}

static bool add_winner(mb_deployed *deployed, const mb_recorded_job *job, mb_device *device,
                       mb_error *reason)
{
    if (!device)
        return mb_fail(reason, "this machine has no such device" MB_REMEDY
                               "See 'muca-bench devices', or name another with --device");
    if (mb_recorded_job_from_library(job))
        return mb_fail(reason, "only the program that defined its model can run it");
    const mb_workload *workload = mb_recorded_job_workload(job);
    if (!workload && mb_recorded_job_kernel_config(job))
        return mb_current_workload(job, reason) != NULL;
    const int64_t walkers = mb_int(job->winner, "walkers");
    if (walkers < 1 || walkers > UINT32_MAX)
        return mb_fail(reason, "the journal does not say how many walkers it ran");
    mb_config *config = config_of(job, workload, reason);
    if (!config)
        return mb_error_drop_place(reason);
    g_ptr_array_add(deployed->configs, config);
    hold_all_knobs(config->space);
    if (!g_ptr_array_find(deployed->devices, device, NULL)) {
        mb_device_probe_images(device);
        g_ptr_array_add(deployed->devices, device);
    }
    if (json_array_size(config->problems) != 1)
        return mb_fail(reason, "its config now has settings that the run lacked");
    if (!mb_config_fits(config, device, reason) ||
        !mb_workload_supported(workload, json_array_get(config->problems, 0), device, reason))
        return mb_error_drop_place(reason);
    const mb_ranked_workload winner = {.name = *job->method ? job->method : NULL,
                                       .workload = workload,
                                       .problems = config->problems,
                                       .space = config->space,
                                       .device = device,
                                       .walkers = (uint64_t)walkers};
    g_array_append_val(deployed->winners, winner);
    return true;
}

static void free_config(void *config)
{
    mb_config_free(config);
}

/* Whether --device passes over the job's device. One that it names, and that is gone, is missed. */
static bool is_deselected(const mb_recorded_job *job, const char *selector, GHashTable *present)
{
    const mb_device recorded = mb_recorded_job_device(job);
    return g_hash_table_contains(present, job->device_name) ||
           !mb_device_matches(&recorded, selector);
}

void mb_deployed_find(const GPtrArray *jobs, const mb_hardware *hardware, const char *selector,
                      mb_deployed *deployed)
{
    *deployed =
        (mb_deployed){g_ptr_array_new(), g_array_new(FALSE, FALSE, sizeof(mb_ranked_workload)),
                      g_ptr_array_new(), json_array(), g_ptr_array_new_with_free_func(free_config)};
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (size_t i = 0; i < hardware->all.count; i++)
        g_ptr_array_add(all, &hardware->all.items[i]);
    g_autoptr(GHashTable) present = match_devices(jobs, all, false);
    g_autoptr(GHashTable) devices =
        selector ? match_devices(jobs, hardware->chosen.devices, true) : g_hash_table_ref(present);
    for (guint i = 0; i < jobs->len; i++) {
        mb_recorded_job *job = jobs->pdata[i];
        mb_device *device = g_hash_table_lookup(devices, job->device_name);
        if (mb_recorded_job_is_cuda(job) || (!device && selector && g_hash_table_size(devices) &&
                                             is_deselected(job, selector, present)))
            continue;
        g_ptr_array_add(deployed->jobs, job);
        if (!job->winner)
            continue;
        mb_error reason = {0};
        if (add_winner(deployed, job, device, &reason))
            continue;
        g_autofree char *title = mb_recorded_job_title(job);
        g_autofree char *text = g_strdup_printf("%s cannot be timed again: %s", title, reason.text);
        json_array_append_new(deployed->left_out, mb_json_string(text));
    }
}

void mb_deployed_clear(mb_deployed *deployed)
{
    g_clear_pointer(&deployed->winners, g_array_unref);
    g_clear_pointer(&deployed->devices, g_ptr_array_unref);
    g_clear_pointer(&deployed->jobs, g_ptr_array_unref);
    g_clear_pointer(&deployed->left_out, json_decref);
    g_clear_pointer(&deployed->configs, g_ptr_array_unref);
}
