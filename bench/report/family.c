#include "bench/report/family.h"

#include <string.h>

static void free_family(void *pointer)
{
    mb_family *family = pointer;
    g_ptr_array_unref(family->jobs);
    g_free(family->name);
    g_free(family);
}

static bool related(const mb_job *a, const mb_job *b)
{
    return (a->origin == b->origin || strcmp(a->series, b->series) == 0) &&
           strcmp(a->device_name, b->device_name) == 0 && strcmp(a->workload, b->workload) == 0 &&
           strcmp(a->unit, b->unit) == 0 && strcmp(a->method, b->method) == 0;
}

static bool starts_with_parts(const char *series, const char *name)
{
    return g_str_has_prefix(series, name) &&
           (!series[strlen(name)] || g_str_has_prefix(series + strlen(name), ", "));
}

/* Every series starts with its device's name, so the family's name keeps that much. */
static void join(mb_family *family, mb_job *job)
{
    g_ptr_array_add(family->jobs, job);
    while (!starts_with_parts(job->series, family->name))
        *g_strrstr(family->name, ", ") = '\0';
}

GPtrArray *mb_families(const mb_results *results, size_t most_jobs)
{
    GPtrArray *families = g_ptr_array_new_with_free_func(free_family);
    for (size_t i = 0; i < results->jobs->len; i++) {
        mb_job *job = results->jobs->pdata[i];
        mb_family *family = NULL;
        for (size_t j = 0; j < families->len && !family; j++) {
            mb_family *known = families->pdata[j];
            family = known->jobs->len < most_jobs && related(known->first, job) ? known : NULL;
        }
        if (!family) {
            family = g_new(mb_family, 1);
            *family = (mb_family){g_ptr_array_new(), job, g_strdup(job->series)};
            g_ptr_array_add(families, family);
        }
        join(family, job);
    }
    return families;
}

char *mb_family_label(const mb_family *family, const mb_job *job)
{
    g_autofree char *title = mb_job_title(job);
    const char *rest = title + strlen(family->name);
    return g_strdup(*rest ? rest + strlen(", ") : rest);
}

char *mb_family_list_label(const mb_family *family, const mb_job *job)
{
    g_autofree char *label = mb_family_label(family, job);
    g_auto(GStrv) parts = g_strsplit(*label ? label : "this problem", ", ", -1);
    return g_strjoinv(" ", parts);
}

char *mb_family_title(const mb_family *family)
{
    g_autofree char *units = mb_job_units(family->first);
    return g_strconcat(family->name, *units ? ", " : "", units, NULL);
}
