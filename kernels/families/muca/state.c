/* The walkers' state on the host: lattices, bins and the acceptance table. */
#include "engine/base/integers.h"
#include "kernels/families/muca/walk.h"

#include <math.h>
#include <string.h>

mb_walk_view mb_walk_shape(const mb_walk_model *model, const json_t *problem, uint64_t walkers)
{
    size_t L = (size_t)mb_int(problem, "L");
    uint64_t group_size = (uint64_t)mb_int(problem, "group_size");
    mb_walk_view shape = {
        .model = model,
        .L = L,
        .sites = L * L,
        .bins = model->bins_per_site * L * L + 1,
        .states = model->states_setting ? (unsigned)mb_int(problem, model->states_setting) : 2,
        .site_bits = 1,
        .thresholds = !*mb_text(problem, "acceptance") || mb_is(problem, "acceptance", "threshold"),
        .groups = group_size ? mb_divide_up(walkers, group_size) : 1,
        .columns = mb_is(problem, "measure", "transitions") ? 2 * model->reach + 1 : 1,
    };
    while (shape.states > 1U << shape.site_bits)
        shape.site_bits *= 2;
    shape.words = (shape.sites * shape.site_bits + 31) / 32;
    shape.entries = shape.thresholds ? (2 * shape.bins - 1) * (model->reach / 2) : shape.bins + 1;
    return shape;
}

mb_walk_view mb_walk_view_of(const mb_walk_model *model, const json_t *problem,
                             const mb_state *state)
{
    mb_walk_view view = mb_walk_shape(model, problem, state->walkers);
    view.stream = mb_state_field(state, "stream")->data;
    view.table = mb_state_field(state, "table")->data;
    view.spins = mb_state_field(state, "spins")->data;
    view.bin = mb_state_field(state, "bin")->data;
    view.tally = mb_state_field(state, "tally")->data;
    return view;
}

mb_state *mb_walk_blank(const mb_walk_model *model, const json_t *problem, mb_error *error)
{
    g_autoptr(mb_state) state = mb_state_new(0, (uint64_t)mb_int(problem, "walkers"));
    mb_walk_view shape = mb_walk_shape(model, problem, state->walkers);
    if (!mb_state_add(state, "stream", MB_SHARED, 4, sizeof(mb_walk_stream) / 4, error) ||
        !mb_state_add(state, "table", MB_SHARED, 4, shape.entries, error) ||
        !mb_state_add(state, "bin", MB_SUMMARY, 4, 1, error) ||
        !mb_state_add(state, "spins", MB_LATTICE, 4, shape.words, error) ||
        !mb_state_add_groups(state, "tally", (uint64_t)mb_int(problem, "group_size"),
                             shape.bins * shape.columns, error))
        return NULL;
    return g_steal_pointer(&state);
}

mb_state *mb_walk_state_new(const mb_walk_model *model, const json_t *problem, mb_error *error)
{
    g_autoptr(mb_state) state = mb_walk_blank(model, problem, error);
    if (!state)
        return NULL;
    const mb_walk_view view = mb_walk_view_of(model, problem, state);
    view.stream->seed = (uint32_t)mb_int(problem, "seed");
    g_autofree double *equal = g_new0(double, view.bins);
    mb_walk_set_weights(&view, equal, false);
    return g_steal_pointer(&state);
}

void mb_walk_copy_lattices(const mb_walk_view *view, uint64_t walkers, const uint32_t *lattices,
                           const uint32_t *bins, size_t count)
{
    for (uint64_t w = 0; w < walkers; w++) {
        /* Steps of the golden ratio. */
        size_t sample = (size_t)((uint64_t)(uint32_t)(w * 0x9E3779B9U) * count >> 32);
        memcpy(view->spins + w * view->words, lattices + sample * view->words,
               view->words * sizeof(uint32_t));
        view->bin[w] = bins[sample];
    }
}

/* The number of 30-bit words that accept a move which changes ln W by `loss` < 0. */
static uint32_t limit_of(double loss, bool floats)
{
    if (!floats)
        return (uint32_t)llround(exp(loss) * MB_WALK_CERTAIN);
    /* (1 | x>>8) < ⌈p·2²⁴⌉ holds just when x>>9 is below half of that bound, rounded down. */
    return (uint32_t)ceilf(expf((float)loss) * 0x1p24F) / 2 << 7;
}

static uint32_t threshold_of(double from, double to, bool floats)
{
    double gain = floats ? (double)(float)to - (double)(float)from : to - from;
    return gain < 0   ? limit_of(gain, floats)
           : gain > 0 ? limit_of(-gain, floats) | MB_WALK_DOWNWARD
                      : MB_WALK_CERTAIN;
}

/* The entry after the last bin stops padding lanes, if they are parked within reach of it. */
static void set_floats(const mb_walk_view *view, const double *ln_weight)
{
    for (size_t bin = 0; bin <= view->bins; bin++) {
        float value = bin == view->bins                   ? -INFINITY
                      : view->model->reachable(view, bin) ? (float)ln_weight[bin]
                                                          : 0;
        memcpy(&view->table[bin], &value, sizeof value);
    }
}

void mb_walk_set_weights(const mb_walk_view *view, const double *ln_weight, bool floats)
{
    const mb_walk_model *model = view->model;
    if (!view->thresholds) {
        set_floats(view, ln_weight);
        return;
    }
    for (size_t lower = 0; lower < view->bins; lower++)
        for (size_t upper = lower + 1; upper < MIN(lower + model->reach + 1, view->bins); upper++)
            view->table[mb_walk_entry(view, lower, upper)] =
                model->reachable(view, lower) && model->reachable(view, upper)
                    ? threshold_of(ln_weight[lower], ln_weight[upper], floats)
                    : MB_WALK_CERTAIN;
    size_t parked = mb_walk_parked(view);
    view->table[mb_walk_entry(view, parked, parked + model->reach)] = 0;
}
