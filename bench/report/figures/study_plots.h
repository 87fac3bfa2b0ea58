/* The figures that compare runs: the finite-size scaling of a family, and the differences within an
 * overlay. */
#ifndef MB_FIGURES_STUDY_PLOTS_H
#define MB_FIGURES_STUDY_PLOTS_H

#include "bench/report/figures/thermo_plots.h"

/* Add the crossing, the collapses, and two figures for each fitted quantity. `self` has the runs of
 * the family with this analysis. */
bool mb_plot_scaling(const mb_run_plots *self, const mb_fss *fss, mb_error *error);

/* Add the differences of each further run of `self` from its first. */
bool mb_plot_differences(const mb_run_plots *self, mb_error *error);

#endif
