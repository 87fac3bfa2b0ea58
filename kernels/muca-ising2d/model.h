/* Multicanonical sampling of the 2D Ising model; README.md has the maths.
 *
 * There are N = L² sites and N + 1 energy bins, bin = (E + 2N)/4. Bins 1 and N − 1 cannot be
 * reached. A flip of a spin with u unlike neighbours moves the walker by 2 − u bins.
 * kernels/families/muca/walk.h has the problem's settings. */
#ifndef MB_MUCA_ISING2D_MODEL_H
#define MB_MUCA_ISING2D_MODEL_H

#include "kernels/families/muca/simulation.h"
#include "kernels/muca-ising2d/workload.h"

/* Site y·L + x is bit (site mod 32) of word site/32 of `spins`; a set bit is +1. */
static inline uint32_t mb_ising_spin(const uint32_t *spins, size_t site)
{
    return spins[site / 32] >> (site % 32) & 1;
}

static inline void mb_ising_flip(uint32_t *spins, size_t site)
{
    spins[site / 32] ^= 1U << (site % 32);
}

/* model.c */

extern const mb_walk_model mb_ising_model;

/* The change of bin if `site` were flipped. */
int mb_ising_move(const uint32_t *spins, size_t L, size_t site);

/* typical.c and tolerance.c */

/* The N + 1 values of ln W of the typical state, which are nearly flat. Release with g_free. */
double *mb_ising_onsager_weights(size_t L);

/* The members of mb_workload of the same names. */
void mb_ising_typical(const mb_problem *problem, mb_state *state);
bool mb_ising_agree(const mb_problem *problem, const mb_state *expected, const mb_state *got,
                    unsigned roles, mb_error *error);

/* simulation.c */

extern const mb_simulation mb_muca_ising2d_simulation;

/* Steps in which a walker forgets its start: about two autocorrelation times. */
double mb_ising_relaxation(size_t L);

/* time_to_sample.c */

/* Measures the work for one independent sample at the critical point, for MB_INDEPENDENT_SAMPLE. */
bool mb_ising_independent_sample(const mb_task *task, mb_solution *solution, mb_error *error);

#endif
