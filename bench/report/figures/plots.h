/* The figures of tuning runs. One that has no data is left out. */
#ifndef MB_FIGURES_PLOTS_H
#define MB_FIGURES_PLOTS_H

#include "bench/report/data/device_jobs.h"
#include "bench/report/data/experiment.h"
#include "bench/report/data/suite.h"
#include "bench/report/figures/chart.h"

typedef struct {
    const char *topic; /* suite, ranking, scaling, floor, walkers, pairs, sweep, knobs or search */
    char *name, *caption;
} mb_plot;

typedef struct {
    const mb_results *results;
    mb_figures *figures;
    GPtrArray *made; /* mb_plot */
    mb_table *fixed; /* what the experiments hold fixed, a row per job and figure */
    size_t unshown;  /* jobs beyond the last figure of a topic that has a panel per device */
    /* There are too many workloads for each to have those figures, so none has. */
    bool overview;
} mb_plots;

/* Write the data and scripts, and draw them. */
mb_plots *mb_plots_draw(const mb_results *results, const mb_suite *suite, mb_output *output,
                        int columns, mb_error *error);
void mb_plots_free(mb_plots *plots);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_plots, mb_plots_free)

/* The rest is shared by the files that make the figures. */

/* Which figure of a topic: "knobs-2-part3". Both numbers count from 1. */
typedef struct {
    const char *topic;
    int number, part;
} mb_plot_name;

/* Add a chart, unless it is empty. Its caption is `subject`, then what the markers mean, and then
 * what these jobs ran on. */
bool mb_plots_add(mb_plots *plots, mb_chart *chart, mb_plot_name name, const char *subject,
                  const GPtrArray *jobs, mb_error *error);

/* A chart of time per unit of work. */
mb_chart *mb_time_chart(mb_chart_form form, const char *unit, const char *x_name,
                        const char *x_label);

/* The workload of these jobs, and the settings besides L, walkers and seed that they share:
 * "ising2d, rounds=10". Release with g_free. */
char *mb_shared_settings(const GPtrArray *jobs);

/* The figures against L, in size_plots.c: ranking, scaling and floor. */
bool mb_plot_sizes(mb_plots *plots, mb_error *error);

/* In suite_plot.c. */
bool mb_plot_suite(mb_plots *plots, const mb_suite *suite, mb_error *error);

/* Jobs of one workload and unit that share a figure, with a panel per device and a series per job.
 */
typedef struct {
    mb_plots *plots;
    GPtrArray *by_device, *jobs;
    const mb_recorded_job *first;
    int number; /* from 1 */
} mb_plot_batch;

/* Their figures, in experiment_plots.c and search_plot.c. */
bool mb_plot_experiments(const mb_plot_batch *batch, mb_error *error);
bool mb_plot_search(const mb_plot_batch *batch, mb_error *error);

/* Begin the series of one of a device's jobs. It has the same style in every figure. */
void mb_chart_job_series(mb_chart *chart, const mb_device_jobs *device_jobs, size_t index);

#endif
