#include "kernels/families/muca/simulation.h"

#include <math.h>

bool mb_walk_fix(mb_problem *problem, double variance, const mb_muca_values *settings,
                 mb_error *error)
{
    const mb_walk *walk = problem->values;
    if (walk->acceptance != MB_WALK_THRESHOLDS)
        return mb_refuse(error,
                         "problem.acceptance" MB_CAUSE "with an exponential on the device, a "
                         "resumed run would not repeat its bits" MB_REMEDY "Use threshold");
    if (walk->site_order == MB_WALK_AUTO_ORDER)
        mb_problem_set(problem, &walk->site_order,
                       json_string(settings->method == MB_AS_CUDAMUCA ? "random" : "checkerboard"));
    return mb_muca_fix(problem, &walk->group_size, &walk->measure,
                       (mb_muca_cost){variance, walk->words * sizeof(uint32_t)}, settings, error);
}

static void randomise(const mb_muca_model *model)
{
    const mb_walk *walk = model->problem->values;
    uint32_t *bin = mb_data(model->state, MB_WALK_BIN);
    for (size_t walker = 0; walker < model->state->walkers; walker++) {
        mb_walk_draws draws = mb_walk_draws_of(walk, model->state->first + walker);
        uint32_t *spins = mb_walk_spins(walk, model->state, walker);
        for (size_t site = 0; site < walk->sites; site++)
            mb_walk_set_site(walk, spins, site,
                             walk->states - 1 - (uint32_t)mb_walk_draw(&draws, walk->states));
        bin[walker] = walk->model->bin_of(walk, spins);
    }
}

static void spread(const mb_muca_model *model)
{
    const mb_walk *walk = model->problem->values;
    uint32_t *bin = mb_data(model->state, MB_WALK_BIN);
    size_t first = mb_first_open(&model->spectrum);
    size_t width = mb_last_open(&model->spectrum) - first + 1;
    for (size_t walker = 0; walker < model->state->walkers; walker++) {
        mb_walk_draws draws = mb_walk_draws_of(walk, model->state->first + walker);
        size_t target = first + mb_walk_draw(&draws, width);
        bin[walker] = walk->model->construct(walk, model->spectrum.open, target, &draws,
                                             mb_walk_spins(walk, model->state, walker));
    }
}

static void restart_stream(const mb_muca_model *model, uint32_t seed_offset, uint32_t epoch)
{
    const mb_walk *walk = model->problem->values;
    mb_walk_stream *stream = mb_data(model->state, MB_WALK_STREAM);
    *stream = (mb_walk_stream){walk->seed + seed_offset, epoch, .float_sites = 1};
    model->state->step = MB_WALK_FIRST_STEP;
}

static void set_weights(const mb_muca_model *model, const double *ln_w, bool floats)
{
    mb_walk_set_weights(model->problem->values, model->state, ln_w, floats);
}

static void order(const mb_muca_model *model, size_t first, size_t count, double *values)
{
    const mb_walk *walk = model->problem->values;
    for (size_t i = 0; i < count; i++)
        values[i] = walk->model->order(walk, mb_walk_spins(walk, model->state, first + i));
}

mb_muca_model mb_walk_muca_model(const mb_problem *problem, mb_state *state)
{
    const mb_walk *walk = problem->values;
    mb_walk_stream *stream = mb_data(state, MB_WALK_STREAM);
    stream->seed = walk->seed;
    g_autofree double *equal = g_new0(double, walk->bins);
    mb_walk_set_weights(walk, state, equal, false);
    return (mb_muca_model){
        .problem = problem,
        .state = state,
        .group_size = walk->group_size,
        .spectrum = mb_walk_spectrum(walk),
        .ln_states = (double)walk->sites * log(walk->states),
        .ln_ground_states = log(walk->states),
        .bin = mb_data(state, MB_WALK_BIN),
        .tally = mb_data(state, MB_WALK_TALLY),
        .spread = spread,
        .set_weights = set_weights,
        .order = order,
        .randomise = randomise,
        .restart_stream = restart_stream,
    };
}

/* The Ising model alone has no setting for its states. */
static bool is_ising(const mb_walk *walk)
{
    return walk->model->states == 2;
}

mb_snapshot_shape mb_walk_snapshot_shape(const mb_problem *problem)
{
    const mb_walk *walk = problem->values;
    return (mb_snapshot_shape){is_ising(walk) ? MB_ISING_SPINS : MB_POTTS_STATES, 2, walk->L,
                               walk->sites};
}

double mb_walk_read_lattice(const mb_walk *walk, const uint32_t *spins, size_t bin, void *sites)
{
    for (size_t site = 0; site < walk->sites; site++) {
        const uint32_t state = mb_walk_site(walk, spins, site);
        ((uint8_t *)sites)[site] = (uint8_t)(is_ising(walk) ? 2 * state - 1 : state);
    }
    return (double)walk->model->spacing * (double)bin - 2 * (double)walk->sites;
}

static void read_snapshot(const mb_problem *problem, const mb_state *state, mb_snapshot *snapshot,
                          void *sites)
{
    const mb_walk *walk = problem->values;
    const uint32_t *bins = mb_data(state, MB_WALK_BIN);
    snapshot->energy = mb_walk_read_lattice(walk, mb_walk_spins(walk, state, snapshot->walker),
                                            bins[snapshot->walker], sites);
}

const mb_snapshot_reader mb_walk_snapshots = {mb_walk_snapshot_shape, .read = read_snapshot};
