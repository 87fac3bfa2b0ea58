/* A model's state, and its chain in plain C. */
#include "library/model.h"
#include "physics/random/random.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A move is made if the top 31 bits of the step's last word are below its limit. */
#define CERTAIN 0x80000000U

enum { START_EPOCH = 1 };

static mb_block draw(const mb_user_values *values, uint32_t epoch, uint64_t walker, uint64_t step)
{
    return mb_stream_block(values->rounds, (uint32_t)walker,
                           mb_stream_counter(values->seed, epoch, MB_WORDS_PER_STEP * step));
}

mb_fields mb_chain_fields(const mb_problem *problem)
{
    const mb_user_model *model = problem->workload->model;
    const mb_user_values *values = problem->values;
    const size_t cells = mb_user_model_cells(model);
    return (mb_fields){{
        [MB_CHAIN_LIMITS] = {MB_FIELD("limits", MB_SHARED, uint32_t, cells)},
        [MB_CHAIN_BIN] = {MB_FIELD("bin", MB_SUMMARY, uint32_t, 1)},
        [MB_CHAIN_STATE] = {MB_FIELD("state", MB_LATTICE, uint8_t, model->shape.state_bytes)},
        [MB_CHAIN_COUNTS] = {MB_FIELD("counts", MB_TALLY, uint64_t, cells),
                             .group = values->group_size},
    }};
}

void mb_chain_spread(const mb_problem *problem, mb_state *state, const bool *open)
{
    const mb_user_model *model = problem->workload->model;
    g_autofree uint32_t *choices = g_new0(uint32_t, model->survey.bins);
    uint64_t count = 0;
    for (uint32_t bin = 0; bin < model->survey.bins; bin++)
        if (open[bin])
            choices[count++] = bin;
    uint32_t *bins = mb_data(state, MB_CHAIN_BIN);
    for (uint64_t w = 0; w < state->walkers; w++) {
        mb_block random = draw(problem->values, START_EPOCH, state->first + w, 0);
        bins[w] = choices[random.word[0] * count >> 32];
        memcpy(mb_chain_walker(model, state, w), model->survey.states[bins[w]],
               model->shape.state_bytes);
    }
}

void mb_chain_set_weights(const mb_problem *problem, mb_state *state, const double *ln_w)
{
    const mb_user_model *model = problem->workload->model;
    const mb_survey *survey = &model->survey;
    uint32_t *limit = mb_data(state, MB_CHAIN_LIMITS);
    for (size_t from = 0; from < survey->bins; from++) {
        for (size_t move = 0; move < mb_user_model_moves(model); move++) {
            size_t to = from + move - survey->reach; /* wraps round below bin 0 */
            bool open = to < survey->bins && isfinite(ln_w[to]) && isfinite(ln_w[from]);
            *limit++ = open ? (uint32_t)llround(exp(fmin(ln_w[to] - ln_w[from], 0)) * CERTAIN) : 0;
        }
    }
}

void mb_chain_typical(const mb_problem *problem, mb_state *state)
{
    const mb_user_model *model = problem->workload->model;
    const mb_survey *survey = &model->survey;
    g_autofree double *ln_w = g_new0(double, survey->bins);
    g_autofree bool *open = g_new0(bool, survey->bins);
    for (size_t bin = 0; bin < survey->bins; bin++) {
        open[bin] = survey->visits[bin] > 0;
        ln_w[bin] = open[bin] ? -G_LN2 * (double)survey->visits[bin] : -INFINITY;
    }
    mb_chain_set_weights(problem, state, ln_w);
    mb_chain_spread(problem, state, open);
}

void mb_chain_reference(const mb_problem *problem, mb_state *state, uint64_t steps)
{
    const mb_user_model *model = problem->workload->model;
    const mb_user_values *values = problem->values;
    const int64_t reach = (int64_t)model->survey.reach;
    const uint32_t *limits = mb_data(state, MB_CHAIN_LIMITS);
    uint32_t *bins = mb_data(state, MB_CHAIN_BIN);
    for (uint64_t w = 0; w < state->walkers; w++) {
        void *own = mb_chain_walker(model, state, w);
        uint64_t *counts = mb_data(state, MB_CHAIN_COUNTS);
        counts += w / values->group_size * mb_user_model_cells(model);
        for (uint64_t step = state->step; step != state->step + steps; step++) {
            mb_block random = draw(values, 0, state->first + w, step);
            int64_t move =
                model->given->propose(&model->problem, own, random.word) / model->shape.spacing;
            if (move < -reach || move > reach)
                continue; /* no kernel that counts every step can then agree */
            size_t cell = bins[w] * mb_user_model_moves(model) + (size_t)(move + reach);
            counts[cell]++;
            if (random.word[3] >> 1 < limits[cell]) {
                model->given->apply(&model->problem, own, random.word);
                bins[w] += (uint32_t)move;
            }
        }
    }
}

bool mb_chain_audit(const mb_problem *problem, const mb_state *state, uint64_t steps,
                    mb_error *error)
{
    const mb_user_model *model = problem->workload->model;
    const uint64_t group_size = ((const mb_user_values *)problem->values)->group_size;
    const uint64_t *count = mb_data(state, MB_CHAIN_COUNTS);
    for (uint64_t first = 0; first < state->walkers; first += group_size) {
        uint64_t expected = MIN(group_size, state->walkers - first) * steps;
        uint64_t total = 0;
        for (size_t left = mb_user_model_cells(model); left > 0; left--)
            total += *count++;
        if (total != expected)
            return mb_fail(error,
                           "group %" PRIu64 " counted %" PRIu64
                           " proposals, but walkers x steps is %" PRIu64,
                           first / group_size, total, expected);
    }
    const uint32_t *bins = mb_data(state, MB_CHAIN_BIN);
    for (uint64_t w = 0; w < state->walkers; w++)
        if (bins[w] >= model->survey.bins)
            return mb_fail(error, "walker %" PRIu64 " has left the range of energies", w);
    return true;
}
