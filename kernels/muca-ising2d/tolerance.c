/* Compares a device with the reference within a tolerance, for when their exponentials may round
 * differently. */
#include "kernels/muca-ising2d/model.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Float chains diverge where two exponentials round to opposite sides of a random number, which
 * takes about 2⁻²⁴ per flip and unit in the last place. Over a short run, then, nearly all walkers
 * still equal the reference, and those that do not must at least know their own energy. */
static const double most_diverged = 0.02;

static bool walkers_agree(const mb_walk *walk, const mb_state *expected, const mb_state *got,
                          mb_error *error)
{
    const uint64_t walkers = got->walkers;
    const uint32_t *bin = mb_data(got, MB_WALK_BIN);
    uint64_t diverged = 0;
    for (uint64_t w = 0; w < walkers; w++) {
        const uint32_t *spins = mb_walk_spins(walk, got, w);
        if (bin[w] != walk->model->bin_of(walk, spins))
            return mb_fail(error, "a walker's energy does not match its spins");
        diverged +=
            memcmp(spins, mb_walk_spins(walk, expected, w), walk->words * sizeof *spins) != 0;
    }
    if ((double)diverged > ceil(most_diverged * (double)walkers))
        return mb_fail(error, "%" PRIu64 " of %" PRIu64 " walkers left the reference's chain",
                       diverged, walkers);
    return true;
}

static bool tallies_agree(const mb_state *expected, const mb_state *got, mb_error *error)
{
    const double walkers = (double)got->walkers;
    const uint64_t *want = mb_data(expected, MB_WALK_TALLY);
    const uint64_t *have = mb_data(got, MB_WALK_TALLY);
    double total = 0;
    double moved = 0;
    for (size_t i = 0; i < expected->fields[MB_WALK_TALLY].count; i++) {
        total += (double)want[i];
        moved += fabs((double)want[i] - (double)have[i]) / 2;
    }
    if (moved > ceil(most_diverged * walkers) / walkers * total)
        return mb_fail(error, "%.1f%% of the histogram differs from the reference's",
                       100 * moved / total);
    return true;
}

bool mb_ising_agree(const mb_problem *problem, const mb_state *expected, const mb_state *got,
                    unsigned roles, mb_error *error)
{
    const mb_walk *walk = problem->values;
    if (walk->acceptance == MB_WALK_THRESHOLDS)
        return mb_state_equal(expected, got, roles, error);
    return (!(roles & MB_LATTICE) || walkers_agree(walk, expected, got, error)) &&
           (!(roles & MB_TALLY) || tallies_agree(expected, got, error));
}
