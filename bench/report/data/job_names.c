/* Gives jobs the shortest names that tell them apart. */
#include "bench/report/data/results.h"

#include "bench/report/data/cudamuca_stats.h"
#include "engine/device/names.h"

#include <string.h>

static void add_keys(GPtrArray *names, GHashTable *seen, const json_t *object)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)object, key, value)
        if (!g_hash_table_contains(seen, key) && g_hash_table_add(seen, (char *)key))
            g_ptr_array_add(names, (char *)key);
}

GPtrArray *mb_problem_setting_names(const GPtrArray *jobs)
{
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < jobs->len; i++)
        add_keys(names, seen, ((const mb_recorded_job *)jobs->pdata[i])->problem);
    return names;
}

GPtrArray *mb_knob_names(const GPtrArray *jobs)
{
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < jobs->len; i++) {
        const mb_recorded_job *job = jobs->pdata[i];
        add_keys(names, seen, json_object_get(mb_recorded_job_space(job), "knobs"));
        if (job->candidates->len) /* a job's candidates all have the same knobs */
            add_keys(names, seen, json_object_get(job->candidates->pdata[0], "knobs"));
    }
    return names;
}

static const char *label_of(const mb_recorded_job *job)
{
    if (job->origin->stats)
        return mb_stats_folder(job->origin->records);
    const char *label = mb_text(job->device, "label");
    label = *label ? label : mb_text(job->device, "name");
    return *label ? label : "unknown device";
}

static bool same_device(const mb_recorded_job *a, const mb_recorded_job *b)
{
    static const char *const members[] = {"name", "runtime", "driver", "units", "pci", "uuid"};
    if (strcmp(a->origin->label, b->origin->label) != 0 || a->origin->stats != b->origin->stats)
        return false;
    /* A stats.dat names no device, so only a label can say that two are of one. */
    if (a->origin->stats)
        return *a->origin->label || a->origin == b->origin;
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
        const json_t *left = json_object_get(a->device, members[i]);
        const json_t *right = json_object_get(b->device, members[i]);
        if (left != right && !json_equal(left, right))
            return false;
    }
    /* Identical cards may have neither a PCI address nor a UUID. */
    bool one_listing = a->origin == b->origin && a->started == b->started;
    return strcmp(label_of(a), label_of(b)) == 0 && mb_same_chip(a->device, b->device) &&
           (!one_listing || mb_int(a->device, "index") == mb_int(b->device, "index"));
}

/* `devices` holds one job of each device. The user's label names a device alone, unless it is given
 * to several. Release with g_free. */
static char *plain_name(const GPtrArray *devices, const mb_recorded_job *job)
{
    const char *given = job->origin->label;
    int sharing = 0;
    for (size_t i = 0; i < devices->len; i++)
        sharing += strcmp(((const mb_recorded_job *)devices->pdata[i])->origin->label, given) == 0;
    if (*given && (sharing == 1 || job->origin->stats))
        return g_strdup(given);
    return g_strconcat(given, *given ? ": " : "", label_of(job), NULL);
}

static char *device_name(const GPtrArray *devices, const GPtrArray *plain, size_t index)
{
    const char *driver =
        mb_text(((const mb_recorded_job *)devices->pdata[index])->device, "driver");
    int namesakes = 0, same_driver = 0, place = 0;
    for (size_t i = 0; i < devices->len; i++) {
        const mb_recorded_job *other = devices->pdata[i];
        if (strcmp(plain->pdata[i], plain->pdata[index]) != 0)
            continue;
        namesakes++;
        same_driver += strcmp(mb_text(other->device, "driver"), driver) == 0;
        place = i == index ? same_driver : place;
    }
    GString *name = g_string_new(plain->pdata[index]);
    if (namesakes > same_driver && *driver)
        g_string_append_printf(name, " [%s]", driver);
    if (same_driver > 1)
        g_string_append_printf(name, " #%d", place);
    return g_string_free(name, FALSE);
}

static size_t device_place(GPtrArray *devices, mb_recorded_job *job)
{
    for (size_t i = 0; i < devices->len; i++)
        if (same_device(devices->pdata[i], job))
            return i;
    g_ptr_array_add(devices, job);
    return devices->len - 1;
}

static void name_devices(GPtrArray *jobs)
{
    g_autoptr(GPtrArray) devices = g_ptr_array_new();
    for (size_t i = 0; i < jobs->len; i++)
        (void)device_place(devices, jobs->pdata[i]);
    g_autoptr(GPtrArray) plain = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < devices->len; i++)
        g_ptr_array_add(plain, plain_name(devices, devices->pdata[i]));
    for (size_t i = 0; i < jobs->len; i++) {
        mb_recorded_job *job = jobs->pdata[i];
        job->device_name = device_name(devices, plain, device_place(devices, job));
    }
}

/* Walkers often follow the size, and must not cut a curve into its points. */
static bool walkers_are_swept(const GPtrArray *jobs)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < jobs->len; i++) {
        mb_recorded_job *job = jobs->pdata[i];
        char *point =
            g_strdup_printf("%lld\n%s\n%s", (long long)job->L, job->device_name, job->workload);
        const mb_recorded_job *other = g_hash_table_lookup(seen, point);
        g_hash_table_insert(seen, point, job);
        if (other && !json_equal(json_object_get(job->problem, "walkers"),
                                 json_object_get(other->problem, "walkers")))
            return true;
    }
    return false;
}

/* {workload: {method: the settings that all its jobs share}} */
static json_t *shared_settings(const GPtrArray *jobs)
{
    json_t *shared = json_object();
    for (size_t i = 0; i < jobs->len; i++) {
        const mb_recorded_job *job = jobs->pdata[i];
        if (!json_object_get(shared, job->workload))
            json_object_set_new(shared, job->workload, json_object());
        json_t *methods = json_object_get(shared, job->workload);
        json_t *settings = json_object_get(methods, job->method);
        if (!settings)
            json_object_set_new(methods, job->method,
                                job->problem ? json_copy((json_t *)job->problem) : json_object());
        const char *key = NULL;
        json_t *value = NULL;
        void *next = NULL;
        json_object_foreach_safe (settings, next, key, value)
            if (!json_equal(json_object_get(job->problem, key), value))
                json_object_del(settings, key);
    }
    return shared;
}

/* A setting that is left at auto is no difference from a run that is older than the setting. */
static void drop_newer_settings(json_t *own, const GPtrArray *jobs, const char *workload)
{
    const char *key = NULL;
    json_t *value = NULL;
    void *next = NULL;
    json_object_foreach_safe (own, next, key, value) {
        bool newer = false;
        for (guint i = 0; !newer && mb_is(own, key, "auto") && i < jobs->len; i++) {
            const mb_recorded_job *other = jobs->pdata[i];
            newer = g_str_equal(other->workload, workload) && !json_object_get(other->problem, key);
        }
        if (newer)
            json_object_del(own, key);
    }
}

static char *distinct_settings(const json_t *shared, const GPtrArray *jobs,
                               const mb_recorded_job *job, const char *const *left_out)
{
    json_auto_t *distinct = json_object();
    if (!*job->method && json_object_size(shared) > 1)
        json_object_set_new(distinct, "workload", mb_json_string(job->workload));
    json_auto_t *own = mb_changed_members(
        job->problem, json_object_get(json_object_get(shared, job->workload), job->method));
    drop_newer_settings(own, jobs, job->workload);
    json_object_update(distinct, own);
    g_autofree char *settings = mb_assignments(distinct, left_out);
    return g_strconcat(job->method, *job->method && *settings ? ", " : "", settings, NULL);
}

const char *mb_recorded_job_method(const mb_recorded_job *job)
{
    const char *rest = job->series + strlen(job->device_name);
    return *rest ? rest + strlen(", ") : rest;
}

/* Where two jobs of a series have the same L, add `detail` to the name of each job in it. */
static void split_series(GPtrArray *jobs, char *(*detail)(const mb_recorded_job *job))
{
    g_autoptr(GHashTable) titles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) clashing = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < jobs->len; i++) {
        const mb_recorded_job *job = jobs->pdata[i];
        if (!g_hash_table_add(titles, mb_recorded_job_title(job)))
            g_hash_table_add(clashing, g_strdup(job->series));
    }
    for (size_t i = 0; i < jobs->len; i++) {
        mb_recorded_job *job = jobs->pdata[i];
        if (!g_hash_table_contains(clashing, job->series))
            continue;
        g_autofree char *before = job->series;
        g_autofree char *added = detail(job);
        job->series = g_strconcat(before, *added ? ", " : "", added, NULL);
    }
}

static char *folder_detail(const mb_recorded_job *job)
{
    return job->origin->stats ? g_strdup(label_of(job))
                              : g_filename_display_basename(job->origin->path);
}

static char *date_detail(const mb_recorded_job *job)
{
    return g_strdup(job->started);
}

static char *path_detail(const mb_recorded_job *job)
{
    return g_filename_display_name(job->origin->path);
}

static char *merged_detail(const mb_recorded_job *job)
{
    return job->origin->merged ? g_filename_display_name(job->origin->file) : g_strdup("");
}

static int by_series_then_size(const void *left, const void *right, void *places)
{
    const mb_recorded_job *a = *(mb_recorded_job *const *)left;
    const mb_recorded_job *b = *(mb_recorded_job *const *)right;
    int order = GPOINTER_TO_INT(g_hash_table_lookup(places, a->series)) -
                GPOINTER_TO_INT(g_hash_table_lookup(places, b->series));
    return order ? order : (a->L > b->L) - (a->L < b->L);
}

/* The clock follows a method's name, but goes before other settings, with what series share. */
static char *series_of(const mb_recorded_job *job)
{
    if (job->origin->stats)
        return g_strconcat(job->device_name, ", cudamuca, wall clock", NULL);
    const char *clock = mb_recorded_job_wall_clock(job) ? ", wall clock" : "";
    return g_strconcat(job->device_name, *job->method ? "" : clock, *job->settings ? ", " : "",
                       job->settings, *job->method ? clock : "", NULL);
}

static void name_series(GPtrArray *jobs)
{
    g_autoptr(GPtrArray) tuned = g_ptr_array_new();
    for (size_t i = 0; i < jobs->len; i++)
        if (!((const mb_recorded_job *)jobs->pdata[i])->origin->stats)
            g_ptr_array_add(tuned, jobs->pdata[i]);
    const char *const left_out[] = {"L", walkers_are_swept(tuned) ? NULL : "walkers", NULL};
    json_auto_t *shared = shared_settings(tuned);
    for (size_t i = 0; i < jobs->len; i++) {
        mb_recorded_job *job = jobs->pdata[i];
        job->settings =
            job->origin->stats ? g_strdup("") : distinct_settings(shared, jobs, job, left_out);
        job->series = series_of(job);
    }
    split_series(jobs, folder_detail);
    split_series(jobs, date_detail);
    split_series(jobs, path_detail);
    split_series(jobs, merged_detail);
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = jobs->len; i-- > 0;)
        g_hash_table_insert(places, ((mb_recorded_job *)jobs->pdata[i])->series,
                            GINT_TO_POINTER(i));
    g_ptr_array_sort_with_data(jobs, by_series_then_size, places);
}

void mb_results_name(mb_results *results)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    results->unit = NULL;
    for (size_t i = 0; i < results->jobs->len; i++) {
        mb_recorded_job *job = results->jobs->pdata[i];
        g_ptr_array_add(all, job);
        results->unit = !results->unit || !strcmp(results->unit, job->unit) ? job->unit : "unit";
    }
    results->unit = results->unit ? results->unit : "unit";
    for (size_t i = 0; i < results->floor_jobs->len; i++)
        g_ptr_array_add(all, results->floor_jobs->pdata[i]);
    name_devices(all);
    name_series(results->jobs);
    name_series(results->floor_jobs);
}
