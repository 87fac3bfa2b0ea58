/* Canonical averages from a density of states, in log space. Only the spectrum's `open` bins
 * count. */
#ifndef MB_DENSITY_OF_STATES_REWEIGHT_H
#define MB_DENSITY_OF_STATES_REWEIGHT_H

#include "physics/density_of_states/spectrum.h"

#include <glib.h>

/* All per site. The free energy is −INFINITY at β = 0. */
typedef struct {
    double energy, specific_heat, free_energy, entropy;
} mb_thermo;

/* From ln Z and the mean and variance of the whole lattice's energy. */
mb_thermo mb_thermo_of(double beta, double sites, double ln_z, double mean, double variance);

/* ln Z. If `probability` is not NULL it receives P(E) for every bin. */
double mb_ln_z(const mb_spectrum *spectrum, const double *ln_g, double beta, double *probability);

/* `probability` receives P(E) for every bin. */
mb_thermo mb_reweight(const mb_spectrum *spectrum, const double *ln_g, double beta,
                      double *probability);

#endif
