/* Multicanonical sampling of the 2D Ising model; README.md has the maths.
 *
 * There are N = L² sites and N + 1 energy bins, bin = (E + 2N)/4. Bins 1 and N − 1 cannot be
 * reached. A flip of a spin with u unlike neighbours moves the walker by 2 − u bins.
 * kernels/muca/walk.h has the problem's settings. */
#ifndef MB_ISING_H
#define MB_ISING_H

#include "kernels/muca/walk.h"

extern const mb_workload mb_muca_ising2d;
extern const mb_walk_model mb_ising_model;

enum { MB_ISING_MOVES = 5 }; /* a row of transitions has one column per move, −2 … 2 */

/* Site y·L + x is bit (site mod 32) of word site/32 of `spins`; a set bit is +1. */
typedef mb_walk_view mb_ising_view;

mb_ising_view mb_ising_view_of(const json_t *problem, const mb_state *state);

/* Walkers 0 … walkers − 1 in the ground state with all spins −1, equal weights, the problem's
 * seed, epoch 0 and step 0. */
mb_state *mb_ising_state_new(const json_t *problem, mb_error *error);

/* The bin of one lattice. */
uint32_t mb_ising_bin_of(const uint32_t *spins, size_t L);

/* Set the weights from N + 1 values of ln W; those of the unreachable bins are ignored. A bin at
 * −INFINITY is never entered from one that is not. */
void mb_ising_set_weights(const json_t *problem, mb_state *state, const double *ln_weight);

#endif
