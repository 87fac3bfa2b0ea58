/* A model's state, and its chain in plain C. */
#include "library/model.h"
#include "physics/random/random.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A move is made if the top 31 bits of the step's last word are below its limit. */
#define CERTAIN 0x80000000U

enum { START_EPOCH = 1 };

static void *field(const mb_state *state, const char *name)
{
    return mb_state_field(state, name)->data;
}

static mb_block draw(unsigned rounds, uint32_t seed, uint32_t epoch, uint64_t walker, uint64_t step)
{
    return mb_stream_block(rounds, (uint32_t)walker,
                           mb_stream_counter(seed, epoch, MB_WORDS_PER_STEP * step));
}

mb_state *mb_chain_state(const json_t *problem, mb_error *error)
{
    const mb_user_model *model = mb_user_model_of(problem);
    g_autoptr(mb_state) state = mb_state_new(0, (uint64_t)mb_int(problem, "walkers"));
    bool ok = mb_state_add(state, "limits", MB_SHARED, 4, mb_user_model_cells(model), error) &&
              mb_state_add(state, "bin", MB_SUMMARY, 4, 1, error) &&
              mb_state_add(state, "state", MB_LATTICE, 1, model->shape.state_bytes, error) &&
              mb_state_add_groups(state, "counts", (uint64_t)mb_int(problem, "group_size"),
                                  mb_user_model_cells(model), error);
    return ok ? g_steal_pointer(&state) : NULL;
}

void mb_chain_spread(const json_t *problem, mb_state *state, const bool *open)
{
    const mb_user_model *model = mb_user_model_of(problem);
    const size_t bytes = model->shape.state_bytes;
    g_autofree uint32_t *choices = g_new0(uint32_t, model->survey.bins);
    uint64_t count = 0;
    for (uint32_t bin = 0; bin < model->survey.bins; bin++)
        if (open[bin])
            choices[count++] = bin;
    uint32_t *bins = field(state, "bin");
    uint8_t *states = field(state, "state");
    const unsigned rounds = (unsigned)mb_int(problem, "rounds");
    const uint32_t seed = (uint32_t)mb_int(problem, "seed");
    for (uint64_t w = 0; w < state->walkers; w++) {
        bins[w] =
            choices[draw(rounds, seed, START_EPOCH, state->first + w, 0).word[0] * count >> 32];
        memcpy(states + w * bytes, model->survey.states[bins[w]], bytes);
    }
}

void mb_chain_set_weights(const json_t *problem, mb_state *state, const double *ln_w)
{
    const mb_user_model *model = mb_user_model_of(problem);
    const mb_survey *survey = &model->survey;
    uint32_t *limit = field(state, "limits");
    for (size_t from = 0; from < survey->bins; from++) {
        for (size_t move = 0; move < mb_user_model_moves(model); move++) {
            size_t to = from + move - survey->reach; /* wraps round below bin 0 */
            bool open = to < survey->bins && isfinite(ln_w[to]) && isfinite(ln_w[from]);
            *limit++ = open ? (uint32_t)llround(exp(fmin(ln_w[to] - ln_w[from], 0)) * CERTAIN) : 0;
        }
    }
}

mb_state *mb_chain_typical(const json_t *problem, mb_error *error)
{
    const mb_survey *survey = &mb_user_model_of(problem)->survey;
    mb_state *state = mb_chain_state(problem, error);
    if (!state)
        return NULL;
    g_autofree double *ln_w = g_new0(double, survey->bins);
    g_autofree bool *open = g_new0(bool, survey->bins);
    for (size_t bin = 0; bin < survey->bins; bin++) {
        open[bin] = survey->visits[bin] > 0;
        ln_w[bin] = open[bin] ? -G_LN2 * (double)survey->visits[bin] : -INFINITY;
    }
    mb_chain_set_weights(problem, state, ln_w);
    mb_chain_spread(problem, state, open);
    return state;
}

void mb_chain_reference(const json_t *problem, mb_state *state, uint64_t steps)
{
    const mb_user_model *model = mb_user_model_of(problem);
    const int64_t reach = (int64_t)model->survey.reach;
    const unsigned rounds = (unsigned)mb_int(problem, "rounds");
    const uint32_t seed = (uint32_t)mb_int(problem, "seed");
    const uint64_t group_size = (uint64_t)mb_int(problem, "group_size");
    const uint32_t *limits = field(state, "limits");
    uint32_t *bins = field(state, "bin");
    for (uint64_t w = 0; w < state->walkers; w++) {
        void *own = (uint8_t *)field(state, "state") + w * model->shape.state_bytes;
        uint64_t *counts =
            (uint64_t *)field(state, "counts") + w / group_size * mb_user_model_cells(model);
        for (uint64_t step = state->step; step != state->step + steps; step++) {
            mb_block random = draw(rounds, seed, 0, state->first + w, step);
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
    state->step += steps;
}

bool mb_chain_audit(const json_t *problem, const mb_state *state, uint64_t steps, mb_error *error)
{
    const mb_user_model *model = mb_user_model_of(problem);
    const uint64_t group_size = (uint64_t)mb_int(problem, "group_size");
    const uint64_t *count = field(state, "counts");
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
    const uint32_t *bins = field(state, "bin");
    for (uint64_t w = 0; w < state->walkers; w++)
        if (bins[w] >= model->survey.bins)
            return mb_fail(error, "walker %" PRIu64 " has left the range of energies", w);
    return true;
}
