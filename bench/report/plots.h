/* The figures of tuning runs. One that has no data is left out. */
#ifndef MB_PLOTS_H
#define MB_PLOTS_H

#include "bench/report/chart.h"

typedef struct {
    const char *topic; /* ranking, scaling, floor, walkers, pairs, sweep, knobs or search */
    char *name, *caption;
} mb_plot;

typedef struct {
    const mb_results *results;
    mb_figures *figures;
    GPtrArray *made; /* mb_plot */
    mb_table *held;  /* what the pairs and sweep figures hold fixed, a row per job and figure */
    size_t unshown;  /* jobs beyond the last figure of a topic that has a series per job */
} mb_plots;

/* Write the data and scripts into `folder`, and draw them. */
mb_plots *mb_plots_draw(const mb_results *results, const char *folder, int columns,
                        mb_error *error);
void mb_plots_free(mb_plots *plots);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_plots, mb_plots_free)

/* Jobs of one workload that share a figure, with a series each. */
typedef struct {
    mb_plots *plots;
    GPtrArray *jobs;
    const char *unit;
    int number; /* of the batch, from 1 */
    int part;   /* of a figure that is too wide for one, from 1 */
} mb_batch;

/* The number of the job's series, from 1; for NULL, the number of series. */
int mb_series_style(const mb_results *results, const mb_job *job);

/* A chart of time per unit of work. */
mb_chart *mb_time_chart(const char *unit, const char *x_name);

/* Begin the series of one of the batch's jobs. */
void mb_batch_series(const mb_batch *batch, size_t index, mb_chart *chart);

/* Finish a chart; `figure.name` is its topic. */
bool mb_batch_add(const mb_batch *batch, mb_chart *chart, mb_figure figure, const char *caption,
                  mb_error *error);

/* The figures about knobs, in knob_plots.c. */
bool mb_plot_pairs(const mb_batch *batch, mb_error *error);
bool mb_plot_sweep(const mb_batch *batch, mb_error *error);
bool mb_plot_knobs(const mb_batch *batch, mb_error *error);

#endif
