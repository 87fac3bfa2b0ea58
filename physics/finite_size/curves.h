/* One lattice size's observables as functions of β, with their jackknife samples. */
#ifndef MB_FINITE_SIZE_CURVES_H
#define MB_FINITE_SIZE_CURVES_H

#include "engine/simulate/transition.h"
#include "physics/reweighting/sampled_density.h"

typedef struct {
    double value, error; /* NaN if unknown */
} mb_with_error;

typedef struct {
    double beta;
    mb_with_error tau;
} mb_timed_temperature;

/* Points of one stretch have support all the way between them. */
typedef struct {
    mb_reweighted at;
    unsigned stretch;
} mb_traced_point;

typedef struct {
    double L, sites;
    mb_transition_kind transition;
    GArray *points; /* of mb_traced_point, by rising β */

    /* Of mb_sampled_density, by rising β. If this is NULL, the points are the simulated
     * temperatures, and only their Binder cumulant is known, which is interpolated. */
    GPtrArray *densities;

    /* The caller may fill these in. */
    GArray *times; /* of mb_timed_temperature: the order parameter's autocorrelation times */
    mb_with_error beta_equal_weight;
    double beta_equal_height;
} mb_curves;

/* It takes over `densities`, and traces them wherever they have support. */
mb_curves *mb_curves_new(double L, double sites, mb_transition_kind transition,
                         GPtrArray *densities);
void mb_curves_free(mb_curves *curves);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_curves, mb_curves_free)

/* For curves without densities, by rising β. */
void mb_curves_add_binder(mb_curves *curves, double beta, const mb_propagated *binder);

static inline const mb_traced_point *mb_curves_point(const mb_curves *curves, size_t index)
{
    return &g_array_index(curves->points, mb_traced_point, index);
}

/* Whether they are reweighted from the histograms of simulated temperatures. */
bool mb_curves_are_canonical(const mb_curves *curves);

/* The density whose range holds this β, or NULL. */
const mb_sampled_density *mb_curves_density(const mb_curves *curves, double beta);

mb_reweighted mb_curves_at(const mb_curves *curves, double beta);

mb_with_error mb_with_its_error(const mb_propagated *x);

#endif
