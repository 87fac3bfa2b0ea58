/* A bit-sliced model's state on the host: thresholds, starting lattices, and the audit of its
 * counts. */
#include "engine/workload/host_helpers.h"
#include "kernels/families/bitsliced/private.h"

#include <math.h>
#include <string.h>

mb_spin_view mb_spin_view_of(const mb_state *state)
{
    return (mb_spin_view){
        mb_state_field(state, "seed")->data,    mb_state_field(state, "thresholds")->data,
        mb_state_field(state, "summary")->data, mb_state_field(state, "spins")->data,
        mb_state_field(state, "passes")->data,
    };
}

mb_state *mb_spin_state_new(const mb_spin_shape *shape, const json_t *problem, mb_error *error)
{
    g_autoptr(mb_state) state = mb_state_new(0, (uint64_t)mb_int(problem, "walkers"));
    if (!mb_state_add(state, "seed", MB_SHARED, 4, 1, error) ||
        !mb_state_add(state, "thresholds", MB_SHARED, 4, MB_LEVELS, error) ||
        !mb_state_add(state, "spins", MB_LATTICE, 4, 2 * shape->cells * shape->planes, error) ||
        !mb_state_add(state, "summary", MB_SUMMARY, 4, shape->states, error) ||
        !mb_state_add(state, "passes", MB_TALLY, 8, 1, error))
        return NULL;
    *mb_spin_view_of(state).seed = (uint32_t)mb_int(problem, "seed");
    mb_spin_set_beta(shape, state, shape->beta);
    return g_steal_pointer(&state);
}

void mb_spin_set_beta(const mb_spin_shape *shape, mb_state *state, double beta)
{
    uint32_t *thresholds = mb_spin_view_of(state).thresholds;
    for (unsigned level = 0; level < MB_LEVELS; level++)
        thresholds[level] =
            mb_threshold(shape->model->probability(shape, beta, level), shape->bits);
}

double mb_spin_rounding(const mb_spin_shape *shape, double beta)
{
    double largest = 0;
    for (unsigned level = 0; level < MB_LEVELS; level++)
        largest = fmax(largest, mb_threshold_error(shape->model->probability(shape, beta, level),
                                                   shape->bits));
    return largest;
}

void mb_spin_start(const mb_spin_shape *shape, mb_state *state, bool ordered)
{
    const mb_spin_view view = mb_spin_view_of(state);
    memset(view.spins, 0, mb_state_field(state, "spins")->count * sizeof *view.spins);
    for (size_t walker = 0; !ordered && walker < state->walkers; walker++) {
        for (unsigned colour = 0; colour < 2; colour++) {
            mb_block counter = mb_sweep_counter(MB_START_TAG, *view.seed, state->step,
                                                MB_SWEEP_BLOCK(0, colour, 0));
            for (size_t cell = 0; cell < shape->cells; cell++)
                mb_random_states(shape->states, shape->rounds,
                                 (uint32_t)((state->first + walker) * shape->cells + cell), counter,
                                 UINT32_MAX >> (32 - mb_cell_sites(shape, cell)),
                                 mb_cell_planes(shape, view.spins, walker, colour, cell));
        }
    }
}

mb_state *mb_spin_blank(const mb_spin_model *model, const json_t *problem, mb_error *error)
{
    const mb_spin_shape shape = mb_spin_shape_of(model, problem);
    return mb_spin_state_new(&shape, problem, error);
}

/* Random lattices meet every case of a rule, and a few sweeps bring them near the usual rates. */
mb_state *mb_spin_typical(const mb_spin_model *model, const json_t *problem, mb_error *error)
{
    const mb_spin_shape shape = mb_spin_shape_of(model, problem);
    mb_state *state = mb_spin_state_new(&shape, problem, error);
    if (state)
        mb_spin_start(&shape, state, false);
    return state;
}

bool mb_spin_audit(const json_t *problem, const mb_state *state, uint64_t steps, mb_error *error)
{
    return mb_audit_count(state, "passes",
                          2 * (uint64_t)mb_int(problem, "hits") * steps * state->walkers, error);
}
