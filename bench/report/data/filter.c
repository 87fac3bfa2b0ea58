#include "bench/report/data/filter.h"

#include "bench/text/escape.h"
#include "engine/base/text.h"
#include "engine/device/select.h"
#include "engine/tune/records/journal.h"

#include <stdio.h>
#include <string.h>

enum { LISTED_JOBS = 12 };

bool mb_positive_option(const char *option, const char *text, int64_t *value, mb_error *error)
{
    if (text && !mb_parse_integer(text, value, error))
        return mb_error_prefix(error, "%s: ", option);
    return !text || (*value > 0 && *value <= UINT32_MAX) ||
           mb_refuse(error, "%s: %s is out of range" MB_REMEDY "Give an integer from 1 to %u",
                     option, text, UINT32_MAX);
}

/* Without -L, `size` gets the value of --set problem.L. */
static bool parse_sets(const mb_arguments *arguments, const char **size, mb_filter *filter,
                       mb_error *error)
{
    *filter =
        (mb_filter){.device = arguments->device, .settings = json_object(), .tuned_only = true};
    for (char **set = arguments->sets; set && *set; set++) {
        if (g_str_has_prefix(*set, "workload=")) {
            filter->workload = *set + strlen("workload=");
            continue;
        }
        if (!g_str_has_prefix(*set, "problem.") || !strchr(*set, '=') ||
            !g_utf8_validate(*set, -1, NULL))
            return mb_refuse(error,
                             "--set %s: here --set only chooses among results" MB_REMEDY
                             "Give workload=NAME or problem.KEY=VALUE",
                             *set);
        const char *start = *set + strlen("problem.");
        const char *value = strchr(start, '=') + 1;
        g_autofree char *key = g_strndup(start, (size_t)(value - 1 - start));
        if (strcmp(key, "L") == 0)
            *size = *size ? *size : value;
        else
            json_object_set_new(filter->settings, key, mb_json_string(value));
    }
    return true;
}

bool mb_filter_parse(const mb_arguments *arguments, const char *size, mb_filter *filter,
                     mb_error *error)
{
    return parse_sets(arguments, &size, filter, error) &&
           mb_positive_option("-L", size, &filter->L, error);
}

bool mb_filter_parse_sizes(const mb_arguments *arguments, const char *sizes, mb_filter *filter,
                           mb_error *error)
{
    if (!parse_sets(arguments, &sizes, filter, error))
        return false;
    if (!sizes)
        return true;
    filter->sizes = json_array();
    g_auto(GStrv) parts = g_strsplit(*sizes ? sizes : " ", ",", -1);
    for (char **part = parts; *part; part++) {
        int64_t L = 0;
        if (!mb_positive_option("-L", g_strstrip(*part), &L, error))
            return false;
        json_array_append_new(filter->sizes, json_integer(L));
    }
    return true;
}

bool mb_filter_narrows(const mb_filter *filter)
{
    return filter->device || filter->workload || filter->L || filter->sizes ||
           json_object_size(filter->settings);
}

void mb_filter_clear(mb_filter *filter)
{
    json_decref(filter->sizes);
    json_decref(filter->settings);
}

mb_device mb_recorded_job_device(const mb_recorded_job *job)
{
    const json_t *info = job->device;
    mb_device device = {
        .index = (int)mb_int(info, "index"),
        .type = mb_is(info, "type", "cpu")   ? MB_CPU
                : mb_is(info, "type", "gpu") ? MB_GPU
                                             : MB_OTHER_DEVICE,
        .integrated = mb_flag(info, "integrated"),
        .units = (unsigned)CLAMP(mb_int(info, "units"), 1, UINT16_MAX),
        .max_group = (size_t)mb_int(info, "max_group"),
        .local_bytes = (uint64_t)mb_int(info, "local_bytes"),
        .constant_bytes = (uint64_t)mb_int(info, "constant_bytes"),
        .global_bytes = (uint64_t)mb_int(info, "global_bytes"),
        .max_alloc_bytes = (uint64_t)mb_int(info, "max_alloc_bytes"),
        .cache_bytes = (uint64_t)mb_int(info, "cache_bytes"),
        .l1_bytes = (uint64_t)mb_int(info, "l1_bytes"),
        .l2_bytes = (uint64_t)mb_int(info, "l2_bytes"),
        .image_width = (size_t)mb_int(info, "image_width"),
        .image_height = (size_t)mb_int(info, "image_height"),
        .image_r = mb_flag(info, "image_r"),
        .fp64 = mb_flag(info, "fp64"),
        .atomics64 = mb_flag(info, "atomics64"),
        .cpu_features = (unsigned)mb_int(info, "cpu_features"),
        .numa_node = (int)mb_int(info, "numa_node"),
    };
#define COPY(member) g_strlcpy(device.member, mb_text(info, #member), sizeof device.member)
    COPY(name);
    COPY(chip);
    COPY(vendor);
    COPY(runtime);
    COPY(platform);
    COPY(driver);
    COPY(pci);
    COPY(uuid);
#undef COPY
    g_strlcpy(device.label, job->device_name, sizeof device.label);
    return device;
}

static bool has_setting(const json_t *problem, const char *key, const char *typed)
{
    const json_t *value = json_object_get(problem, key);
    g_autofree char *text = mb_json_text(value);
    double number = 0;
    return g_ascii_strcasecmp(text, typed) == 0 ||
           (json_is_number(value) && mb_parse_real(typed, &number, NULL) &&
            number == json_number_value(value));
}

/* A whole name is taken as that, though it may be a part of others, or have commas. */
static bool names_a_device(const GPtrArray *jobs, const char *selector)
{
    for (size_t i = 0; i < jobs->len; i++)
        if (strcmp(((const mb_recorded_job *)jobs->pdata[i])->device_name, selector) == 0)
            return true;
    return false;
}

static bool has_size(const mb_filter *filter, int64_t L)
{
    bool listed = !filter->sizes;
    for (size_t i = 0; i < json_array_size(filter->sizes); i++)
        listed |= json_integer_value(json_array_get(filter->sizes, i)) == L;
    return listed && (!filter->L || L == filter->L);
}

bool mb_filter_problem(const mb_filter *filter, const char *workload, const json_t *problem,
                       int64_t L)
{
    const char *key = NULL;
    json_t *typed = NULL;
    json_object_foreach (filter->settings, key, typed)
        if (!has_setting(problem, key, json_string_value(typed)))
            return false;
    return has_size(filter, L) && (!filter->workload || strcmp(filter->workload, workload) == 0);
}

static bool passes(const mb_filter *filter, const mb_recorded_job *job, bool whole_name)
{
    if (!mb_filter_problem(filter, job->workload, job->problem, job->L) ||
        (filter->tuned_only && job->origin->stats))
        return false;
    if (!filter->device)
        return true;
    mb_device device = mb_recorded_job_device(job);
    if (job->origin->stats)
        device.name[0] = '\0'; /* it is made up, and could match by chance */
    return whole_name ? strcmp(job->device_name, filter->device) == 0
                      : mb_device_matches(&device, filter->device);
}

bool mb_refuse_listing(mb_error *error, const char *problem, const GPtrArray *jobs)
{
    g_autoptr(GString) list = g_string_new("");
    for (size_t i = 0; i < MIN(jobs->len, LISTED_JOBS); i++) {
        g_autofree char *title = mb_recorded_job_title(jobs->pdata[i]);
        g_string_append(list, "\n  ");
        mb_escape_line(list, title);
    }
    return mb_refuse(error,
                     "%s" MB_REMEDY "Choose with --device, -L, --set workload=NAME or --set "
                     "problem.KEY=VALUE among:%s%s",
                     problem, list->str, jobs->len > LISTED_JOBS ? "\n  …" : "");
}

static void notice_gaps(const mb_results *results)
{
    for (size_t i = 0; i < results->origins->len; i++) {
        const mb_result_source *origin = results->origins->pdata[i];
        for (size_t j = 0; j < origin->warnings->len; j++)
            if (mb_journal_damage(origin->warnings->pdata[j]))
                mb_notice("%s", mb_journal_damage(origin->warnings->pdata[j]));
        if (!origin->complete)
            mb_notice("%s: the run did not finish, so results may be missing. %s", origin->path,
                      mb_unfinished_remedy(origin));
    }
}

static bool only_stats(const mb_results *results)
{
    for (size_t i = 0; i < results->origins->len; i++)
        if (!((const mb_result_source *)results->origins->pdata[i])->stats)
            return false;
    return true;
}

GPtrArray *mb_filter_jobs(const mb_filter *filter, const mb_results *results, mb_error *error)
{
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    notice_gaps(results);
    bool whole_name = filter->device && names_a_device(results->jobs, filter->device);
    for (size_t i = 0; i < results->jobs->len; i++)
        if (passes(filter, results->jobs->pdata[i], whole_name))
            g_ptr_array_add(jobs, results->jobs->pdata[i]);
    if (jobs->len)
        return g_steal_pointer(&jobs);
    const mb_result_source *first = results->origins->pdata[0];
    const char *path = first->merged ? first->file : first->path;
    g_autofree char *problem = g_strdup_printf("nothing in %s matches", path);
    if (filter->tuned_only && only_stats(results))
        mb_refuse(error,
                  "%s has a time of cudamuca's, but no variants" MB_REMEDY
                  "Give the folder of a tuning run",
                  path);
    else if (results->jobs->len)
        mb_refuse_listing(error, problem, results->jobs);
    else
        mb_refuse(error,
                  "%s holds no results" MB_REMEDY "Run a config first, or name a result folder",
                  path);
    return NULL;
}

/* "-L 8,16 --device gpu". Release with g_free. */
static char *filter_text(const mb_filter *filter)
{
    g_autoptr(GString) text = g_string_new("");
    for (size_t i = 0; i < json_array_size(filter->sizes); i++)
        g_string_append_printf(text, "%s%" JSON_INTEGER_FORMAT, i ? "," : " -L ",
                               json_integer_value(json_array_get(filter->sizes, i)));
    if (filter->device)
        g_string_append_printf(text, " --device %s", filter->device);
    if (filter->workload)
        g_string_append_printf(text, " --set workload=%s", filter->workload);
    const char *key = NULL;
    json_t *typed = NULL;
    json_object_foreach (filter->settings, key, typed)
        g_string_append_printf(text, " --set problem.%s=%s", key, json_string_value(typed));
    return g_strdup(g_strchug(text->str));
}

static void notice_unmatched(const mb_filter *filter, const mb_results *results,
                             const GPtrArray *jobs)
{
    for (size_t i = 0; i < json_array_size(filter->sizes); i++) {
        const json_int_t L = json_integer_value(json_array_get(filter->sizes, i));
        bool found = false;
        for (size_t j = 0; j < jobs->len; j++)
            found |= ((const mb_recorded_job *)jobs->pdata[j])->L == L;
        if (!found)
            mb_notice("nothing matches at L=%" JSON_INTEGER_FORMAT, L);
    }
    for (size_t i = 0; i < results->origins->len; i++) {
        const mb_result_source *origin = results->origins->pdata[i];
        bool found = false;
        for (size_t j = 0; j < jobs->len; j++)
            found |= ((const mb_recorded_job *)jobs->pdata[j])->origin == origin;
        if (!found)
            mb_notice("nothing in %s matches, so it is left out", origin->path);
    }
}

mb_results *mb_filter_results(const mb_filter *filter, const mb_results *results, mb_error *error)
{
    g_autoptr(GPtrArray) jobs = mb_filter_jobs(filter, results, error);
    if (!jobs)
        return NULL;
    notice_unmatched(filter, results, jobs);
    g_autofree char *text = filter_text(filter);
    return mb_results_narrowed(results, jobs, text);
}

bool mb_print_or_write(const GString *text, mb_output *output, const char *name, mb_error *error)
{
    if (!output) {
        fputs(text->str, stdout);
        return true;
    }
    if (!mb_output_write(output, name, text, error))
        return false;
    g_autofree char *path = g_build_filename(mb_output_folder(output), name, NULL);
    puts(path);
    return true;
}
