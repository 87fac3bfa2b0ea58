/* What the canonical method needs to know of the Swendsen-Wang workload. */
#include "kernels/swendsen-wang/model.h"

#include <string.h>

static void start(const mb_canonical_model *model, bool ordered)
{
    const mb_cluster_shape shape = mb_cluster_shape_of(model->problem);
    const mb_state *state = model->state;
    const mb_cluster_view view = mb_cluster_view_of(state);
    const mb_block counter = mb_sweep_counter(MB_START_TAG, *view.seed, state->step, 0);
    const size_t cells = state->walkers * shape.cells;
    memset(view.spins, 0, sizeof *view.spins * cells * shape.planes);
    for (size_t cell = 0; !ordered && cell < cells; cell++)
        mb_random_states(shape.states, shape.rounds, (uint32_t)(state->first * shape.cells + cell),
                         counter, mb_cluster_sites(&shape, cell), view.spins + cell * shape.planes);
}

static void set_beta(const mb_canonical_model *model, double beta)
{
    const mb_cluster_shape shape = mb_cluster_shape_of(model->problem);
    mb_cluster_set_beta(&shape, model->state, beta);
}

static double unlike_energy(const json_t *problem)
{
    return mb_is(problem, "q", "ising") ? 1 : 0;
}

static void excitation(const mb_canonical_model *model, double beta, const double *means,
                       mb_excitation *found)
{
    mb_discrete_excitation(model, beta, means, unlike_energy(model->problem), found);
}

static void measure(const mb_canonical_model *model, size_t chain, G_GNUC_UNUSED size_t rung,
                    double *moments)
{
    mb_discrete_moments(model, chain, unlike_energy(model->problem), moments);
}

static json_t *problem_of(const json_t *given, const json_t *settings, mb_error *error)
{
    const mb_cluster_shape shape = mb_cluster_shape_of(given);
    json_auto_t *fixed = mb_json_with(given, "beta", json_real(shape.beta));
    return mb_canonical_problem(fixed, settings, shape.sites, error);
}

static void *create(const json_t *problem, const json_t *settings, mb_checkpoint *checkpoint,
                    mb_error *error)
{
    checkpoint->state = mb_cluster_state(problem, error);
    if (!checkpoint->state)
        return NULL;
    mb_canonical_model model = mb_discrete_model(
        problem, checkpoint->state, 2, mb_cluster_shape_of(problem).sites, unlike_energy(problem));
    model.algorithm = "Swendsen-Wang cluster updates";
    model.excitation = excitation;
    model.start = start;
    model.set_beta = set_beta;
    model.measure = measure;
    return mb_canonical_new(&model, settings, checkpoint, error);
}

const mb_simulation mb_swendsen_wang_simulation = {
    .workload = &mb_swendsen_wang,
    .settings = mb_canonical_settings,
    .problem = problem_of,
    .create = create,
    MB_CANONICAL_MEMBERS,
};
