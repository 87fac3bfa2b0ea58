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

bool mb_filter_parse(const mb_arguments *arguments, const char *size, mb_filter *filter,
                     mb_error *error)
{
    *filter = (mb_filter){.device = arguments->device, .settings = json_object()};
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
            size = size ? size : value;
        else
            json_object_set_new(filter->settings, key, mb_json_string(value));
    }
    return mb_positive_option("-L", size, &filter->L, error);
}

void mb_filter_clear(mb_filter *filter)
{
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

static bool has_setting(const mb_recorded_job *job, const char *key, const char *typed)
{
    const json_t *value = json_object_get(job->problem, key);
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

static bool passes(const mb_filter *filter, const mb_recorded_job *job, bool whole_name)
{
    const char *key = NULL;
    json_t *typed = NULL;
    json_object_foreach (filter->settings, key, typed)
        if (!has_setting(job, key, json_string_value(typed)))
            return false;
    if ((filter->L && job->L != filter->L) ||
        (filter->workload && strcmp(filter->workload, job->workload) != 0))
        return false;
    if (!filter->device)
        return true;
    mb_device device = mb_recorded_job_device(job);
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
            mb_notice(
                "%s: the run did not finish, so results may be missing. Continue with --resume",
                origin->path);
    }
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
    const char *path = ((const mb_result_source *)results->origins->pdata[0])->path;
    g_autofree char *problem = g_strdup_printf("nothing in %s matches", path);
    if (results->jobs->len)
        mb_refuse_listing(error, problem, results->jobs);
    else
        mb_refuse(error,
                  "%s holds no results" MB_REMEDY "Run a config first, or name a result folder",
                  path);
    return NULL;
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
