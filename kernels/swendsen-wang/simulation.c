/* What the canonical method needs to know of the Swendsen-Wang workload. */
#include "kernels/swendsen-wang/model.h"
#include "physics/lattice/thresholds.h"

#include <math.h>
#include <string.h>

static void start(const mb_canonical_model *model, bool ordered)
{
    const mb_cluster_shape *shape = model->problem->values;
    const mb_state *state = model->state;
    const mb_block counter = mb_sweep_counter(MB_START_TAG, mb_spin_seed(state), state->step, 0);
    const size_t cells = state->walkers * shape->cells, planes = shape->magnet.planes;
    uint32_t *spins = mb_data(state, MB_SPINS);
    memset(spins, 0, sizeof *spins * cells * planes);
    for (size_t cell = 0; !ordered && cell < cells; cell++)
        mb_random_states(&shape->magnet, (uint32_t)(state->first * shape->cells + cell), counter,
                         mb_cluster_sites(shape, cell), spins + cell * planes);
}

void mb_cluster_set_shared(const mb_discrete_magnet *magnet, mb_state *state, double beta)
{
    *(uint32_t *)mb_data(state, MB_SPIN_SEED) = magnet->seed;
    *(uint32_t *)mb_data(state, MB_SPIN_THRESHOLDS) =
        mb_threshold(-expm1(-beta * (1 + magnet->unlike_energy)), 32);
}

static void set_beta(const mb_canonical_model *model, double beta)
{
    mb_cluster_set_shared(model->problem->values, model->state, beta);
}

static void *create(const mb_problem *problem, const void *settings, mb_checkpoint *checkpoint,
                    mb_error *error)
{
    mb_canonical_model model = mb_discrete_model(problem, checkpoint->state);
    model.algorithm = "Swendsen-Wang cluster updates";
    model.start = start;
    model.set_beta = set_beta;
    set_beta(&model, model.beta);
    return mb_canonical_new(&model, settings, checkpoint, error);
}

static void read_snapshot(const mb_problem *problem, const mb_state *state, mb_snapshot *snapshot,
                          void *sites)
{
    const mb_cluster_shape *shape = problem->values;
    const size_t L = shape->magnet.L, planes = shape->magnet.planes;
    const uint32_t *row = mb_data(state, MB_SPINS);
    row += snapshot->walker * shape->cells * planes;
    uint8_t *site = sites;
    for (size_t y = 0; y < L; y++, row += shape->row_cells * planes)
        for (size_t x = 0; x < L; x++)
            *site++ = mb_discrete_site(&shape->magnet, row + x / 32 * planes, x % 32);
    snapshot->energy = mb_discrete_energy(problem, state, snapshot->walker);
}

static const mb_snapshot_reader snapshots = {mb_discrete_snapshot_shape, .read = read_snapshot};

const mb_simulation mb_cluster_simulation = {
    .method = &mb_canonical_method,
    .settings = mb_canonical_settings,
    .settings_size = sizeof(mb_canonical_values),
    .transition_of = mb_discrete_transition,
    .snapshots = &snapshots,
    .fix = mb_discrete_fix,
    .create = create,
    .compare = mb_discrete_compare,
};
