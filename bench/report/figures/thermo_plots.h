/* The observables of one or more runs against β, and their distributions of the energy. */
#ifndef MB_FIGURES_THERMO_PLOTS_H
#define MB_FIGURES_THERMO_PLOTS_H

#include "bench/report/data/study.h"
#include "bench/report/figures/xy_plot.h"

/* Runs that share figures, each as a series. */
typedef struct {
    const mb_study *study;
    const GPtrArray *runs;
    enum { MB_BY_SIZE, MB_BY_FAMILY, MB_ONE_RUN } titles;
    const char *heading;
    const char *suffix; /* of the figures' names */
    mb_figures *figures;
    json_t *captions; /* by the figure's name, in the page's order */
} mb_run_plots;

typedef struct {
    double from, to;
} mb_beta_range;

/* That of a run's temperatures and peaks, and a little more of its curves. It is empty, with
 * from > to, if the run has no results. */
mb_beta_range mb_whole_range(const mb_run_plots *self, const mb_stored_run *run);

/* The same, but for a run of all temperatures only the part around its specific heat's peak. */
mb_beta_range mb_interesting_range(const mb_run_plots *self, const mb_stored_run *run);

/* How the data of a run is scaled: x = (β − origin) · x_factor, and y is multiplied by y_factor. */
typedef struct {
    double origin, x_factor, y_factor;
} mb_scaling;

/* Add the series of the run with this index: its points of thermo.csv, and its reweighted curves or
 * else a line through them. `scaling` may be NULL. */
void mb_plot_run(const mb_run_plots *self, guint index, const char *observable,
                 const mb_scaling *scaling, mb_xy_plot *plot);

/* The runs' series of an observable, with its peaks and exact curves. */
mb_xy_plot *mb_observable_plot(const mb_run_plots *self, const char *observable,
                               mb_beta_range range);

/* Add the figure `stem` with the suffix, unless the plot is empty. `estimates` is as for
 * mb_xy_plot_add. */
bool mb_run_plots_add(const mb_run_plots *self, const mb_xy_plot *plot, const mb_table *estimates,
                      const char *stem, const char *caption, mb_error *error);

/* Add a figure for each observable of the runs' thermo.csv. */
bool mb_plot_observables(const mb_run_plots *self, mb_error *error);

/* Add the figure of ln P(E) against E/N. */
bool mb_plot_distributions(const mb_run_plots *self, mb_error *error);

#endif
