/* What the canonical method needs for Ising and Potts spins of up to 255 states. Their bits lie in
 * *planes*: bit b of plane p is bit p of spin b. */
#ifndef MB_CANONICAL_DISCRETE_SPINS_H
#define MB_CANONICAL_DISCRETE_SPINS_H

#include "physics/lattice/checkerboard.h"
#include "physics/methods/canonical/canonical.h"

enum { MB_MAX_PLANES = 8 };

/* The struct that such a workload's settings fill begins with this one. */
typedef struct {
    size_t L;
    unsigned q;  /* 0 for the Ising model */
    double beta; /* NaN, for `critical`, until it is derived */
    uint32_t seed;
    unsigned rounds;
    uint64_t measure_every;

    size_t sites;
    unsigned dimensions, states, planes;
    double unlike_energy; /* of a bond; a like one has −1 */
} mb_discrete_magnet;

/* The fields of its state. For each walker, the summary holds the unlike bonds, and then the sites
 * in each state from 1 on. It is only ever an output. */
enum { MB_SPIN_SEED, MB_SPIN_THRESHOLDS, MB_SPINS, MB_SPIN_SUMMARY, MB_SPIN_COUNTER };

static inline uint32_t mb_spin_seed(const mb_state *state)
{
    return *(const uint32_t *)mb_data(state, MB_SPIN_SEED);
}

/* For the workload's `derive`. A critical β is that of the square lattice. */
void mb_discrete_derive(mb_discrete_magnet *magnet, unsigned dimensions);

/* Give the `sites` of zeroed planes uniform states, by rejection. Try t takes a word for each plane
 * from the blocks 2t and 2t + 1 after `counter`. A site that 64 tries fail keeps state 0. */
void mb_random_states(const mb_discrete_magnet *magnet, uint32_t key, mb_block counter,
                      uint32_t sites, uint32_t *planes);

/* A simulation's `fix`, and its `compare`, which adds Kaufman's results to the 2D Ising model's. */
bool mb_discrete_fix(mb_problem *problem, const void *settings, mb_error *error);
bool mb_discrete_compare(const mb_problem *problem, mb_findings *findings, mb_error *error);

mb_transition_kind mb_discrete_transition(const mb_problem *problem);

/* The method's model of such a magnet, which still needs `start` and `set_beta`. The order
 * parameter is (qρ − 1) / (q − 1), where ρ is the share of the commonest state. */
mb_canonical_model mb_discrete_model(const mb_problem *problem, mb_state *state);

/* That model's `excitation`: one spin that differs from all the others, for one step. */
void mb_discrete_excitation(const mb_canonical_model *model, double beta, const double *means,
                            mb_excitation *excitation);

/* For a snapshot reader: its `shape`, a walker's energy, and the byte for bit `bit` of the planes.
 * State 0 is the Ising spin +1. */
mb_snapshot_shape mb_discrete_snapshot_shape(const mb_problem *problem);
double mb_discrete_energy(const mb_problem *problem, const mb_state *state, size_t walker);

static inline uint8_t mb_discrete_site(const mb_discrete_magnet *magnet, const uint32_t *planes,
                                       size_t bit)
{
    unsigned state = 0;
    for (unsigned p = 0; p < magnet->planes; p++)
        state |= (planes[p] >> bit & 1) << p;
    return (uint8_t)(magnet->q ? state : 1 - 2 * state);
}

/* A trade-off's `measure` and the times to solution, both from the energy's autocorrelation. */
bool mb_discrete_autocorrelation(const mb_task *task, mb_tradeoff_value *found, mb_error *error);
extern const mb_solution_timer mb_discrete_solution_timers[];

#endif
