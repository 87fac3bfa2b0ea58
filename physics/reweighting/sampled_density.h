/* A density of states with its jackknife samples, and the observables that it gives at any β. */
#ifndef MB_REWEIGHTING_SAMPLED_DENSITY_H
#define MB_REWEIGHTING_SAMPLED_DENSITY_H

#include "physics/statistics/propagated.h"

#include <glib.h>
#include <stdbool.h>

typedef enum {
    MB_OBS_ENERGY,
    MB_OBS_SPECIFIC_HEAT,
    MB_OBS_ABS_M,
    MB_OBS_SUSCEPTIBILITY,
    MB_OBS_BINDER,
    MB_OBS_BINDER_DERIVATIVE,
    MB_OBS_LN_M_DERIVATIVE,
    MB_OBSERVABLES
} mb_observable;

/* As in the files. */
extern const char *const mb_observable_names[MB_OBSERVABLES];

/* What a sample has for each level of the energy. The last three are means. */
enum {
    MB_LEVEL_LN_G,
    MB_LEVEL_SAMPLES,
    MB_LEVEL_ABS_M,
    MB_LEVEL_M2,
    MB_LEVEL_M4,
    MB_LEVEL_COLUMNS
};

/* It owns its arrays. */
typedef struct {
    double sites;
    size_t levels, groups;
    size_t columns;                /* 1 if the order parameter was not sampled */
    double *energies;              /* of the whole lattice, rising */
    double *cells;                 /* [all groups, and then without each][level][column] */
    double factors[MB_MAX_GROUPS]; /* error² = Σ factor · (sample − whole)² */
    double first_beta, last_beta;  /* it says nothing beyond these */

    /* Only if it comes from histograms, whose support is then judged at each β. */
    double *widths;      /* of each level's bin */
    double *independent; /* the number of independent measurements in it */
} mb_sampled_density;

void mb_sampled_density_free(mb_sampled_density *density);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_sampled_density, mb_sampled_density_free)

/* The observables at one β. Those that the data does not support are NaN. */
typedef struct {
    double beta;
    double spread; /* the standard deviation of the lattice's energy, even without support */
    mb_propagated of[MB_OBSERVABLES];
} mb_reweighted;

mb_reweighted mb_reweighted_at(const mb_sampled_density *density, double beta);

/* ln P(E) for each level, up to a constant, per unit of energy where levels are bins. Release with
 * g_free. */
mb_propagated *mb_ln_distribution(const mb_sampled_density *density, double beta);

#endif
