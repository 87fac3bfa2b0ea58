#include "bench/report/tables/cuda_tables.h"

#include "bench/report/tables/tables.h"

#include <math.h>

const char *mb_weights_word(const char *value)
{
    return g_str_equal(value, "global")    ? "buffer"
           : g_str_equal(value, "image2d") ? "texture"
                                           : value;
}

/* The device is named only where there are several. `columns` ends with NULL. */
static mb_table *new_table(const GPtrArray *runs, const char *const *columns)
{
    mb_table *table = runs->len > 1 ? mb_table_new("device", "L", NULL) : mb_table_new("L", NULL);
    for (; *columns; columns++)
        mb_table_column(table, "%s", *columns);
    return table;
}

static void begin_row(mb_table *table, const GPtrArray *runs, const mb_recorded_job *job)
{
    if (runs->len > 1)
        mb_table_text(table, job->series);
    mb_table_integer(table, job->L);
}

/* Without a value, the cell says what became of the candidate. */
static void add_estimate(mb_table *table, mb_estimate estimate, const json_t *candidate)
{
    if (isfinite(estimate.value)) {
        mb_cells_interval(table, estimate);
        return;
    }
    const bool failed =
        candidate && !mb_candidate_ok(candidate) && !mb_is(candidate, "status", "declined");
    mb_table_text(table, failed ? mb_candidate_status(candidate) : "not measured");
    mb_table_text(table, "");
}

mb_table *mb_cuda_times_table(const GPtrArray *runs)
{
    mb_table *table = new_table(
        runs, (const char *[]){"weights", "histogram", "OpenCL ns/flip", "OpenCL interval",
                               "CUDA ns/flip", "CUDA interval", "ratio", "ratio interval", NULL});
    for (guint i = 0; i < runs->len; i++) {
        const GArray *pairs = ((const mb_cuda_run *)runs->pdata[i])->pairs;
        for (guint j = 0; j < pairs->len; j++) {
            const mb_cuda_pair *pair = &g_array_index(pairs, mb_cuda_pair, j);
            begin_row(table, runs, pair->job);
            mb_table_text(table, mb_weights_word(pair->weights));
            mb_table_text(table, pair->histogram);
            for (int runtime = 0; runtime < MB_RUNTIMES; runtime++)
                add_estimate(table, mb_candidate_time(pair->candidates[runtime]),
                             pair->candidates[runtime]);
            add_estimate(table, mb_cuda_pair_ratio(pair), NULL);
        }
    }
    return table;
}

static void add_change(mb_table *table, const mb_memory_change *change)
{
    const mb_cuda_pair *changed = change->changed;
    mb_table_textf(table, "%s%s", change->of_weights ? "buffer to " : "",
                   mb_weights_word(changed->weights));
    mb_table_textf(table, "%s%s", change->of_weights ? "" : "global to ", changed->histogram);
    for (int runtime = 0; runtime < MB_RUNTIMES; runtime++)
        add_estimate(table, mb_memory_change_ratio(change, runtime), NULL);
}

mb_table *mb_cuda_memory_table(const GPtrArray *runs)
{
    mb_table *table =
        new_table(runs, (const char *[]){"weights", "histogram", "OpenCL ratio", "OpenCL interval",
                                         "CUDA ratio", "CUDA interval", NULL});
    for (guint i = 0; i < runs->len; i++) {
        g_autoptr(GArray) changes = mb_memory_changes(runs->pdata[i]);
        for (guint j = 0; j < changes->len; j++) {
            const mb_memory_change *change = &g_array_index(changes, mb_memory_change, j);
            begin_row(table, runs, change->changed->job);
            add_change(table, change);
        }
    }
    return table;
}
