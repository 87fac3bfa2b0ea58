/* What the canonical method needs for Ising and Potts spins of up to 255 states. Their bits lie in
 * *planes*: bit b of plane p is bit p of spin b.
 *
 * Their state has the MB_SUMMARY field "summary". For each walker it holds the unlike bonds, and
 * then the sites in each state from 1 on. */
#ifndef MB_CANONICAL_DISCRETE_SPINS_H
#define MB_CANONICAL_DISCRETE_SPINS_H

#include "physics/methods/canonical/canonical.h"
#include "physics/random/random.h"

enum { MB_MAX_PLANES = 8 };

/* Give the `sites` of zeroed planes uniform states, by rejection. Try t takes a word for each plane
 * from the blocks 2t and 2t + 1 after `counter`. A site that 64 tries fail keeps state 0. */
void mb_random_states(unsigned states, unsigned rounds, uint32_t key, mb_block counter,
                      uint32_t sites, uint32_t *planes);

/* A magnet's moments. A like bond has the energy −1. The order parameter is (qρ − 1) / (q − 1),
 * where ρ is the share of the commonest state. */
void mb_discrete_moments(const mb_canonical_model *model, size_t chain, double unlike_energy,
                         double *moments);

/* The model of such a magnet, on which a flip that breaks a bond costs 1 + `unlike_energy`. It
 * still needs `start`, `set_beta`, `measure` and `excitation`. */
mb_canonical_model mb_discrete_model(const json_t *problem, mb_state *state, unsigned dimensions,
                                     uint64_t sites, double unlike_energy);

/* One spin that differs from all the others. */
void mb_discrete_excitation(const mb_canonical_model *model, double beta, const double *means,
                            double unlike_energy, mb_excitation *excitation);

/* An mb_observable, and the times to solution that use it. */
double mb_unlike_bonds(const json_t *problem, const mb_state *state, size_t walker);
extern const mb_solution_timer mb_discrete_solution_timers[];

#endif
