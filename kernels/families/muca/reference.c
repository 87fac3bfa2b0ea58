/* The reference for the multicanonical models: their Markov chain in plain C, and the audit of what
 * a device has counted. */
#include "kernels/families/muca/walk.h"
#include "physics/random/random.h"
#include "physics/random/stream.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static float uniform(uint32_t word)
{
    return (float)(1 | word >> 8) * 0x1p-24F;
}

static size_t site_of(const mb_walk_view *view, uint32_t word)
{
    if (view->stream->float_sites)
        return (size_t)(uniform(word) * (float)view->sites);
    return (size_t)((uint64_t)word * view->sites >> 32);
}

static bool threshold_accepts(const mb_walk_view *view, uint32_t from, uint32_t to, uint32_t word)
{
    if (to == from)
        return true;
    uint32_t entry = view->table[mb_walk_entry(view, MIN(from, to), MAX(from, to))];
    return word >> 2 < (to > from ? entry : entry ^ MB_WALK_DOWNWARD);
}

static bool exp_accepts(const mb_walk_view *view, uint32_t from, uint32_t to, uint32_t word)
{
    float old_weight = 0;
    float new_weight = 0;
    memcpy(&old_weight, &view->table[from], sizeof old_weight);
    memcpy(&new_weight, &view->table[to], sizeof new_weight);
    return uniform(word) < expf(new_weight - old_weight);
}

void mb_walk_reference(const mb_walk_model *model, const json_t *problem, mb_state *state,
                       uint64_t steps)
{
    const mb_walk_view view = mb_walk_view_of(model, problem, state);
    const unsigned rounds = (unsigned)mb_int(problem, "rounds");
    const uint64_t group_size = (uint64_t)mb_int(problem, "group_size");

    for (uint64_t w = 0; w < state->walkers; w++) {
        uint32_t *spins = view.spins + w * view.words;
        uint64_t *row = view.tally + (group_size ? w / group_size : 0) * view.bins * view.columns;
        mb_block own = {{0}};
        mb_block shared = {{0}};
        for (uint64_t step = state->step; step != state->step + steps; step++) {
            if (step == state->step || step % 4 == 0) {
                mb_block counter = mb_stream_counter(view.stream->seed, view.stream->epoch, step);
                own = mb_stream_block(rounds, (uint32_t)(state->first + w), counter);
                shared = mb_stream_block(rounds, MB_SHARED_WALKER, counter);
            }
            size_t site = site_of(&view, shared.word[step % 4]);
            mb_proposal trial = model->propose(&view, spins, site, own.word[step % 4]);
            uint32_t from = view.bin[w];
            uint32_t to = from + (uint32_t)trial.move;
            if (view.thresholds ? threshold_accepts(&view, from, to, trial.word)
                                : exp_accepts(&view, from, to, trial.word)) {
                mb_walk_set_site(&view, spins, site, trial.state);
                view.bin[w] = to;
            }
            size_t column = model->reach + (size_t)trial.move;
            row[view.columns == 1 ? view.bin[w] : from * view.columns + column]++;
        }
    }
    state->step += steps;
}

bool mb_walk_audit(const mb_walk_model *model, const json_t *problem, const mb_state *state,
                   uint64_t steps, mb_error *error)
{
    const mb_walk_view view = mb_walk_view_of(model, problem, state);
    const uint64_t size =
        view.groups > 1 ? (uint64_t)mb_int(problem, "group_size") : state->walkers;
    const uint64_t *count = view.tally;
    for (size_t group = 0; group < view.groups; group++) {
        uint64_t expected = MIN(size, state->walkers - group * size) * steps;
        uint64_t total = 0;
        for (size_t bin = 0; bin < view.bins; bin++) {
            uint64_t most = model->reachable(&view, bin) ? expected : 0;
            for (size_t column = 0; column < view.columns; column++, count++) {
                if (*count > most)
                    return mb_fail(error,
                                   "the histogram has an impossible count, %" PRIu64 " in bin %zu",
                                   *count, bin);
                total += *count;
            }
        }
        if (total != expected)
            return mb_fail(error,
                           "the histogram holds %" PRIu64
                           " updates, but walkers x steps is %" PRIu64
                           ", so the device skipped or repeated work",
                           total, expected);
    }
    return true;
}
