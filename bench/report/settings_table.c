/* Speed against the problem settings that were swept, with what each costs. */
#include "bench/report/tables.h"

#include <math.h>
#include <string.h>

/* Methods that are ranked have a table of their own. */
static GPtrArray *swept_settings(const GPtrArray *jobs)
{
    GPtrArray *names = mb_problem_setting_names(jobs);
    for (guint i = names->len; i-- > 0;) {
        const char *name = names->pdata[i];
        const json_t *seen = NULL;
        bool differs = false;
        for (guint j = 0; j < jobs->len; j++) {
            const mb_job *job = jobs->pdata[j];
            const json_t *value = *job->method ? NULL : json_object_get(job->problem, name);
            differs |= seen && value && !json_equal(seen, value);
            seen = value ? value : seen;
        }
        if (!differs || g_strv_contains((const char *[]){"L", "walkers", "seed", NULL}, name))
            g_ptr_array_remove_index(names, i);
    }
    return names;
}

static GPtrArray *cost_names(const GPtrArray *jobs)
{
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < jobs->len; i++) {
        const GPtrArray *costs = ((const mb_job *)jobs->pdata[i])->costs;
        for (guint j = 0; j < costs->len; j++) {
            const char *name = mb_text(costs->pdata[j], "name");
            if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
                g_ptr_array_add(names, (char *)name);
        }
    }
    return names;
}

/* Against the first job of the same workload, device and size that has a winner. */
static double relative_speed(const GPtrArray *jobs, const mb_job *job)
{
    for (guint i = 0; i < jobs->len; i++) {
        const mb_job *first = jobs->pdata[i];
        if (first->winner && first->L == job->L && strcmp(first->workload, job->workload) == 0 &&
            strcmp(first->device_name, job->device_name) == 0)
            return mb_candidate_time(first->winner).value / mb_candidate_time(job->winner).value;
    }
    return NAN;
}

/* A resumed run may have measured a cost twice; the last counts. */
static double cost_member(const mb_job *job, const char *name, const char *member)
{
    const json_t *cost = NULL;
    for (guint i = 0; i < job->costs->len; i++)
        cost = mb_is(job->costs->pdata[i], "name", name) ? job->costs->pdata[i] : cost;
    return json_is_number(json_object_get(cost, member)) ? mb_real(cost, member) : NAN;
}

static bool has_errors(const GPtrArray *jobs, const char *name)
{
    for (guint i = 0; i < jobs->len; i++)
        if (isfinite(cost_member(jobs->pdata[i], name, "uncertainty")))
            return true;
    return false;
}

mb_table *mb_settings_table(const mb_results *results)
{
    const GPtrArray *jobs = results->jobs;
    g_autoptr(GPtrArray) settings = swept_settings(jobs);
    g_autoptr(GPtrArray) costs = cost_names(jobs);
    mb_table *table = mb_table_new("device", "L", NULL);
    mb_columns_named(table, settings);
    mb_table_column(table, "ns/%s", results->unit);
    mb_table_column(table, "95%% interval");
    mb_table_column(table, "relative speed");
    for (guint i = 0; i < costs->len; i++) {
        mb_table_column(table, "%s", (const char *)costs->pdata[i]);
        if (has_errors(jobs, costs->pdata[i]))
            mb_table_column(table, "its error");
    }
    for (guint i = 0; i < jobs->len && settings->len > 0; i++) {
        const mb_job *job = jobs->pdata[i];
        mb_table_text(table, job->device_name);
        mb_table_json(table, json_object_get(job->problem, "L"));
        mb_cells_members(table, job->problem, settings);
        mb_cells_interval(table, mb_candidate_time(job->winner));
        mb_table_rounded(table, relative_speed(jobs, job), 3);
        for (guint j = 0; j < costs->len; j++) {
            mb_table_real(table, cost_member(job, costs->pdata[j], "value"), 3);
            if (has_errors(jobs, costs->pdata[j]))
                mb_table_real(table, cost_member(job, costs->pdata[j], "uncertainty"), 2);
        }
    }
    return table;
}
