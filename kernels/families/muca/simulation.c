#include "kernels/families/muca/simulation.h"

#include <math.h>

/* cudamuca raises its counter before the first use, so its streams begin at this step. */
enum { FIRST_STEP = 4 };

#define START_EPOCH 0xBADCAB1EU

mb_walk_draws mb_walk_draws_of(const json_t *problem, uint64_t walker)
{
    return (mb_walk_draws){(unsigned)mb_int(problem, "rounds"), (uint32_t)mb_int(problem, "seed"),
                           (uint32_t)walker, .step = FIRST_STEP};
}

size_t mb_walk_draw(mb_walk_draws *draws, uint64_t count)
{
    if (draws->step % 4 == 0)
        draws->block = mb_stream_block(draws->rounds, draws->walker,
                                       mb_stream_counter(draws->seed, START_EPOCH, draws->step));
    return draws->block.word[draws->step++ % 4] * count >> 32;
}

static const mb_walk_method *method_of(const mb_muca_model *model)
{
    return model->data;
}

static mb_walk_view view_of(const mb_muca_model *model)
{
    return mb_walk_view_of(method_of(model)->walk, model->problem, model->state);
}

static void randomise(const mb_muca_model *model)
{
    const mb_walk_view view = view_of(model);
    for (size_t walker = 0; walker < model->state->walkers; walker++) {
        mb_walk_draws draws = mb_walk_draws_of(model->problem, model->state->first + walker);
        uint32_t *spins = view.spins + walker * view.words;
        for (size_t site = 0; site < view.sites; site++)
            mb_walk_set_site(&view, spins, site,
                             view.states - 1 - (uint32_t)mb_walk_draw(&draws, view.states));
        view.bin[walker] = view.model->bin_of(&view, spins);
    }
}

static void spread(const mb_muca_model *model)
{
    const mb_walk_view view = view_of(model);
    size_t first = mb_first_open(&model->spectrum);
    size_t width = mb_last_open(&model->spectrum) - first + 1;
    for (size_t walker = 0; walker < model->state->walkers; walker++) {
        mb_walk_draws draws = mb_walk_draws_of(model->problem, model->state->first + walker);
        size_t target = first + mb_walk_draw(&draws, width);
        view.bin[walker] = method_of(model)->construct(&view, model->spectrum.open, target, &draws,
                                                       view.spins + walker * view.words);
    }
}

static void restart_stream(const mb_muca_model *model, uint32_t seed_offset, uint32_t epoch)
{
    *view_of(model).stream = (mb_walk_stream){
        (uint32_t)mb_int(model->problem, "seed") + seed_offset, epoch, .float_sites = 1};
    model->state->step = FIRST_STEP;
}

static void set_weights(const mb_muca_model *model, const double *ln_w, bool floats)
{
    const mb_walk_view view = view_of(model);
    mb_walk_set_weights(&view, ln_w, floats);
}

static void order(const mb_muca_model *model, size_t first, size_t count, double *values)
{
    const mb_walk_view view = view_of(model);
    for (size_t i = 0; i < count; i++)
        values[i] = method_of(model)->order(&view, view.spins + (first + i) * view.words);
}

bool mb_walk_muca_model(const mb_walk_method *method, const json_t *problem,
                        mb_checkpoint *checkpoint, mb_muca_model *model, mb_error *error)
{
    checkpoint->state = mb_walk_state_new(method->walk, problem, error);
    if (!checkpoint->state)
        return false;
    const mb_walk_view view = mb_walk_view_of(method->walk, problem, checkpoint->state);
    bool *open = g_new(bool, view.bins);
    for (size_t bin = 0; bin < view.bins; bin++)
        open[bin] = method->walk->reachable(&view, bin);
    *model = (mb_muca_model){
        .problem = problem,
        .state = checkpoint->state,
        .data = method,
        .spectrum = {view.bins, method->walk->reach, .sites = view.sites, .open = open},
        .ln_states = (double)view.sites * log(view.states),
        .ln_ground_states = log(view.states),
        .bin = view.bin,
        .tally = view.tally,
        .spread = spread,
        .set_weights = set_weights,
        .order = order,
        .randomise = randomise,
        .restart_stream = restart_stream,
    };
    return true;
}
