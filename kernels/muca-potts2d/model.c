/* The multicanonical Potts model on the host: its moves, its energies, and lattices that have
 * them. */
#include "kernels/muca-potts2d/model.h"

#include <stdlib.h>

enum { REACH = 4, SWEEPS_PER_KICK = 8 };

/* The change of bin if `site` took this state. */
static int move_to(const mb_walk_view *shape, const uint32_t *spins, size_t site, uint32_t state)
{
    const size_t L = shape->L;
    const size_t x = site % L;
    const size_t neighbours[] = {site - x + (x + L - 1) % L, site - x + (x + 1) % L,
                                 (site + shape->sites - L) % shape->sites,
                                 (site + L) % shape->sites};
    const uint32_t own = mb_walk_site(shape, spins, site);
    int move = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(neighbours); i++) {
        uint32_t other = mb_walk_site(shape, spins, neighbours[i]);
        move += (other == own) - (other == state);
    }
    return move;
}

static mb_proposal propose(const mb_walk_view *shape, const uint32_t *spins, size_t site,
                           uint32_t word)
{
    uint64_t product = (uint64_t)word * (shape->states - 1);
    uint32_t drawn = (uint32_t)(product >> 32);
    uint32_t state = drawn == mb_walk_site(shape, spins, site) ? shape->states - 1 : drawn;
    return (mb_proposal){state, move_to(shape, spins, site, state), (uint32_t)product};
}

static uint32_t bin_of(const mb_walk_view *shape, const uint32_t *spins)
{
    const size_t L = shape->L;
    uint32_t unlike = 0;
    for (size_t y = 0; y < L; y++) {
        for (size_t x = 0; x < L; x++) {
            uint32_t own = mb_walk_site(shape, spins, y * L + x);
            unlike += own != mb_walk_site(shape, spins, y * L + (x + 1) % L);
            unlike += own != mb_walk_site(shape, spins, (y + 1) % L * L + x);
        }
    }
    return unlike;
}

/* README.md has the reasons. */
static bool reachable(const mb_walk_view *shape, size_t bin)
{
    size_t like = 2 * shape->sites - bin;
    if (shape->states == 2)
        return bin % 2 == 0 && bin != 2 && like != 2;
    if (shape->states == 3 && shape->L == 3 && like == 1)
        return false;
    return bin == 0 || bin == 4 || bin >= 6;
}

const mb_walk_model mb_muca_potts_model = {
    .states_setting = "q",
    .bins_per_site = 2,
    .reach = REACH,
    .parked = 1,
    .reachable = reachable,
    .bin_of = bin_of,
    .propose = propose,
};

/* A lattice without a like bond. An odd ring needs a third state, at its last site. */
static void colour(const mb_walk_view *shape, uint32_t *spins)
{
    const size_t L = shape->L;
    for (size_t site = 0; site < shape->sites; site++) {
        size_t sum = 0;
        for (size_t axis = 0, place = site % L; axis < 2; axis++, place = site / L)
            sum += L % 2 && place == L - 1 ? 2 : place % 2;
        mb_walk_set_site(shape, spins, site, (uint32_t)(sum % (2 + L % 2)));
    }
}

/* From the end of the spectrum on the target's side of infinite temperature, make random changes
 * that lead no further from the target. A rare kick gets the lattice out of any dead end. */
uint32_t mb_muca_potts_construct(const mb_walk_view *shape, const bool *open, size_t target,
                                 mb_walk_draws *draws, uint32_t *spins)
{
    const long aim = (long)target;
    long bin = 0;
    if (target * shape->states > 2 * shape->sites * (shape->states - 1)) {
        colour(shape, spins);
        bin = 2 * (long)shape->sites;
    }
    for (size_t tries = 1; (open && !open[bin]) || labs(bin - aim) > REACH / 2; tries++) {
        size_t site = mb_walk_draw(draws, shape->sites);
        mb_proposal trial =
            propose(shape, spins, site, (uint32_t)mb_walk_draw(draws, UINT64_C(1) << 32));
        if (labs(bin + trial.move - aim) <= labs(bin - aim) ||
            tries % (SWEEPS_PER_KICK * shape->sites) == 0) {
            mb_walk_set_site(shape, spins, site, trial.state);
            bin += trial.move;
        }
    }
    return (uint32_t)bin;
}
