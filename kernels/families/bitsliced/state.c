/* A bit-sliced model's state on the host: its fields, thresholds and starting lattices. */
#include "kernels/families/bitsliced/workload.h"

#include <string.h>

mb_fields mb_spin_fields(const mb_problem *problem)
{
    const mb_spin_shape *shape = problem->values;
    const size_t words = 2 * shape->cells * shape->magnet.planes;
    return (mb_fields){{
        [MB_SPIN_SEED] = {MB_FIELD("seed", MB_SHARED, uint32_t, 1)},
        [MB_SPIN_THRESHOLDS] = {MB_FIELD("thresholds", MB_SHARED, uint32_t, MB_LEVELS)},
        [MB_SPINS] = {MB_FIELD("spins", MB_LATTICE, uint32_t, words)},
        [MB_SPIN_SUMMARY] = {MB_FIELD("summary", MB_SUMMARY, uint32_t, shape->magnet.states)},
        [MB_SPIN_COUNTER] = {MB_COUNTER("passes", 2 * (uint64_t)shape->hits)},
    }};
}

void mb_spin_set_shared(const mb_spin_shape *shape, mb_state *state, double beta)
{
    *(uint32_t *)mb_data(state, MB_SPIN_SEED) = shape->magnet.seed;
    uint32_t *thresholds = mb_data(state, MB_SPIN_THRESHOLDS);
    for (unsigned level = 0; level < MB_LEVELS; level++)
        thresholds[level] =
            mb_threshold(shape->model->probability(shape, beta, level), shape->bits);
}

void mb_spin_start(const mb_spin_shape *shape, mb_state *state, bool ordered)
{
    uint32_t *spins = mb_data(state, MB_SPINS);
    memset(spins, 0, state->fields[MB_SPINS].count * sizeof *spins);
    for (size_t walker = 0; !ordered && walker < state->walkers; walker++) {
        for (unsigned colour = 0; colour < 2; colour++) {
            mb_block counter = mb_sweep_counter(MB_START_TAG, mb_spin_seed(state), state->step,
                                                MB_SWEEP_BLOCK(0, colour, 0));
            for (size_t cell = 0; cell < shape->cells; cell++)
                mb_random_states(&shape->magnet,
                                 (uint32_t)((state->first + walker) * shape->cells + cell), counter,
                                 UINT32_MAX >> (32 - mb_cell_sites(shape, cell)),
                                 mb_cell_planes(shape, spins, walker, colour, cell));
        }
    }
}

/* Random lattices meet every case of a rule, and a few sweeps bring them near the usual rates. */
void mb_spin_typical(const mb_problem *problem, mb_state *state)
{
    const mb_spin_shape *shape = problem->values;
    mb_spin_set_shared(shape, state, shape->magnet.beta);
    mb_spin_start(shape, state, false);
}
