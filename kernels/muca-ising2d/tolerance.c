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

static bool walkers_agree(const mb_ising_view *want, const mb_ising_view *have, uint64_t walkers,
                          mb_error *error)
{
    uint64_t diverged = 0;
    for (uint64_t w = 0; w < walkers; w++) {
        const uint32_t *spins = have->spins + w * have->words;
        if (have->bin[w] != mb_ising_bin_of(spins, have->L))
            return mb_fail(error, "a walker's energy does not match its spins");
        diverged += memcmp(spins, want->spins + w * want->words, want->words * sizeof *spins) != 0;
    }
    if ((double)diverged > ceil(most_diverged * (double)walkers))
        return mb_fail(error, "%" PRIu64 " of %" PRIu64 " walkers left the reference's chain",
                       diverged, walkers);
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
    if (moved > ceil(most_diverged * (double)walkers) / (double)walkers * total)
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
