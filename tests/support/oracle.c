/* An oracle's list of values, and canonical averages from a census (the exact counts of states). */
#include "tests/support/oracle.h"

#include <float.h>
#include <glib.h>
#include <math.h>

const mb_known *mb_oracle_find(const mb_oracle *oracle, const char *column)
{
    for (size_t i = 0; i < oracle->count; i++)
        if (g_str_equal(oracle->known[i].column, column))
            return &oracle->known[i];
    return NULL;
}

void mb_oracle_add(mb_oracle *oracle, mb_known known)
{
    const mb_known *rival = mb_oracle_find(oracle, known.column);
    if (rival && rival->error <= known.error)
        return;
    size_t place = rival ? (size_t)(rival - oracle->known) : oracle->count++;
    g_assert(place < G_N_ELEMENTS(oracle->known));
    oracle->known[place] = known;
}

mb_census *mb_census_new(unsigned q, unsigned sites, unsigned bonds, unsigned gap)
{
    mb_census *census =
        g_malloc0(sizeof *census + sizeof *census->states * (bonds + 1) * (sites + 1));
    *census = (mb_census){q, sites, bonds, gap};
    return census;
}

/* With E counted from the ground state, no weight overflows. */
typedef struct {
    long double weight, energy, m; /* Z, ⟨E⟩ and ⟨m⟩ */
    long double energy_variance, m_variance, m2, m4;
} averages;

/* The variances are taken about the means of `centre`. */
static averages average(const mb_census *census, double beta, averages centre)
{
    averages sum = {0};
    for (unsigned unlike = 0; unlike <= census->bonds; unlike++) {
        const long double energy = census->gap * unlike;
        const long double boltzmann = expl(-beta * energy);
        for (unsigned n = 0; n <= census->sites; n++) {
            long double weight = census->states[mb_census_index(census, unlike, n)] * boltzmann;
            long double m = ((long double)census->q * n / census->sites - 1) / (census->q - 1);
            sum.weight += weight;
            sum.energy += weight * energy;
            sum.m += weight * m;
            sum.energy_variance += weight * (energy - centre.energy) * (energy - centre.energy);
            sum.m_variance += weight * (m - centre.m) * (m - centre.m);
            sum.m2 += weight * m * m;
            sum.m4 += weight * m * m * m * m;
        }
    }
    const long double z = sum.weight;
    return (averages){
        z,          sum.energy / z, sum.m / z, sum.energy_variance / z, sum.m_variance / z,
        sum.m2 / z, sum.m4 / z};
}

/* `scale` is the size of the terms whose sum or difference the value is. */
static void add_exact(mb_oracle *oracle, const char *column, long double value, long double scale)
{
    long double rounding = 256 * LDBL_EPSILON * fabsl(scale) + DBL_EPSILON * fabsl(value);
    mb_oracle_add(oracle, (mb_known){column, (double)value, 0, (double)rounding + DBL_TRUE_MIN});
}

mb_oracle mb_oracle_of_census(const mb_census *census, double beta)
{
    const averages mean = average(census, beta, average(census, beta, (averages){0}));
    const long double sites = census->sites;
    const long double ground = -(census->bonds / sites);
    const long double heat = mean.energy_variance * beta * beta / sites;
    const long double gain = logl(mean.weight) / sites / beta;
    const long double entropy = (logl(mean.weight) + beta * mean.energy) / sites;
    mb_oracle oracle = {0};
    add_exact(&oracle, "energy", ground + mean.energy / sites, ground);
    add_exact(&oracle, "specific_heat", heat, heat);
    add_exact(&oracle, "free_energy", ground - gain, ground - gain);
    add_exact(&oracle, "entropy", entropy, entropy);
    if (census->states[mb_census_index(census, 0, census->sites)] == 0)
        return oracle;
    const long double connected = beta * sites * mean.m_variance;
    const long double hot = beta * sites * mean.m2;
    add_exact(&oracle, "abs_m", mean.m, mean.m);
    add_exact(&oracle, "susceptibility", connected, connected);
    add_exact(&oracle, "susceptibility_hot", hot, hot);
    add_exact(&oracle, "binder", 1 - mean.m4 / (3 * mean.m2 * mean.m2), 1);
    return oracle;
}
