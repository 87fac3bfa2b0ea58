/* The figure of a suite. Its workloads count different work, so it shows only ratios. */
#include "bench/report/figures/plots.h"

enum { MOST_DEVICES = 6, MOST_ROWS = 64 };

static void add_rows(mb_chart *chart, const mb_suite *suite, guint rows)
{
    mb_chart_name_rows(chart, "entry", "L");
    for (guint i = 0; i < rows; i++) {
        const mb_recorded_job *job = mb_suite_problem_at(suite, i)->first;
        json_auto_t *size = json_pack("[I]", (json_int_t)job->L);
        mb_chart_add_rows(chart, job->method, size);
    }
    json_auto_t *blank = json_pack("[s]", "");
    mb_chart_add_rows(chart, "score", blank);
}

bool mb_plot_suite(mb_plots *plots, const mb_suite *suite, mb_error *error)
{
    if (suite->devices->len < 2)
        return true;
    const guint rows = MIN(suite->problems->len, MOST_ROWS);
    g_autoptr(mb_chart) chart = mb_chart_new(MB_ROWS, "row", "", "speed", "speed / reference's");
    add_rows(chart, suite, rows);
    g_autofree char *note =
        g_strdup_printf("The reference is %s.", mb_suite_device_at(suite, suite->reference)->name);
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    int shown = 0;
    for (guint j = 0; j < suite->devices->len; j++) {
        const mb_suite_device *device = mb_suite_device_at(suite, j);
        g_ptr_array_add(jobs, (void *)device->first);
        if (j == suite->reference)
            continue;
        if (shown % MOST_DEVICES == 0)
            mb_chart_panel(chart, "", note);
        mb_chart_series(chart, device->name, MB_MAIN_SERIES, shown++ % MOST_DEVICES + 1);
        for (guint i = 0; i < rows; i++) {
            const mb_recorded_job *job = mb_suite_job(suite, i, j);
            if (job)
                mb_chart_point(chart,
                               (mb_point){i + 1, mb_suite_speed(suite, i, j), job, job->winner});
        }
        mb_chart_point(chart, (mb_point){.x = rows + 1, .y = device->score});
    }
    return mb_plots_add(
        plots, chart, (mb_plot_name){"suite", 1, 1},
        "Each device's speed on the suite's problems, over the reference's, and its "
        "score. The axis is stretched near 1.",
        jobs, error);
}
