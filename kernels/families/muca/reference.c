/* The reference for the multicanonical models: their Markov chain in plain C, and the audit of what
 * a device has counted. */
#include "kernels/families/muca/format.h"
#include "kernels/families/muca/walk.h"
#include "physics/random/stream.h"

#include <inttypes.h>
#include <math.h>

static float uniform(uint32_t word)
{
    return (float)(1 | word >> 8) * 0x1p-24F;
}

/* A sweep takes the sites with an even x + y row by row, and then the others. */
static size_t checkerboard_site(const mb_walk *walk, uint32_t step)
{
    const size_t twice = 2 * (step % walk->sites);
    const size_t site = twice % walk->sites;
    return walk->L % 2 ? site : site + (site / walk->L + twice / walk->sites) % 2;
}

static size_t site_of(const mb_walk *walk, const mb_walk_stream *stream, uint64_t step,
                      uint32_t word)
{
    if (walk->site_order == MB_WALK_CHECKERBOARD && word % MB_WALK_STEPS_PER_RANDOM_SITE)
        return checkerboard_site(walk, (uint32_t)step);
    if (stream->float_sites)
        return (size_t)(uniform(word) * (float)walk->sites);
    return (size_t)((uint64_t)word * walk->sites >> 32);
}

static bool accepts(const mb_walk *walk, const void *table, uint32_t from, uint32_t to,
                    uint32_t word)
{
    const float *ln_weight = table;
    const uint32_t *thresholds = table;
    if (walk->acceptance != MB_WALK_THRESHOLDS)
        return uniform(word) < expf(ln_weight[to] - ln_weight[from]);
    if (to == from)
        return true;
    uint32_t entry = thresholds[mb_walk_entry(walk, MIN(from, to), MAX(from, to))];
    return word >> 2 < (to > from ? entry : entry ^ MB_WALK_DOWNWARD);
}

void mb_walk_reference(const mb_problem *problem, mb_state *state, uint64_t steps)
{
    const mb_walk *walk = problem->values;
    const mb_walk_stream *stream = mb_data(state, MB_WALK_STREAM);
    const void *table = mb_data(state, MB_WALK_TABLE);
    uint32_t *bin = mb_data(state, MB_WALK_BIN);
    uint64_t *tally = mb_data(state, MB_WALK_TALLY);

    for (uint64_t w = 0; w < state->walkers; w++) {
        uint32_t *spins = mb_walk_spins(walk, state, w);
        uint64_t group = walk->group_size ? w / walk->group_size : 0;
        uint64_t *row = tally + group * walk->bins * walk->columns;
        mb_block own = {{0}};
        mb_block shared = {{0}};
        for (uint64_t step = state->step; step != state->step + steps; step++) {
            if (step == state->step || step % 4 == 0) {
                mb_block counter = mb_stream_counter(stream->seed, stream->epoch, step);
                own = mb_stream_block(walk->rounds, (uint32_t)(state->first + w), counter);
                shared = mb_stream_block(walk->rounds, MB_SHARED_WALKER, counter);
            }
            size_t site = site_of(walk, stream, step, shared.word[step % 4]);
            mb_proposal trial = walk->model->propose(walk, spins, site, own.word[step % 4]);
            uint32_t from = bin[w];
            uint32_t to = from + (uint32_t)trial.move;
            if (accepts(walk, table, from, to, trial.word)) {
                mb_walk_set_site(walk, spins, site, trial.state);
                bin[w] = to;
            }
            size_t column = walk->model->reach + (size_t)trial.move;
            row[walk->columns == 1 ? bin[w] : from * walk->columns + column]++;
        }
    }
}

bool mb_walk_audit(const mb_problem *problem, const mb_state *state, uint64_t steps,
                   mb_error *error)
{
    const mb_walk *walk = problem->values;
    const size_t groups = mb_walk_groups(walk, state->walkers);
    const uint64_t size = groups > 1 ? walk->group_size : state->walkers;
    const uint64_t *count = mb_data(state, MB_WALK_TALLY);
    for (size_t group = 0; group < groups; group++) {
        uint64_t expected = MIN(size, state->walkers - group * size) * steps;
        uint64_t total = 0;
        for (size_t bin = 0; bin < walk->bins; bin++) {
            uint64_t most = walk->model->reachable(walk, bin) ? expected : 0;
            for (size_t column = 0; column < walk->columns; column++, count++) {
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
