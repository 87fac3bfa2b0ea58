/* Pictures of the lattices that a simulation has saved. */
#ifndef MB_FIGURES_LATTICE_PLOTS_H
#define MB_FIGURES_LATTICE_PLOTS_H

#include "bench/report/figures/simulation_plots.h"

/* Add a figure and its caption for some or all of the lattices in the folder's lattice.npy. Damaged
 * files give a notice and no figures. */
bool mb_lattice_plots_add(const mb_simulation_plots *plots, mb_error *error);

#endif
