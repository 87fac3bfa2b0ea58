/* The chain in plain C, and the checks that hold a device to it. */
#include "kernels/common/random.h"
#include "kernels/common/stream.h"
#include "kernels/muca-ising2d/model.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static float uniform(uint32_t word)
{
    return (float)(1 | word >> 8) * 0x1p-24F;
}

static size_t site_of(const mb_ising_view *view, uint32_t word)
{
    if (view->stream->float_sites)
        return (size_t)(uniform(word) * (float)view->sites);
    return (size_t)((uint64_t)word * view->sites >> 32);
}

static bool threshold_accepts(const uint32_t *table, uint32_t from, uint32_t to, uint32_t word)
{
    if (to == from)
        return true;
    return word >> 2 < (to > from ? table[from + to] : table[from + to] ^ MB_ISING_DOWNWARD);
}

static bool exp_accepts(const uint32_t *table, uint32_t from, uint32_t to, uint32_t word)
{
    float old_weight = 0;
    float new_weight = 0;
    memcpy(&old_weight, &table[from], sizeof old_weight);
    memcpy(&new_weight, &table[to], sizeof new_weight);
    return uniform(word) < expf(new_weight - old_weight);
}

void mb_ising_reference(const json_t *problem, mb_state *state, uint64_t steps)
{
    const mb_ising_view view = mb_ising_view_of(problem, state);
    const unsigned rounds = (unsigned)mb_int(problem, "rounds");
    const uint64_t group_size = (uint64_t)mb_int(problem, "group_size");
    const bool thresholds = mb_is(problem, "acceptance", "threshold");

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
            int move = mb_ising_move(spins, view.L, site);
            uint32_t from = view.bin[w];
            uint32_t to = from + (uint32_t)move;
            if (thresholds ? threshold_accepts(view.table, from, to, own.word[step % 4])
                           : exp_accepts(view.table, from, to, own.word[step % 4])) {
                mb_ising_flip(spins, site);
                view.bin[w] = to;
            }
            row[view.columns == 1 ? view.bin[w] : from * view.columns + (size_t)(move + 2)]++;
        }
    }
    state->step += steps;
}

bool mb_ising_audit(const json_t *problem, const mb_state *state, uint64_t steps, mb_error *error)
{
    const mb_ising_view view = mb_ising_view_of(problem, state);
    const uint64_t size =
        view.groups > 1 ? (uint64_t)mb_int(problem, "group_size") : state->walkers;
    for (size_t group = 0; group < view.groups; group++) {
        const uint64_t *row = view.tally + group * view.bins * view.columns;
        uint64_t expected = MIN(size, state->walkers - group * size) * steps;
        uint64_t total = 0;
        for (size_t i = 0; i < view.bins * view.columns; i++) {
            size_t bin = view.columns == 1 ? i : i / MB_ISING_MOVES;
            if (row[i] > expected || (row[i] && (bin == 1 || bin == view.sites - 1)))
                return mb_fail(error,
                               "the histogram has an impossible count, %" PRIu64 " in bin %zu",
                               row[i], bin);
            total += row[i];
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

/* Float chains part where two exponentials round to opposite sides of a random number, which takes
 * about 2⁻²⁴ per flip and unit in the last place. Over a short run, then, nearly all walkers still
 * equal the reference, and those that do not must at least know their own energy. */
static const double most_parted = 0.02;

static bool walkers_agree(const mb_ising_view *want, const mb_ising_view *have, uint64_t walkers,
                          mb_error *error)
{
    uint64_t parted = 0;
    for (uint64_t w = 0; w < walkers; w++) {
        const uint32_t *spins = have->spins + w * have->words;
        if (have->bin[w] != mb_ising_bin_of(spins, have->L))
            return mb_fail(error, "a walker's energy does not match its spins");
        parted += memcmp(spins, want->spins + w * want->words, want->words * sizeof *spins) != 0;
    }
    if ((double)parted > ceil(most_parted * (double)walkers))
        return mb_fail(error, "%" PRIu64 " of %" PRIu64 " walkers left the reference's chain",
                       parted, walkers);
    return true;
}

static bool tallies_agree(const mb_field *expected, const mb_field *got, uint64_t walkers,
                          mb_error *error)
{
    const uint64_t *want = expected->data;
    const uint64_t *have = got->data;
    double total = 0;
    double moved = 0;
    for (size_t i = 0; i < expected->count; i++) {
        total += (double)want[i];
        moved += fabs((double)want[i] - (double)have[i]) / 2;
    }
    if (moved > ceil(most_parted * (double)walkers) / (double)walkers * total)
        return mb_fail(error, "%.1f%% of the histogram differs from the reference's",
                       100 * moved / total);
    return true;
}

bool mb_ising_agree(const json_t *problem, const mb_state *expected, const mb_state *got,
                    unsigned roles, mb_error *error)
{
    if (mb_is(problem, "acceptance", "threshold"))
        return mb_state_equal(expected, got, roles, error);
    mb_ising_view want = mb_ising_view_of(problem, expected);
    mb_ising_view have = mb_ising_view_of(problem, got);
    if ((roles & MB_LATTICE) && !walkers_agree(&want, &have, got->walkers, error))
        return false;
    return !(roles & MB_TALLY) || tallies_agree(mb_state_field(expected, "tally"),
                                                mb_state_field(got, "tally"), got->walkers, error);
}
