/* Models of unit vectors, by a plain sampler and by their high-temperature series. */
#include "tests/support/oracle.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { BLOCKS = 100, MOST_SITES = 256 };

/* A model with fewer than three components leaves the others zero. */
typedef struct {
    double x, y, z;
} vector;

typedef struct {
    mb_vector_model model;
    unsigned sites;
    double beta;
    GRand *random;
    unsigned neighbour[MOST_SITES][6]; /* up and down each axis in turn */
    vector spin[MOST_SITES];
} sampler;

static double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector combine(double a, vector u, double b, vector v)
{
    return (vector){a * u.x + b * v.x, a * u.y + b * v.y, a * u.z + b * v.z};
}

/* Strictly between 0 and 1. */
static double uniform(sampler *s)
{
    return (g_rand_int(s->random) + 0.5) / 0x1p32;
}

static vector any_direction(sampler *s)
{
    for (;;) {
        vector v = {2 * uniform(s) - 1, s->model.components > 1 ? 2 * uniform(s) - 1 : 0,
                    s->model.components > 2 ? 2 * uniform(s) - 1 : 0};
        if (dot(v, v) <= 1)
            return combine(1 / sqrt(dot(v, v)), v, 0, v);
    }
}

/* The cosine of a spin's angle to a field, whose strength times β is k. */
static double draw_cosine(sampler *s, double k)
{
    if (s->model.components == 1)
        return uniform(s) * (1 + exp(-2 * k)) < 1 ? 1 : -1;
    if (s->model.components == 3)
        return fmax(1 + log1p(uniform(s) * expm1(-2 * k)) / k, -1);
    /* By rejection from an exponential, which is above the density as 1 − cos θ ≥ 2θ²/π² ≥
     * 2wθ/π − w²/2 for any w. */
    const double w = fmin(1 / sqrt(k), 1);
    const double rate = 2 * k * w / M_PI;
    for (;;) {
        double angle = -log1p(uniform(s) * expm1(-rate * M_PI)) / rate;
        double cosine = cos(angle);
        if (uniform(s) < exp(k * (cosine - 1 - w * w / 2) + rate * angle))
            return cosine;
    }
}

static void heat_bath(sampler *s, unsigned site)
{
    vector field = {0};
    for (unsigned k = 0; k < 2 * s->model.dimensions; k++)
        field = combine(1, field, 1, s->spin[s->neighbour[site][k]]);
    const double strength = sqrt(dot(field, field));
    if (strength == 0) {
        s->spin[site] = any_direction(s);
        return;
    }
    const vector along = combine(1 / strength, field, 0, field);
    const double cosine = draw_cosine(s, s->beta * strength);
    vector across = {0};
    while (s->model.components > 1 && dot(across, across) < 0.01) {
        across = any_direction(s);
        across = combine(1, across, -dot(across, along), along);
    }
    double sine = fabs(cosine) < 1 ? sqrt((1 - cosine * cosine) / dot(across, across)) : 0;
    s->spin[site] = combine(cosine, along, sine, across);
}

/* U. Wolff, Phys. Rev. Lett. 62, 361 (1989). */
static void flip_cluster(sampler *s)
{
    const vector axis = any_direction(s);
    bool joined[MOST_SITES] = {0};
    unsigned waiting[MOST_SITES];
    waiting[0] = (unsigned)g_rand_int_range(s->random, 0, (gint32)s->sites);
    joined[waiting[0]] = true;
    for (size_t count = 1; count > 0;) {
        const unsigned site = waiting[--count];
        const double height = dot(s->spin[site], axis);
        s->spin[site] = combine(1, s->spin[site], -2 * height, axis);
        for (unsigned k = 0; k < 2 * s->model.dimensions; k++) {
            const unsigned other = s->neighbour[site][k];
            const double bond = 2 * s->beta * height * dot(s->spin[other], axis);
            if (!joined[other] && bond > 0 && uniform(s) > exp(-bond)) {
                joined[other] = true;
                waiting[count++] = other;
            }
        }
    }
}

enum { E, E2, M, M2, M4, CURRENT2, MOMENTS };

static void measure(const sampler *s, double *sums)
{
    double e = 0;
    double current[3] = {0};
    vector total = {0};
    for (unsigned site = 0; site < s->sites; site++) {
        const vector own = s->spin[site];
        total = combine(1, total, 1, own);
        for (unsigned axis = 0; axis < s->model.dimensions; axis++) {
            const vector next = s->spin[s->neighbour[site][2 * axis]];
            e -= dot(own, next);
            current[axis] += own.x * next.y - own.y * next.x;
        }
    }
    e /= s->sites;
    const double m2 = dot(total, total) / s->sites / s->sites;
    sums[E] += e;
    sums[E2] += e * e;
    sums[M] += sqrt(m2);
    sums[M2] += m2;
    sums[M4] += m2 * m2;
    sums[CURRENT2] += (current[0] * current[0] + current[1] * current[1]) / 2;
}

/* The last two are the XY model's alone. */
static const char *const columns[] = {"energy",           "specific_heat", "abs_m",
                                      "susceptibility",   "binder",        "susceptibility_hot",
                                      "structure_factor", "helicity"};
enum { COLUMNS = G_N_ELEMENTS(columns) };

static void derive(const sampler *s, const double *mean, double *values)
{
    const double n = s->sites;
    const double derived[COLUMNS] = {
        mean[E],
        s->beta * s->beta * n * (mean[E2] - mean[E] * mean[E]),
        mean[M],
        s->beta * n * (mean[M2] - mean[M] * mean[M]),
        1 - mean[M4] / (3 * mean[M2] * mean[M2]),
        s->beta * n * mean[M2],
        n * mean[M2],
        -mean[E] / 2 - s->beta * mean[CURRENT2] / n,
    };
    memcpy(values, derived, sizeof derived);
}

static mb_oracle jackknife(const sampler *s, double (*sums)[MOMENTS], double block_length)
{
    double mean[MOMENTS] = {0};
    for (size_t block = 0; block < BLOCKS; block++)
        for (size_t k = 0; k < MOMENTS; k++)
            mean[k] += sums[block][k] / block_length / BLOCKS;
    double values[COLUMNS];
    double variances[COLUMNS] = {0};
    derive(s, mean, values);
    for (size_t block = 0; block < BLOCKS; block++) {
        double others[MOMENTS];
        double without[COLUMNS];
        for (size_t k = 0; k < MOMENTS; k++)
            others[k] = (BLOCKS * mean[k] - sums[block][k] / block_length) / (BLOCKS - 1);
        derive(s, others, without);
        for (size_t c = 0; c < COLUMNS; c++)
            variances[c] += pow(without[c] - values[c], 2) * (BLOCKS - 1) / BLOCKS;
    }
    mb_oracle oracle = {0};
    for (size_t c = 0; c < (s->model.components == 2 ? COLUMNS : COLUMNS - 2); c++)
        mb_oracle_add(&oracle, (mb_known){columns[c], values[c], sqrt(variances[c]), 0});
    return oracle;
}

mb_oracle mb_oracle_by_sampling(mb_vector_model model, double beta, size_t sweeps, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    const unsigned L = model.L;
    sampler s = {model, L * L * (model.dimensions == 3 ? L : 1), beta, .random = random};
    g_assert(s.sites <= MOST_SITES);
    for (unsigned site = 0; site < s.sites; site++) {
        s.spin[site].x = 1;
        for (unsigned axis = 0, stride = 1; axis < model.dimensions; axis++, stride *= L) {
            unsigned next = site / stride % L < L - 1 ? site + stride : site - (L - 1) * stride;
            s.neighbour[site][2 * axis] = next;
            s.neighbour[next][2 * axis + 1] = site;
        }
    }
    /* The first block is the thermalisation. */
    const size_t block_length = sweeps / BLOCKS;
    double sums[1 + BLOCKS][MOMENTS] = {0};
    for (size_t sweep = 0; sweep < (1 + BLOCKS) * block_length; sweep++) {
        for (unsigned site = 0; site < s.sites; site++)
            heat_bath(&s, site);
        flip_cluster(&s);
        measure(&s, sums[sweep / block_length]);
    }
    return jackknife(&s, sums + 1, (double)block_length);
}

/* A lone bond has ⟨s·s′⟩ = u + O(u³), with u = β/n. The next term of the energy comes from the
 * loops of four bonds, of which at most three pass through a bond, and that of N⟨m²⟩ from 36 paths.
 */
void mb_oracle_add_series(mb_oracle *oracle, unsigned components, double beta)
{
    if (beta > 0.1)
        return;
    const double u = beta / components;
    const double cube = u * u * u;
    const double structure = 1 + 4 * u + 12 * u * u;
    mb_oracle_add(oracle, (mb_known){"energy", -2 * u, 7 * cube, 0});
    mb_oracle_add(oracle, (mb_known){"specific_heat", 2 * beta * u, 21 * beta * cube, 0});
    mb_oracle_add(oracle, (mb_known){"susceptibility_hot", beta * structure, 50 * beta * cube, 0});
    if (components == 2)
        mb_oracle_add(oracle, (mb_known){"structure_factor", structure, 50 * cube, 0});
}
