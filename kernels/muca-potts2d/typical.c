/* Makes the state on which variants are verified and timed. It is like that of a converged run:
 * roughly flat weights, and walkers all over the spectrum. */
#include "kernels/muca-potts2d/model.h"

#include <math.h>

enum { MOST_SAMPLES = 256, SAMPLED_SITES = 1 << 21, CLOSING_POWER = 11 };

/* The share of like bonds in the disordered phase: that of a tree, the first loop's part, and a
 * steep term that takes it to the exact value at the transition. */
static double hot_like_share(double q, double beta, const mb_potts_transition *exact)
{
    double shares[2];
    double x[2];
    for (int i = 0; i < 2; i++) {
        double boltzmann = exp(i ? exact->beta : beta);
        double tree = boltzmann / (boltzmann + q - 1);
        x[i] = (boltzmann - 1) / (boltzmann + q - 1);
        shares[i] = tree + 2 * (q - 1) * pow(x[i], 3) * tree * (1 - x[i]);
    }
    return shares[0] +
           (-exact->disordered_energy / 2 - shares[1]) * pow(x[0] / x[1], CLOSING_POWER);
}

/* The ordered phase is the dual of the disordered one. */
static double like_share(double q, double beta, const mb_potts_transition *exact)
{
    if (beta <= exact->beta)
        return hot_like_share(q, beta, exact);
    double dual = log1p(q / expm1(beta));
    return (1 + expm1(-dual) * hot_like_share(q, dual, exact)) / -expm1(-beta);
}

/* The slope of ln g, which between the two phases is the transition's β. */
static double slope_at(const mb_walk *walk, double bin, const mb_potts_transition *exact)
{
    double hot = -16;
    double cold = 16;
    for (int i = 0; i < 24; i++) {
        double beta = (hot + cold) / 2;
        double unlike = 2 * (double)walk->sites * (1 - like_share(walk->states, beta, exact));
        *(unlike > bin ? &hot : &cold) = beta;
    }
    return hot;
}

/* ln W = −ln g. Two interfaces lower g between the phases, and there are q ordered ones. */
static double *rough_weights(const mb_walk *walk)
{
    const mb_potts_transition exact = mb_potts_transition_of(walk->states);
    const double barrier = 2 * exact.interface_tension * (double)walk->L;
    const double latent_heat = exact.disordered_energy - exact.ordered_energy;
    double *ln_weight = g_new0(double, walk->bins);
    double entropy = 0;
    for (size_t bin = 1; bin < walk->bins; bin++) {
        entropy += slope_at(walk, (double)bin - 0.5, &exact);
        ln_weight[bin] = -entropy;
        double above = (double)bin / (double)walk->sites - 2 - exact.ordered_energy;
        double melted = above <= 0 ? 0 : above >= latent_heat ? 1 : above / latent_heat;
        ln_weight[bin] += barrier * sin(G_PI * melted) + melted * log(walk->states);
    }
    return ln_weight;
}

void mb_muca_potts_typical(const mb_problem *problem, mb_state *state)
{
    const mb_walk *walk = problem->values;
    const size_t count = CLAMP(SAMPLED_SITES / walk->sites, 16, MOST_SAMPLES);
    uint32_t bins[MOST_SAMPLES];
    g_autofree uint32_t *lattices = g_new0(uint32_t, count * walk->words);
    for (size_t i = 0; i < count; i++) {
        mb_walk_draws draws = mb_walk_draws_of(walk, i);
        bins[i] = walk->model->construct(walk, NULL, (2 * i + 1) * walk->bins / (2 * count), &draws,
                                         lattices + i * walk->words);
    }
    g_autofree double *ln_weight = rough_weights(walk);
    mb_walk_make_typical(walk, state, ln_weight, lattices, bins, count);
}
