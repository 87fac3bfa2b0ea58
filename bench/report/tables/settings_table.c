/* The table of speed against the problem settings that were swept, with their trade-offs. */
#include "bench/report/tables/tables.h"

#include "bench/report/data/comparable.h"

#include <math.h>
#include <string.h>

/* Whether another job of the workload differs in this. Ranked methods have a table of their own. */
static bool is_swept(const GPtrArray *jobs, const mb_recorded_job *job, const char *name)
{
    const json_t *value = json_object_get(job->problem, name);
    if (!value || *job->method ||
        g_strv_contains((const char *[]){"L", "walkers", "seed", NULL}, name))
        return false;
    for (guint i = 0; i < jobs->len; i++) {
        const mb_recorded_job *other = jobs->pdata[i];
        const json_t *its = json_object_get(other->problem, name);
        if (its && !json_equal(its, value) && !*other->method &&
            strcmp(other->workload, job->workload) == 0)
            return true;
    }
    return false;
}

/* Returns the swept settings, and adds to `rows` the jobs that have one. */
static GPtrArray *swept_settings(const GPtrArray *jobs, GPtrArray *rows)
{
    GPtrArray *swept = g_ptr_array_new();
    g_autoptr(GPtrArray) names = mb_problem_setting_names(jobs);
    for (guint j = 0; j < jobs->len; j++) {
        for (guint i = 0; i < names->len; i++) {
            if (!is_swept(jobs, jobs->pdata[j], names->pdata[i]))
                continue;
            if (!g_ptr_array_find(swept, names->pdata[i], NULL))
                g_ptr_array_add(swept, names->pdata[i]);
            if (!g_ptr_array_find(rows, jobs->pdata[j], NULL))
                g_ptr_array_add(rows, jobs->pdata[j]);
        }
    }
    return swept;
}

static bool several_workloads(const GPtrArray *jobs)
{
    for (guint i = 1; i < jobs->len; i++)
        if (strcmp(((const mb_recorded_job *)jobs->pdata[i])->workload,
                   ((const mb_recorded_job *)jobs->pdata[0])->workload) != 0)
            return true;
    return false;
}

static GPtrArray *tradeoff_names(const GPtrArray *jobs)
{
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < jobs->len; i++) {
        const GPtrArray *tradeoffs = ((const mb_recorded_job *)jobs->pdata[i])->tradeoffs;
        for (guint j = 0; j < tradeoffs->len; j++) {
            const char *name = mb_text(tradeoffs->pdata[j], "name");
            if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
                g_ptr_array_add(names, (char *)name);
        }
    }
    return names;
}

static bool timed_alike(const mb_recorded_job *a, const mb_recorded_job *b)
{
    return mb_same_unit(a, b) && mb_candidate_basis(a->winner) == mb_candidate_basis(b->winner);
}

/* Against the first job of the same workload, device and size that has a winner, if their times
 * are of one kind. */
static double relative_speed(const GPtrArray *jobs, const mb_recorded_job *job)
{
    for (guint i = 0; i < jobs->len; i++) {
        const mb_recorded_job *first = jobs->pdata[i];
        if (first->winner && first->L == job->L && strcmp(first->workload, job->workload) == 0 &&
            strcmp(first->device_name, job->device_name) == 0)
            return timed_alike(first, job) ? mb_candidate_time(first->winner).value /
                                                 mb_candidate_time(job->winner).value
                                           : NAN;
    }
    return NAN;
}

/* A resumed run may have measured a trade-off twice; the last counts. */
static double tradeoff_member(const mb_recorded_job *job, const char *name, const char *member)
{
    const json_t *tradeoff = NULL;
    for (guint i = 0; i < job->tradeoffs->len; i++)
        tradeoff =
            mb_is(job->tradeoffs->pdata[i], "name", name) ? job->tradeoffs->pdata[i] : tradeoff;
    return json_is_number(json_object_get(tradeoff, member)) ? mb_real(tradeoff, member) : NAN;
}

static bool has_errors(const GPtrArray *jobs, const char *name)
{
    for (guint i = 0; i < jobs->len; i++)
        if (isfinite(tradeoff_member(jobs->pdata[i], name, "uncertainty")))
            return true;
    return false;
}

mb_table *mb_settings_table(const mb_results *results)
{
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    g_autoptr(GPtrArray) settings = swept_settings(results->jobs, jobs);
    const bool mixed = several_workloads(results->jobs);
    g_autoptr(GPtrArray) tradeoffs = tradeoff_names(jobs);
    mb_table *table = mb_table_new("device", "L", NULL);
    if (mixed)
        mb_table_column(table, "workload");
    mb_columns_named(table, settings);
    mb_columns_time(table, results);
    mb_table_column(table, "95%% interval");
    mb_table_column(table, "relative speed");
    for (guint i = 0; i < tradeoffs->len; i++) {
        mb_table_column(table, "%s", (const char *)tradeoffs->pdata[i]);
        if (has_errors(jobs, tradeoffs->pdata[i]))
            mb_table_column(table, "its error");
    }
    for (guint i = 0; i < jobs->len; i++) {
        const mb_recorded_job *job = jobs->pdata[i];
        mb_table_textf(table, "%s%s", job->device_name,
                       mb_recorded_job_wall_clock(job) ? ", wall clock" : "");
        mb_table_json(table, json_object_get(job->problem, "L"));
        if (mixed)
            mb_table_text(table, job->workload);
        mb_cells_members(table, job->problem, settings);
        mb_cells_unit(table, results, job);
        mb_cells_interval(table, mb_candidate_time(job->winner));
        mb_table_rounded(table, relative_speed(jobs, job), 3);
        for (guint j = 0; j < tradeoffs->len; j++) {
            mb_table_real(table, tradeoff_member(job, tradeoffs->pdata[j], "value"), 3);
            if (has_errors(jobs, tradeoffs->pdata[j]))
                mb_table_real(table, tradeoff_member(job, tradeoffs->pdata[j], "uncertainty"), 2);
        }
    }
    return table;
}
