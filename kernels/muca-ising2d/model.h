/* The parts of the workload, for one another. */
#ifndef MB_ISING_MODEL_H
#define MB_ISING_MODEL_H

#include "kernels/muca-ising2d/ising.h"
#include "kernels/muca/method.h"

/* The sizes of a view, without its pointers. */
mb_ising_view mb_ising_shape(const json_t *problem, uint64_t walkers);

static inline uint32_t mb_ising_spin(const uint32_t *spins, size_t site)
{
    return spins[site / 32] >> (site % 32) & 1;
}

static inline void mb_ising_flip(uint32_t *spins, size_t site)
{
    spins[site / 32] ^= 1U << (site % 32);
}

/* The change of bin if `site` were flipped. */
int mb_ising_move(const uint32_t *spins, size_t L, size_t site);

/* The N + 1 values of ln W of the typical state, which are nearly flat. Release with g_free. */
double *mb_ising_onsager_weights(size_t L);

/* Steps in which a walker forgets its start: about two autocorrelation times. */
double mb_ising_relaxation(size_t L);

/* The solver of MB_INDEPENDENT_SAMPLE, at the critical point. */
bool mb_ising_independent_sample(const mb_task *task, mb_solution *solution, mb_error *error);

/* A solver of MB_LN_G_ERROR: it times a simulation, with one seed after another. That has `usual`
 * walkers for `auto`, and takes a multiple of `grain`. */
bool mb_ising_time_to_error(const mb_simulation *simulation, uint64_t usual, uint64_t grain,
                            const mb_task *task, mb_solution *solution, mb_error *error);

/* The member `construct` of mb_walk_method. */
uint32_t mb_ising_construct(const mb_walk_view *shape, const bool *open, size_t target,
                            mb_walk_draws *draws, uint32_t *spins);

/* The members of mb_workload of the same names. */
mb_state *mb_ising_typical(const json_t *problem, mb_error *error);
bool mb_ising_agree(const json_t *problem, const mb_state *expected, const mb_state *got,
                    unsigned roles, mb_error *error);

#endif
