/* The walkers' state on the host: lattices, bins and the acceptance table. */
#include "kernels/families/muca/walk.h"

#include <math.h>
#include <string.h>

#define START_EPOCH 0xBADCAB1EU

void mb_walk_derive(mb_problem *problem)
{
    mb_walk *walk = problem->values;
    const mb_walk_model *model = walk->model = problem->workload->model;
    if (model->states)
        walk->states = model->states;
    walk->sites = walk->L * walk->L;
    walk->bins = model->bins_per_site * walk->sites + 1;
    walk->site_bits = walk->states > 16 ? 8 : walk->states > 4 ? 4 : walk->states > 2 ? 2 : 1;
    walk->words = mb_divide_up(walk->sites * walk->site_bits, 32);
    walk->entries = walk->acceptance == MB_WALK_THRESHOLDS
                        ? (2 * walk->bins - 1) * (model->reach / 2)
                        : walk->bins + 1;
    walk->columns = walk->measure == MB_WALK_TRANSITIONS ? 2 * model->reach + 1 : 1;
}

mb_fields mb_walk_fields(const mb_problem *problem)
{
    const mb_walk *walk = problem->values;
    return (mb_fields){{
        [MB_WALK_STREAM] = {MB_FIELD("stream", MB_SHARED, uint32_t, sizeof(mb_walk_stream) / 4)},
        [MB_WALK_TABLE] = {MB_FIELD("table", MB_SHARED, uint32_t, walk->entries)},
        [MB_WALK_BIN] = {MB_FIELD("bin", MB_SUMMARY, uint32_t, 1)},
        [MB_WALK_SPINS] = {MB_FIELD("spins", MB_LATTICE, uint32_t, walk->words)},
        [MB_WALK_TALLY] = {MB_FIELD("tally", MB_TALLY, uint64_t, walk->bins * walk->columns),
                           .group = walk->group_size},
    }};
}

mb_spectrum mb_walk_spectrum(const mb_walk *walk)
{
    bool *open = g_new(bool, walk->bins);
    for (size_t bin = 0; bin < walk->bins; bin++)
        open[bin] = walk->model->reachable(walk, bin);
    return (mb_spectrum){walk->bins,
                         walk->model->reach,
                         .lowest = -2 * (int64_t)walk->sites,
                         .spacing = walk->model->spacing,
                         .sites = walk->sites,
                         .open = open};
}

mb_walk_draws mb_walk_draws_of(const mb_walk *walk, uint64_t walker)
{
    return (mb_walk_draws){walk->rounds, walk->seed, (uint32_t)walker, .step = MB_WALK_FIRST_STEP};
}

size_t mb_walk_draw(mb_walk_draws *draws, uint64_t count)
{
    if (draws->step % 4 == 0)
        draws->block = mb_stream_block(draws->rounds, draws->walker,
                                       mb_stream_counter(draws->seed, START_EPOCH, draws->step));
    return draws->block.word[draws->step++ % 4] * count >> 32;
}

void mb_walk_make_typical(const mb_walk *walk, mb_state *state, const double *ln_weight,
                          const uint32_t *lattices, const uint32_t *bins, size_t count)
{
    mb_walk_stream *stream = mb_data(state, MB_WALK_STREAM);
    uint32_t *bin = mb_data(state, MB_WALK_BIN);
    stream->seed = walk->seed;
    mb_walk_set_weights(walk, state, ln_weight, false);
    for (uint64_t w = 0; w < state->walkers; w++) {
        /* Steps of the golden ratio. */
        size_t sample = (size_t)((uint64_t)(uint32_t)(w * 0x9E3779B9U) * count >> 32);
        memcpy(mb_walk_spins(walk, state, w), lattices + sample * walk->words,
               walk->words * sizeof(uint32_t));
        bin[w] = bins[sample];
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
static void set_floats(const mb_walk *walk, float *table, const double *ln_weight)
{
    for (size_t bin = 0; bin < walk->bins; bin++)
        table[bin] = walk->model->reachable(walk, bin) ? (float)ln_weight[bin] : 0;
    table[walk->bins] = -INFINITY;
}

void mb_walk_set_weights(const mb_walk *walk, mb_state *state, const double *ln_weight, bool floats)
{
    if (walk->acceptance != MB_WALK_THRESHOLDS) {
        set_floats(walk, mb_data(state, MB_WALK_TABLE), ln_weight);
        return;
    }
    const mb_walk_model *model = walk->model;
    uint32_t *table = mb_data(state, MB_WALK_TABLE);
    for (size_t lower = 0; lower < walk->bins; lower++)
        for (size_t upper = lower + 1; upper < MIN(lower + model->reach + 1, walk->bins); upper++)
            table[mb_walk_entry(walk, lower, upper)] =
                model->reachable(walk, lower) && model->reachable(walk, upper)
                    ? threshold_of(ln_weight[lower], ln_weight[upper], floats)
                    : MB_WALK_CERTAIN;
    size_t parked = mb_walk_parked(walk);
    table[mb_walk_entry(walk, parked, parked + model->reach)] = 0;
}
