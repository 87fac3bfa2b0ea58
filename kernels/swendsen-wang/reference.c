/* The reference for Swendsen-Wang, in plain C: a byte per spin, and one union-find over all sites,
 * with no runs or tiles. */
#include "kernels/swendsen-wang/model.h"

#include <string.h>

/* One lattice. */
typedef struct {
    mb_cluster_shape shape;
    uint32_t seed, threshold, first_key;
    uint8_t *spins;
    mb_cell_bonds *bonds;
    uint32_t *offers; /* by cell and plane */
    uint32_t *labels;
} lattice;

static uint8_t state_at(const mb_cluster_shape *shape, const uint32_t *planes, size_t x, size_t y)
{
    planes += (y * shape->row_cells + x / 32) * shape->magnet.planes;
    unsigned state = 0;
    for (unsigned p = 0; p < shape->magnet.planes; p++)
        state |= (planes[p] >> x % 32 & 1) << p;
    return (uint8_t)state;
}

static size_t left_of(size_t L, size_t x, size_t y)
{
    return y * L + (x > 0 ? x : L) - 1;
}

static size_t above(size_t L, size_t x, size_t y)
{
    return ((y > 0 ? y : L) - 1) * L + x;
}

/* Those of a cell's `sites` whose number is below the threshold. Bit b of the ith word is the ith
 * bit, from the top, of site b's number. */
static uint32_t below(const lattice *self, size_t cell, mb_block counter, uint32_t sites)
{
    uint32_t found = 0;
    for (unsigned bit = 32; sites && bit > 0; counter.word[0]++) {
        mb_block drawn =
            mb_stream_block(self->shape.magnet.rounds, self->first_key + (uint32_t)cell, counter);
        for (unsigned i = 0; i < 4; i++) {
            uint32_t limit = self->threshold >> --bit & 1 ? UINT32_MAX : 0;
            found |= sites & limit & ~drawn.word[i];
            sites &= ~(limit ^ drawn.word[i]);
        }
    }
    return found;
}

static mb_cell_bonds like_bonds(const lattice *self, size_t cell)
{
    const size_t L = self->shape.magnet.L, y = cell / self->shape.row_cells;
    const size_t first = 32 * (cell % self->shape.row_cells);
    mb_cell_bonds like = {0};
    for (size_t x = first; x < MIN(first + 32, L); x++) {
        const uint8_t spin = self->spins[y * L + x];
        like.left |= (uint32_t)(spin == self->spins[left_of(L, x, y)]) << x % 32;
        like.up |= (uint32_t)(spin == self->spins[above(L, x, y)]) << x % 32;
    }
    return like;
}

static void activate(const lattice *self, uint64_t step)
{
    const mb_cluster_shape *shape = &self->shape;
    const mb_block left = mb_sweep_counter(MB_SWEEP_TAG, self->seed, step, MB_LEFT_BLOCKS);
    const mb_block up = mb_sweep_counter(MB_SWEEP_TAG, self->seed, step, MB_UP_BLOCKS);
    const mb_block states = mb_sweep_counter(MB_SWEEP_TAG, self->seed, step, MB_STATE_BLOCKS);
    memset(self->offers, 0, sizeof *self->offers * shape->cells * shape->magnet.planes);
    for (size_t cell = 0; cell < shape->cells; cell++) {
        const mb_cell_bonds like = like_bonds(self, cell);
        self->bonds[cell] =
            (mb_cell_bonds){below(self, cell, left, like.left), below(self, cell, up, like.up)};
        mb_random_states(&shape->magnet, self->first_key + (uint32_t)cell, states,
                         mb_cluster_sites(shape, cell), self->offers + cell * shape->magnet.planes);
    }
}

static uint32_t root_of(uint32_t *labels, size_t site)
{
    while (labels[site] != site) {
        labels[site] = labels[labels[site]];
        site = labels[site];
    }
    return (uint32_t)site;
}

static void unite(uint32_t *labels, size_t one, size_t other)
{
    const uint32_t a = root_of(labels, one), b = root_of(labels, other);
    labels[MAX(a, b)] = MIN(a, b);
}

void mb_cluster_reference_labels(const mb_cluster_shape *shape, const mb_cell_bonds *bonds,
                                 uint32_t *labels)
{
    const size_t L = shape->magnet.L;
    for (size_t site = 0; site < shape->magnet.sites; site++)
        labels[site] = (uint32_t)site;
    for (size_t y = 0; y < L; y++) {
        for (size_t x = 0; x < L; x++) {
            const mb_cell_bonds *own = bonds + y * shape->row_cells + x / 32;
            if (own->left >> x % 32 & 1)
                unite(labels, y * L + x, left_of(L, x, y));
            if (own->up >> x % 32 & 1)
                unite(labels, y * L + x, above(L, x, y));
        }
    }
    for (size_t site = 0; site < shape->magnet.sites; site++)
        labels[site] = labels[labels[site]];
}

/* Each site takes its own offer, and then the state of its cluster's first site. */
static void flip(const lattice *self)
{
    for (size_t y = 0, site = 0; y < self->shape.magnet.L; y++) {
        for (size_t x = 0; x < self->shape.magnet.L; x++, site++) {
            self->spins[site] = state_at(&self->shape, self->offers, x, y);
            self->spins[site] = self->spins[self->labels[site]];
        }
    }
}

static void unpack(const lattice *self, const uint32_t *planes)
{
    for (size_t y = 0; y < self->shape.magnet.L; y++)
        for (size_t x = 0; x < self->shape.magnet.L; x++)
            self->spins[y * self->shape.magnet.L + x] = state_at(&self->shape, planes, x, y);
}

static void pack(const lattice *self, uint32_t *planes, uint32_t *summary)
{
    const mb_cluster_shape *shape = &self->shape;
    const size_t L = shape->magnet.L;
    memset(planes, 0, sizeof *planes * shape->cells * shape->magnet.planes);
    memset(summary, 0, sizeof *summary * shape->magnet.states);
    uint32_t unlike = 0;
    for (size_t y = 0; y < L; y++) {
        for (size_t x = 0; x < L; x++) {
            const unsigned spin = self->spins[y * L + x];
            for (unsigned p = 0; p < shape->magnet.planes; p++)
                planes[(y * shape->row_cells + x / 32) * shape->magnet.planes + p] |=
                    (spin >> p & 1) << x % 32;
            summary[spin]++;
            unlike +=
                (spin != self->spins[left_of(L, x, y)]) + (spin != self->spins[above(L, x, y)]);
        }
    }
    summary[0] = unlike;
}

void mb_cluster_reference(const mb_problem *problem, mb_state *state, uint64_t steps)
{
    const mb_cluster_shape *shape = problem->values;
    const size_t words = shape->cells * shape->magnet.planes;
    const uint32_t *threshold = mb_data(state, MB_SPIN_THRESHOLDS);
    uint32_t *planes = mb_data(state, MB_SPINS), *summary = mb_data(state, MB_SPIN_SUMMARY);
    g_autofree uint8_t *spins = g_new0(uint8_t, shape->magnet.sites);
    g_autofree mb_cell_bonds *bonds = g_new0(mb_cell_bonds, shape->cells);
    g_autofree uint32_t *offers = g_new0(uint32_t, words);
    g_autofree uint32_t *labels = g_new0(uint32_t, shape->magnet.sites);
    lattice self = {*shape, mb_spin_seed(state), *threshold, 0, spins, bonds, offers, labels};
    for (size_t walker = 0; walker < state->walkers; walker++) {
        self.first_key = (uint32_t)((state->first + walker) * shape->cells);
        unpack(&self, planes + walker * words);
        for (uint64_t step = state->step; step < state->step + steps; step++) {
            activate(&self, step);
            mb_cluster_reference_labels(shape, bonds, labels);
            flip(&self);
        }
        pack(&self, planes + walker * words, summary + walker * shape->magnet.states);
    }
}
