#include "bench/report/data/device_jobs.h"

#include "bench/report/data/comparable.h"

#include <string.h>

static void free_device_jobs(void *pointer)
{
    mb_device_jobs *device_jobs = pointer;
    g_ptr_array_unref(device_jobs->jobs);
    g_free(device_jobs->name);
    g_free(device_jobs);
}

static bool related(const mb_recorded_job *a, const mb_recorded_job *b)
{
    return (a->origin == b->origin || strcmp(a->series, b->series) == 0) &&
           strcmp(a->device_name, b->device_name) == 0 && strcmp(a->workload, b->workload) == 0 &&
           mb_same_unit(a, b) && strcmp(a->method, b->method) == 0;
}

static bool starts_with_parts(const char *series, const char *name)
{
    return g_str_has_prefix(series, name) &&
           (!series[strlen(name)] || g_str_has_prefix(series + strlen(name), ", "));
}

/* Every series starts with its device's name, so the group's name keeps that much. */
static void join(mb_device_jobs *device_jobs, mb_recorded_job *job)
{
    g_ptr_array_add(device_jobs->jobs, job);
    while (!starts_with_parts(job->series, device_jobs->name))
        *g_strrstr(device_jobs->name, ", ") = '\0';
}

GPtrArray *mb_jobs_by_device(const mb_results *results, size_t most_jobs)
{
    GPtrArray *by_device = g_ptr_array_new_with_free_func(free_device_jobs);
    for (size_t i = 0; i < results->jobs->len; i++) {
        mb_recorded_job *job = results->jobs->pdata[i];
        if (job->origin->stats)
            continue;
        mb_device_jobs *device_jobs = NULL;
        for (size_t j = 0; j < by_device->len && !device_jobs; j++) {
            mb_device_jobs *known = by_device->pdata[j];
            device_jobs = known->jobs->len < most_jobs && related(known->first, job) ? known : NULL;
        }
        if (!device_jobs) {
            device_jobs = g_new(mb_device_jobs, 1);
            *device_jobs = (mb_device_jobs){g_ptr_array_new(), job, g_strdup(job->series)};
            g_ptr_array_add(by_device, device_jobs);
        }
        join(device_jobs, job);
    }
    return by_device;
}

char *mb_device_jobs_label(const mb_device_jobs *device_jobs, const mb_recorded_job *job)
{
    g_autofree char *title = mb_recorded_job_title(job);
    const char *rest = title + strlen(device_jobs->name);
    return g_strdup(*rest ? rest + strlen(", ") : rest);
}

char *mb_device_jobs_list_label(const mb_device_jobs *device_jobs, const mb_recorded_job *job)
{
    g_autofree char *label = mb_device_jobs_label(device_jobs, job);
    g_auto(GStrv) parts = g_strsplit(*label ? label : "this problem", ", ", -1);
    return g_strjoinv(" ", parts);
}

char *mb_device_jobs_title(const mb_device_jobs *device_jobs)
{
    g_autofree char *units = mb_recorded_job_units(device_jobs->first);
    return g_strconcat(device_jobs->name, *units ? ", " : "", units, NULL);
}
