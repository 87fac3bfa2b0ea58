/* The multicanonical Potts model on the host: its moves, its energies, and lattices that have
 * them. */
#include "kernels/muca-potts2d/model.h"

#include <stdlib.h>

enum { REACH = 4, SWEEPS_PER_KICK = 8 };

/* The change of bin if `site` took this state. */
static int move_to(const mb_walk *walk, const uint32_t *spins, size_t site, uint32_t state)
{
    const size_t L = walk->L;
    const size_t x = site % L;
    const size_t neighbours[] = {site - x + (x + L - 1) % L, site - x + (x + 1) % L,
                                 (site + walk->sites - L) % walk->sites, (site + L) % walk->sites};
    const uint32_t own = mb_walk_site(walk, spins, site);
    int move = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(neighbours); i++) {
        uint32_t other = mb_walk_site(walk, spins, neighbours[i]);
        move += (other == own) - (other == state);
    }
    return move;
}

static mb_proposal propose(const mb_walk *walk, const uint32_t *spins, size_t site, uint32_t word)
{
    uint64_t product = (uint64_t)word * (walk->states - 1);
    uint32_t drawn = (uint32_t)(product >> 32);
    uint32_t state = drawn == mb_walk_site(walk, spins, site) ? walk->states - 1 : drawn;
    return (mb_proposal){state, move_to(walk, spins, site, state), (uint32_t)product};
}

static uint32_t bin_of(const mb_walk *walk, const uint32_t *spins)
{
    const size_t L = walk->L;
    uint32_t unlike = 0;
    for (size_t y = 0; y < L; y++) {
        for (size_t x = 0; x < L; x++) {
            uint32_t own = mb_walk_site(walk, spins, y * L + x);
            unlike += own != mb_walk_site(walk, spins, y * L + (x + 1) % L);
            unlike += own != mb_walk_site(walk, spins, (y + 1) % L * L + x);
        }
    }
    return unlike;
}

/* README.md has the reasons. */
static bool reachable(const mb_walk *walk, size_t bin)
{
    size_t like = 2 * walk->sites - bin;
    if (walk->states == 2)
        return bin % 2 == 0 && bin != 2 && like != 2;
    if (walk->states == 3 && walk->L == 3 && like == 1)
        return false;
    return bin == 0 || bin == 4 || bin >= 6;
}

/* A lattice without a like bond. An odd ring needs a third state, at its last site. */
static void colour(const mb_walk *walk, uint32_t *spins)
{
    const size_t L = walk->L;
    for (size_t site = 0; site < walk->sites; site++) {
        size_t sum = 0;
        for (size_t axis = 0, place = site % L; axis < 2; axis++, place = site / L)
            sum += L % 2 && place == L - 1 ? 2 : place % 2;
        mb_walk_set_site(walk, spins, site, (uint32_t)(sum % (2 + L % 2)));
    }
}

/* From the end of the spectrum on the target's side of infinite temperature, make random changes
 * that lead no further from the target. A rare kick gets the lattice out of any dead end.
 * `open` may be NULL for all reachable bins. */
static uint32_t construct(const mb_walk *walk, const bool *open, size_t target,
                          mb_walk_draws *draws, uint32_t *spins)
{
    const long aim = (long)target;
    long bin = 0;
    if (target * walk->states > 2 * walk->sites * (walk->states - 1)) {
        colour(walk, spins);
        bin = 2 * (long)walk->sites;
    }
    for (size_t tries = 1; (open && !open[bin]) || labs(bin - aim) > REACH / 2; tries++) {
        size_t site = mb_walk_draw(draws, walk->sites);
        mb_proposal trial =
            propose(walk, spins, site, (uint32_t)mb_walk_draw(draws, UINT64_C(1) << 32));
        if (labs(bin + trial.move - aim) <= labs(bin - aim) ||
            tries % (SWEEPS_PER_KICK * walk->sites) == 0) {
            mb_walk_set_site(walk, spins, site, trial.state);
            bin += trial.move;
        }
    }
    return (uint32_t)bin;
}

static double order(const mb_walk *walk, const uint32_t *spins)
{
    uint32_t counts[256] = {0};
    uint32_t most = 0;
    for (size_t site = 0; site < walk->sites; site++)
        counts[mb_walk_site(walk, spins, site)]++;
    for (unsigned state = 0; state < walk->states; state++)
        most = MAX(most, counts[state]);
    return ((double)walk->states * most / (double)walk->sites - 1) / (walk->states - 1);
}

const mb_walk_model mb_muca_potts_model = {
    .bins_per_site = 2,
    .spacing = 1,
    .reach = REACH,
    .parked = 1,
    .reachable = reachable,
    .bin_of = bin_of,
    .propose = propose,
    .construct = construct,
    .order = order,
};
