#include "bench/report/tables/suite_tables.h"

#include "bench/report/data/machine_state.h"
#include "bench/report/tables/tables.h"

#include <math.h>

static void cells_problem(mb_table *table, const mb_suite *suite, guint problem)
{
    const mb_recorded_job *job = mb_suite_problem_at(suite, problem)->first;
    mb_table_text(table, *job->settings ? job->settings : job->method);
    mb_table_json(table, json_object_get(job->problem, "L"));
    mb_table_text(table, job->unit);
}

mb_table *mb_suite_times_table(const mb_suite *suite)
{
    mb_table *table = mb_table_new("entry", "L", "ns per", "weight", NULL);
    for (guint j = 0; j < suite->devices->len; j++)
        mb_table_column(table, "%s", mb_suite_device_at(suite, j)->name);
    for (guint i = 0; i < suite->problems->len; i++) {
        cells_problem(table, suite, i);
        mb_table_real(table, mb_suite_problem_at(suite, i)->weight, 3);
        for (guint j = 0; j < suite->devices->len; j++) {
            const mb_recorded_job *job = mb_suite_job(suite, i, j);
            mb_table_rounded(table, mb_candidate_time(job ? job->winner : NULL).value, 3);
        }
    }
    return table;
}

static bool has_energy(const mb_suite *suite)
{
    for (size_t i = 0; i < (size_t)suite->problems->len * suite->devices->len; i++)
        if (suite->jobs[i] && mb_candidate_energy(suite->jobs[i]->winner).value > 0)
            return true;
    return false;
}

mb_table *mb_suite_rates_table(const mb_suite *suite)
{
    const bool several = suite->devices->len > 1, energy = has_energy(suite);
    mb_table *table =
        mb_table_new("device", "entry", "L", "unit", "ns", "95% interval", "G/s", "GB/s", NULL);
    if (energy)
        mb_table_column(table, "nJ");
    if (several) {
        mb_table_column(table, "speed");
        mb_table_column(table, "its 95%% interval");
    }
    for (guint j = 0; j < suite->devices->len; j++)
        for (guint i = 0; i < suite->problems->len; i++) {
            const mb_recorded_job *job = mb_suite_job(suite, i, j);
            if (!job)
                continue;
            const mb_estimate ns = mb_candidate_time(job->winner);
            mb_table_text(table, mb_suite_device_at(suite, j)->name);
            cells_problem(table, suite, i);
            mb_cells_interval(table, ns);
            mb_table_rounded(table, 1 / ns.value, 3);
            mb_table_rounded(table, mb_recorded_job_bandwidth(job), 3);
            if (energy)
                mb_table_rounded(table, mb_candidate_energy(job->winner).value, 3);
            if (several)
                mb_cells_interval(table, mb_suite_speed(suite, i, j));
        }
    return table;
}

static int highest_first(const void *left, const void *right)
{
    const double a = fmax((*(const mb_suite_device *const *)left)->score.value, 0);
    const double b = fmax((*(const mb_suite_device *const *)right)->score.value, 0);
    return (a < b) - (a > b);
}

mb_table *mb_suite_scores_table(const mb_suite *suite)
{
    g_autoptr(GPtrArray) devices = g_ptr_array_new();
    bool priced = false;
    for (guint j = 0; j < suite->devices->len; j++) {
        g_ptr_array_add(devices, mb_suite_device_at(suite, j));
        priced |= mb_suite_device_at(suite, j)->price > 0;
    }
    g_ptr_array_sort(devices, highest_first);
    mb_table *table = mb_table_new("device", "size", "score", "95% interval", NULL);
    const char *const money[] = {"price", "price/score", "its 95% interval"};
    for (size_t i = 0; priced && i < G_N_ELEMENTS(money); i++)
        mb_table_column(table, "%s", money[i]);
    mb_table_column(table, "version");
    mb_table_column(table, "budget (s)");
    for (guint j = 0; j < devices->len; j++) {
        const mb_suite_device *device = devices->pdata[j];
        const mb_estimate score = device->score;
        const json_t *config = json_object_get(device->first->origin->header, "config");
        g_autofree char *units = mb_recorded_job_units(device->first);
        mb_table_text(table, device->name);
        mb_table_text(table, units);
        mb_cells_interval(table, score);
        if (priced) {
            mb_table_real(table, device->price, 10);
            mb_cells_interval(table,
                              (mb_estimate){device->price / score.value, device->price / score.high,
                                            device->price / score.low});
        }
        mb_table_json(table, json_object_get(config, "suite_version"));
        mb_table_json(table, json_object_get(config, "budget"));
    }
    return table;
}
