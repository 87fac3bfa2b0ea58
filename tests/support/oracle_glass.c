/* The 4 × 4 ±J spin glass, averaged over all its samples. Turning a spin over together with its
 * four bonds changes neither energies nor overlaps, and nor does a symmetry of the lattice. That
 * leaves a few hundred classes of samples, whose states are enumerated. */
#include "tests/support/oracle.h"
#include "tests/support/torus.h"

#include <float.h>
#include <math.h>

enum {
    L = 4,
    SITES = L * L,
    BONDS = 2 * SITES,
    STATES = 1 << (SITES - 1), /* in which the last spin is up */
};

typedef struct {
    uint32_t negative; /* a bit for each bond */
    double share;      /* of all samples */
} sample_class;

/* In a spanning tree, the bond from a site other than 0 to an earlier one. */
static uint32_t tree_bond(const mb_torus *torus, unsigned site)
{
    return 1U << mb_torus_bond(torus, site, site % L ? site - 1 : site - L);
}

/* The image of a sample, in the gauge in which the tree's bonds are positive. */
static uint32_t gauged_image(const mb_torus *torus, unsigned symmetry, uint32_t negative)
{
    const uint8_t *moved = torus->image[symmetry];
    uint32_t image = 0;
    for (unsigned bond = 0; bond < BONDS; bond++)
        if (negative >> bond & 1)
            image |= 1U << mb_torus_bond(torus, moved[torus->ends[bond][0]],
                                         moved[torus->ends[bond][1]]);
    for (unsigned site = 1; site < SITES; site++)
        if (image & tree_bond(torus, site))
            image ^= torus->cut[1U << site];
    return image;
}

static GArray *classify_samples(const mb_torus *torus)
{
    uint32_t loose = UINT32_MAX;
    for (unsigned site = 1; site < SITES; site++)
        loose ^= tree_bond(torus, site);
    GArray *classes = g_array_new(FALSE, FALSE, sizeof(sample_class));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    uint32_t negative = 0;
    do {
        if (g_hash_table_contains(seen, GUINT_TO_POINTER(negative)))
            continue;
        sample_class class = {negative, 0};
        for (unsigned symmetry = 0; symmetry < torus->symmetries; symmetry++)
            if (g_hash_table_add(seen, GUINT_TO_POINTER(gauged_image(torus, symmetry, negative))))
                class.share += 1.0 / (1U << mb_set_size(loose));
        g_array_append_val(classes, class);
    } while ((negative = mb_next_subset(negative, loose)));
    return classes;
}

static void hadamard_transform(double *values)
{
    for (size_t half = 1; half < STATES; half *= 2) {
        for (size_t start = 0; start < STATES; start += 2 * half) {
            for (size_t i = start; i < start + half; i++) {
                const double other = values[i + half];
                values[i + half] = values[i] - other;
                values[i] += other;
            }
        }
    }
}

typedef struct {
    double energy, variance;
    double
        power[STATES]; /* the transform of the chance that two replicas differ at a set of sites */
} disorder_sums;

static void add_class(const mb_torus *torus, sample_class class, double beta, disorder_sums *sums)
{
    g_autofree uint8_t *broken = g_new(uint8_t, STATES);
    double states[BONDS + 1] = {0};
    unsigned fewest = BONDS;
    for (uint32_t spins = 0; spins < STATES; spins++) {
        broken[spins] = mb_set_size(torus->cut[spins] ^ class.negative);
        states[broken[spins]]++;
        fewest = MIN(fewest, broken[spins]);
    }
    double weight[BONDS + 1] = {0};
    double z = 0;
    double excess = 0;
    for (unsigned u = fewest; u <= BONDS; u++) {
        weight[u] = exp(-2 * beta * (u - fewest));
        z += states[u] * weight[u];
        excess += states[u] * weight[u] * (u - fewest);
    }
    excess /= z;
    sums->energy += class.share * (2 * (fewest + excess) - BONDS);
    for (unsigned u = fewest; u <= BONDS; u++)
        sums->variance += class.share * states[u] * weight[u] / z * 4 * pow(u - fewest - excess, 2);

    g_autofree double *chance = g_new(double, STATES);
    for (uint32_t spins = 0; spins < STATES; spins++)
        chance[spins] = weight[broken[spins]] / z;
    hadamard_transform(chance);
    for (size_t k = 0; k < STATES; k++)
        sums->power[k] += class.share * chance[k] * chance[k];
}

mb_oracle mb_oracle_of_glass(double beta)
{
    static mb_torus *torus;
    static GArray *classes;
    if (!torus) {
        torus = mb_torus_new(2, L);
        classes = classify_samples(torus);
    }
    g_autofree disorder_sums *sums = g_new0(disorder_sums, 1);
    for (guint i = 0; i < classes->len; i++)
        add_class(torus, g_array_index(classes, sample_class, i), beta, sums);
    hadamard_transform(sums->power);
    double moment[5] = {0};
    for (uint32_t different = 0; different < STATES; different++)
        for (size_t n = 0; n < G_N_ELEMENTS(moment); n++)
            moment[n] += sums->power[different] / STATES *
                         pow(fabs(1 - 2.0 * mb_set_size(different) / SITES), (double)n);

    const double rounding = STATES * DBL_EPSILON;
    const double heat = beta * beta * sums->variance / SITES;
    return (mb_oracle){
        5,
        {{"energy", sums->energy / SITES, 0, rounding},
         {"specific_heat", heat, 0, rounding * heat},
         {"abs_q", moment[1], 0, rounding},
         {"glass_susceptibility", SITES * moment[2], 0, SITES * rounding},
         {"glass_binder", (3 - moment[4] / (moment[2] * moment[2])) / 2, 0, SITES * rounding}}};
}
