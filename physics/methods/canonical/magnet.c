/* The moments and observables that all magnets share. */
#include "physics/methods/canonical/canonical.h"

#include <math.h>

mb_canonical_model mb_magnet_model(const mb_problem *problem, mb_state *state, unsigned dimensions,
                                   uint64_t sites)
{
    return (mb_canonical_model){
        .problem = problem,
        .state = state,
        .dimensions = dimensions,
        .sites = sites,
        .chains = state->walkers,
        .magnet = true,
        .moments = MB_MAGNET_MOMENTS,
        .observables = MB_MAGNET_OBSERVABLES,
        .derive = mb_magnet_derive,
    };
}

void mb_magnet_moments(double energy, double order, double *moments)
{
    moments[0] = energy;
    moments[1] = fabs(order);
    moments[2] = energy * energy;
    moments[3] = order * order;
    moments[4] = moments[3] * moments[3];
}

void mb_magnet_derive(const mb_canonical_model *model, double beta, const double *means,
                      double *observables)
{
    double sites = (double)model->sites;
    observables[0] = means[0];
    observables[1] = beta * beta * sites * (means[2] - means[0] * means[0]);
    observables[2] = means[1];
    observables[3] = beta * sites * (means[3] - means[1] * means[1]);
    observables[4] = 1 - means[4] / (3 * means[3] * means[3]);
}
