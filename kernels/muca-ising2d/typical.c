/* Makes the state on which variants are verified and timed. It is like that of a converged run:
 * nearly flat weights, and walkers all over the spectrum. */
#include "kernels/muca-ising2d/model.h"

#include <math.h>
#include <string.h>

enum { MOST_SAMPLES = 256, SWEEPS_PER_SAMPLE = 4 };

/* Onsager's energy per spin, with the elliptic integral from the arithmetic-geometric mean. */
static double onsager_energy(double beta)
{
    double t = tanh(2 * beta);
    double complement = 2 * t * t - 1;
    double a = 1;
    double b = fmax(fabs(complement), 1e-300);
    while (a - b > 1e-12 * a) {
        double mean = (a + b) / 2;
        b = sqrt(a * b);
        a = mean;
    }
    return -(1 + complement / a) / t;
}

/* The slope of Onsager's entropy at an energy per spin in (−2, 0). */
static double onsager_beta(double energy)
{
    double hot = 1e-9;
    double cold = 4;
    for (int i = 0; i < 44; i++) {
        double beta = (hot + cold) / 2;
        *(onsager_energy(beta) > energy ? &hot : &cold) = beta;
    }
    return hot;
}

/* The inverse temperature half way between `bin` and the next. */
static double beta_above(size_t bin, size_t sites)
{
    return onsager_beta((4 * (double)bin + 2) / (double)sites - 2);
}

/* ln W = −ln g, symmetric about E = 0. The entropy follows from dS = β dE. A finite lattice spreads
 * those states over the width of the canonical distribution, and has two ordered phases; without
 * both corrections, walkers would crowd at the ends of the spectrum. */
double *mb_ising_onsager_weights(size_t L)
{
    const size_t sites = L * L;
    const double critical = log(1 + G_SQRT2) / 2;
    double *ln_weight = g_new(double, sites + 1);
    ln_weight[0] = ln_weight[sites] = -G_LN2;
    double entropy = 0;
    double colder = beta_above(0, sites);
    for (size_t bin = 1; bin <= sites / 2; bin++) {
        double warmer = bin < sites / 2 ? beta_above(bin, sites) : -colder;
        double variance = 1 / (4 * fmax(colder - warmer, 1e-9));
        double phases = 1.5 + tanh((colder - critical) * (double)L) / 2;
        entropy += 4 * colder;
        ln_weight[bin] = ln_weight[sites - bin] =
            log(2 * G_PI * variance) / 2 - log(phases) - entropy;
        colder = warmer;
    }
    return ln_weight;
}

/* Sweeps a lattice under a demon that holds the bins still missing to `target`. */
static uint32_t warm_to(uint32_t *spins, const mb_walk *walk, uint32_t bin, uint32_t target,
                        GRand *random)
{
    for (size_t i = 0; i < SWEEPS_PER_SAMPLE * walk->sites; i++) {
        size_t site = (size_t)((uint64_t)g_rand_int(random) * walk->sites >> 32);
        uint32_t next = bin + (uint32_t)mb_ising_move(spins, walk->L, site);
        if (next <= target) {
            mb_ising_flip(spins, site);
            bin = next;
        }
    }
    return bin;
}

/* Flipping one sublattice turns E into −E. */
static void mirror(uint32_t *spins, size_t L)
{
    for (size_t y = 0; y < L; y++)
        for (size_t x = y % 2; x < L; x += 2)
            mb_ising_flip(spins, y * L + x);
}

/* `count` lattices, an even number, at evenly spread energies. */
static uint32_t *spread_lattices(const mb_walk *walk, size_t count, uint32_t *bins)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(walk->seed);
    const size_t bytes = walk->words * sizeof(uint32_t);
    uint32_t *lattices = g_malloc0_n(count, bytes);
    g_autofree uint32_t *spins = g_malloc0(bytes);
    uint32_t bin = 0;
    for (size_t low = 0, high = count - 1; low < high; low++, high--) {
        bin = warm_to(spins, walk, bin, (uint32_t)((low + 1) * walk->sites / count), random);
        memcpy(lattices + low * walk->words, spins, bytes);
        memcpy(lattices + high * walk->words, spins, bytes);
        mirror(lattices + high * walk->words, walk->L);
        bins[low] = bin;
        bins[high] = (uint32_t)walk->sites - bin;
    }
    return lattices;
}

void mb_ising_typical(const mb_problem *problem, mb_state *state)
{
    const mb_walk *walk = problem->values;
    const size_t count = MIN(walk->sites, MOST_SAMPLES);
    uint32_t bins[MOST_SAMPLES] = {0};
    g_autofree uint32_t *lattices = spread_lattices(walk, count, bins);
    g_autofree double *ln_weight = mb_ising_onsager_weights(walk->L);
    mb_walk_make_typical(walk, state, ln_weight, lattices, bins, count);
}
