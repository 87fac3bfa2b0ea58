/* Censuses of Ising lattices, counted exactly in integers. */
#include "physics/exact/exact.h"
#include "tests/support/oracle.h"
#include "tests/support/torus.h"

#include <stdlib.h>
#include <string.h>

static void record(mb_census *census, unsigned unlike, unsigned down, uint64_t states)
{
    if (states)
        census->states[mb_census_index(census, unlike, MAX(down, census->sites - down))] += states;
}

/* The tables have `size` counts for each state of the last L sites, indexed as in the census but by
 * the spins that are down. */
static void add_site(const mb_census *census, unsigned L, unsigned site, size_t size,
                     const uint64_t *before, uint64_t *after)
{
    const unsigned x = site % L;
    const size_t used = mb_census_index(census, 2 * site - L, site) + 1;
    memset(after, 0, sizeof *after * size << L);
    for (uint32_t edge = 0; edge < 1U << L; edge++) {
        for (uint32_t spin = 0; spin < 2; spin++) {
            const uint32_t differ = spin ? ~edge : edge;
            const unsigned unlike =
                (differ >> x & 1) + (x > 0 && differ >> (x - 1) & 1) + (x == L - 1 && differ & 1);
            const uint32_t next = (edge & ~(1U << x)) | spin << x;
            uint64_t *to = after + next * size + mb_census_index(census, unlike, spin);
            for (size_t i = 0; i < used; i++)
                to[i] += before[edge * size + i];
        }
    }
}

mb_census *mb_census_ising(unsigned L)
{
    g_assert(L <= 8);
    mb_census *census = mb_census_new(2, L * L, 2 * L * L, 2);
    g_autofree mb_torus *ring = mb_torus_new(1, L);
    const size_t size = mb_census_index(census, census->bonds + 1, 0);
    g_autofree uint64_t *tables = g_new(uint64_t, 2 * size << L);
    uint64_t *table[2] = {tables, tables + (size << L)};
    for (uint32_t first = 0; first < 1U << L; first++) {
        /* Turning all spins over keeps the census, so one of two opposite rows stands for both. */
        const uint32_t opposite = ring->least[first ^ ((1U << L) - 1)];
        if (!ring->orbit[first] || opposite < first)
            continue;
        memset(table[L % 2], 0, sizeof *tables * size << L);
        size_t start = mb_census_index(census, mb_set_size(ring->cut[first]), mb_set_size(first));
        table[L % 2][first * size + start] = ring->orbit[first] * (opposite == first ? 1 : 2);
        for (unsigned site = L; site < L * L; site++)
            add_site(census, L, site, size, table[site % 2], table[(site + 1) % 2]);
        for (size_t i = 0; i < size << L; i++)
            record(census, i % size / (L * L + 1) + mb_set_size(first ^ i / size), i % (L * L + 1),
                   table[L * L % 2][i]);
    }
    return census;
}

mb_census *mb_census_beale(unsigned L)
{
    mb_census *census = mb_census_new(2, L * L, 2 * L * L, 2);
    g_autoptr(mb_exact_dos) exact = mb_beale(L);
    for (unsigned bin = 0; bin < exact->bins; bin++) {
        g_autofree char *digits = g_malloc(mpz_sizeinbase(exact->g[bin], 10) + 2);
        census->states[mb_census_index(census, 2 * bin, 0)] =
            strtold(mpz_get_str(digits, 10, exact->g[bin]), NULL);
    }
    return census;
}

/* The cube is a ring of four layers. Given layers 0 and 2, layers 1 and 3 are independent and
 * alike, and feel only a field: the sites at which both given spins are `down`, and those at which
 * they are `mixed`. Counts are indexed by half the unlike bonds × STRIDE + the spins that are down,
 * so that the indices of independent parts add. */
enum {
    LAYER = 1 << 16,
    STRIDE = 65,
    ONE_LAYER = 33 * STRIDE,
    TWO_LAYERS = 65 * STRIDE,
    ALL_LAYERS = 97 * STRIDE,
};

typedef struct {
    const mb_torus *layer;
    uint16_t alone[LAYER]; /* a layer's index from its own spins and bonds */
    uint64_t counts[ALL_LAYERS];
} cube;

/* Leaves out the bonds at the mixed sites, of which one in two is unlike in any case. */
static void count_free_layers(const cube *all, uint32_t down, uint32_t mixed, uint64_t *both)
{
    uint16_t low[256];
    for (uint32_t spins = 0; spins < 256; spins++)
        low[spins] = STRIDE * mb_set_size((spins ^ down) & ~mixed & 0xff);
    uint32_t one[ONE_LAYER] = {0};
    for (uint32_t high = 0; high < LAYER; high += 256) {
        uint32_t *shifted = one + STRIDE * mb_set_size((high ^ down) & ~mixed & 0xff00);
        for (uint32_t spins = 0; spins < 256; spins++)
            shifted[all->alone[high + spins] + low[spins]]++;
    }
    uint16_t filled[ONE_LAYER];
    size_t count = 0;
    for (unsigned i = 0; i < ONE_LAYER; i++) {
        if (!one[i])
            continue;
        both[2 * i] += (uint64_t)one[i] * one[i];
        for (size_t k = 0; k < count; k++)
            both[i + filled[k]] += 2 * (uint64_t)one[i] * one[filled[k]];
        filled[count++] = i;
    }
}

static void count_field(cube *all, uint32_t down, uint32_t mixed, uint64_t copies)
{
    uint64_t free_layers[TWO_LAYERS] = {0};
    count_free_layers(all, down, mixed, free_layers);
    uint64_t given[TWO_LAYERS] = {0};
    uint32_t part = 0;
    do {
        given[all->alone[down | part] + all->alone[down | (mixed ^ part)] +
              STRIDE * mb_set_size(mixed)] += copies;
    } while ((part = mb_next_subset(part, mixed)));
    for (size_t i = 0; i < TWO_LAYERS; i++)
        for (size_t k = 0; given[i] && k < MIN(TWO_LAYERS, ALL_LAYERS - i); k++)
            all->counts[i + k] += given[i] * free_layers[k];
}

/* Count one field of each orbit under the symmetries that keep `mixed`, and under turning over. */
static void count_fields(cube *all, uint32_t mixed)
{
    unsigned keeping[MB_TORUS_SYMMETRIES];
    size_t count = 0;
    for (unsigned symmetry = 0; symmetry < all->layer->symmetries; symmetry++)
        if (mb_torus_image(all->layer, symmetry, mixed) == mixed)
            keeping[count++] = symmetry;
    const uint32_t rest = (LAYER - 1) ^ mixed;
    g_autofree bool *seen = g_new0(bool, LAYER);
    uint32_t down = 0;
    do {
        if (seen[down])
            continue;
        uint64_t copies = 0;
        for (size_t i = 0; i < 2 * count; i++) {
            uint32_t image = mb_torus_image(all->layer, keeping[i / 2], i % 2 ? down ^ rest : down);
            copies += !seen[image];
            seen[image] = true;
        }
        count_field(all, down, mixed, copies * all->layer->orbit[mixed]);
    } while ((down = mb_next_subset(down, rest)));
}

mb_census *mb_census_cube(void)
{
    g_autofree mb_torus *layer = mb_torus_new(2, 4);
    g_autofree cube *all = g_new0(cube, 1);
    all->layer = layer;
    for (uint32_t spins = 0; spins < LAYER; spins++)
        all->alone[spins] = mb_set_size(layer->cut[spins]) / 2 * STRIDE + mb_set_size(spins);
    for (uint32_t mixed = 0; mixed < LAYER; mixed++)
        if (layer->orbit[mixed])
            count_fields(all, mixed);
    mb_census *census = mb_census_new(2, 64, 192, 2);
    for (unsigned i = 0; i < ALL_LAYERS; i++)
        record(census, 2 * (i / STRIDE), i % STRIDE, all->counts[i]);
    return census;
}
