/* Multicanonical sampling of the 2D Ising model; README.md has the maths.
 *
 * There are N = L² sites and N + 1 energy bins, bin = (E + 2N)/4. Bins 1 and N − 1 cannot be
 * reached. A flip of a spin with u unlike neighbours moves the walker by 2 − u bins.
 *
 * Problem settings:
 *   L, walkers, seed
 *   rounds      of Philox4x32: 10 or 7
 *   measure     histogram: the bin after each step.
 *               transitions: the bin before each step, and the move proposed, accepted or not
 *   group_size  walkers per tally, counted from the state's first; 0 is one tally for all
 *   acceptance  threshold, exp or native_exp */
#ifndef MB_ISING_H
#define MB_ISING_H

#include "engine/workload.h"

extern const mb_workload mb_muca_ising2d;

/* The walker's word for step s is word s mod 4 of Philox with key {walker, 0xdecafbad} and counter
 * {⌊s/4⌋ mod 2³², seed, epoch, 0xBADC0DED + ⌊s/2³⁴⌋}. The site's word has key {0xC001CAFE, …}. */
typedef struct {
    uint32_t seed, epoch;
    uint32_t float_sites; /* 1: the site is ⌊u·N⌋ in float, as in cudamuca. 0: ⌊word·N / 2³²⌋ */
} mb_ising_stream;

enum { MB_ISING_MOVES = 5 }; /* a row of transitions has one column per move, −2 … 2 */

/* A state's fields, by name. */
typedef struct {
    size_t L, sites, bins;
    size_t words;           /* per lattice */
    size_t groups, columns; /* of the tally */
    mb_ising_stream *stream;
    uint32_t *table; /* made by mb_ising_set_weights */
    uint32_t *spins; /* site y·L + x is bit (site mod 32) of word site/32; a set bit is +1 */
    uint32_t *bin;   /* of each walker; it must match the spins */
    uint64_t *tally; /* [group][bin][column] */
} mb_ising_view;

mb_ising_view mb_ising_view_of(const json_t *problem, const mb_state *state);

/* Walkers 0 … walkers − 1 in the ground state with all spins −1, equal weights, the problem's
 * seed, epoch 0 and step 0. */
mb_state *mb_ising_state_new(const json_t *problem, mb_error *error);

/* The bin of one lattice. */
uint32_t mb_ising_bin_of(const uint32_t *spins, size_t L);

/* Set the weights from N + 1 values of ln W; those of the unreachable bins are ignored. A bin at
 * −INFINITY is never entered from one that is not. */
void mb_ising_set_weights(const json_t *problem, mb_state *state, const double *ln_weight);

/* The same in cudamuca's arithmetic: accept if (1 | word >> 8)·2⁻²⁴ < expf(new − old). */
void mb_ising_set_float_weights(const json_t *problem, mb_state *state, const float *ln_weight);

#endif
