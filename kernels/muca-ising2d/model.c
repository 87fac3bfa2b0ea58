/* The multicanonical Ising model on the host: its moves, its energies, and lattices that have them.
 */
#include "kernels/muca-ising2d/model.h"

#include <math.h>

int mb_ising_move(const uint32_t *spins, size_t L, size_t site)
{
    size_t sites = L * L;
    size_t x = site % L;
    uint32_t own = mb_ising_spin(spins, site);
    uint32_t unlike = (own ^ mb_ising_spin(spins, x == 0 ? site + L - 1 : site - 1)) +
                      (own ^ mb_ising_spin(spins, x == L - 1 ? site + 1 - L : site + 1)) +
                      (own ^ mb_ising_spin(spins, site < L ? site + sites - L : site - L)) +
                      (own ^ mb_ising_spin(spins, site + L >= sites ? x : site + L));
    return 2 - (int)unlike;
}

static uint32_t bin_of(const mb_walk *walk, const uint32_t *spins)
{
    const size_t L = walk->L;
    uint32_t broken = 0;
    for (size_t y = 0; y < L; y++) {
        size_t above = y + 1 == L ? 0 : y + 1;
        for (size_t x = 0; x < L; x++) {
            uint32_t own = mb_ising_spin(spins, y * L + x);
            broken += own ^ mb_ising_spin(spins, y * L + (x + 1 == L ? 0 : x + 1));
            broken += own ^ mb_ising_spin(spins, above * L + x);
        }
    }
    return broken / 2;
}

static bool reachable(const mb_walk *walk, size_t bin)
{
    return bin != 1 && bin != walk->sites - 1;
}

static mb_proposal propose(const mb_walk *walk, const uint32_t *spins, size_t site, uint32_t word)
{
    return (mb_proposal){mb_ising_spin(spins, site) ^ 1, mb_ising_move(spins, walk->L, site), word};
}

/* From the nearer ordered lattice, flip random spins that lead no further from the target. Cooling
 * a random lattice instead would freeze in stripes. */
static uint32_t construct(const mb_walk *walk, const bool *open, size_t target,
                          mb_walk_draws *draws, uint32_t *spins)
{
    const size_t L = walk->L;
    const long aim = (long)target;
    long bin = 2 * target > walk->sites ? (long)walk->sites : 0;
    for (size_t site = 0; bin > 0 && site < walk->sites; site++)
        if ((site / L + site % L) % 2)
            mb_ising_flip(spins, site);
    while (!open[bin] || labs(bin - aim) > 1) {
        size_t site = mb_walk_draw(draws, walk->sites);
        long next = bin + mb_ising_move(spins, L, site);
        if (labs(next - aim) <= labs(bin - aim)) {
            mb_ising_flip(spins, site);
            bin = next;
        }
    }
    return (uint32_t)bin;
}

static double order(const mb_walk *walk, const uint32_t *spins)
{
    long up = 0;
    for (size_t word = 0; word < walk->words; word++)
        up += __builtin_popcount(spins[word]);
    return fabs(2 * (double)up / (double)walk->sites - 1);
}

const mb_walk_model mb_ising_model = {
    .states = 2,
    .bins_per_site = 1,
    .spacing = 4,
    .reach = 2,
    .parked = -2,
    .reachable = reachable,
    .bin_of = bin_of,
    .propose = propose,
    .construct = construct,
    .order = order,
};
