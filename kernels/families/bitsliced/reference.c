/* The reference for the bit-sliced models: their Markov chain in plain C, one site at a time. */
#include "kernels/families/bitsliced/workload.h"

#include <string.h>

enum { MAX_BLOCKS = MB_MAX_PLANES + 32 / 4 };

/* A cell's blocks, drawn as its sites ask for them. */
struct mb_cell_draws {
    const uint32_t *thresholds;
    uint32_t key;
    mb_block counter;
    unsigned count;
    mb_block blocks[MAX_BLOCKS];
};

unsigned mb_site_bit(const mb_site *site, unsigned block, unsigned word)
{
    struct mb_cell_draws *draws = site->draws;
    for (; draws->count <= block; draws->counter.word[0]++)
        draws->blocks[draws->count++] =
            mb_stream_block(site->shape->magnet.rounds, draws->key, draws->counter);
    return draws->blocks[block].word[word] >> site->bit & 1;
}

bool mb_site_below(const mb_site *site, unsigned level)
{
    const mb_spin_shape *shape = site->shape;
    for (unsigned i = 0; i < shape->bits; i++) {
        unsigned threshold_bit = site->draws->thresholds[level] >> (shape->bits - 1 - i) & 1;
        if (mb_site_bit(site, shape->proposal_blocks + i / 4, i % 4) != threshold_bit)
            return threshold_bit;
    }
    return false;
}

int mb_site_unlike(const mb_site *site, unsigned state)
{
    int count = 0;
    for (unsigned n = 0; n < 2 * site->shape->magnet.dimensions; n++)
        count += site->neighbours[n] != state;
    return count;
}

/* The sites of one colour in one row, a byte each, with those of the other colour around them. */
typedef struct {
    const mb_spin_shape *shape;
    uint32_t *spins; /* the walker's */
    size_t row, y, z;
    unsigned colour;
    uint8_t *lines; /* own, facing, then up and down y and z */
} row_view;

static uint8_t *line_of(const row_view *view, size_t number)
{
    return view->lines + number * 32 * view->shape->row_cells;
}

static void unpack(const row_view *view, size_t line, unsigned colour, size_t y, size_t z)
{
    const mb_spin_shape *shape = view->shape;
    const size_t L = shape->magnet.L;
    const uint32_t *word =
        mb_cell_planes(shape, view->spins, 0, colour, (z % L * L + y % L) * shape->row_cells);
    uint8_t *sites = line_of(view, line);
    for (size_t cell = 0; cell < shape->row_cells;
         cell++, word += shape->magnet.planes, sites += 32) {
        uint8_t found[32] = {0};
        for (unsigned p = 0; p < shape->magnet.planes; p++)
            for (unsigned bit = 0; bit < 32; bit++)
                found[bit] |= (uint8_t)((word[p] >> bit & 1) << p);
        memcpy(sites, found, sizeof found);
    }
}

static void open_row(row_view *view, unsigned colour, size_t row)
{
    const size_t L = view->shape->magnet.L;
    const size_t y = row % L;
    const size_t z = row / L;
    *view = (row_view){view->shape, view->spins, row, y, z, colour, view->lines};
    unpack(view, 0, colour, y, z);
    unpack(view, 1, !colour, y, z);
    unpack(view, 2, !colour, y + 1, z);
    unpack(view, 3, !colour, y + L - 1, z);
    if (view->shape->sheets > 1) {
        unpack(view, 4, !colour, y, z + 1);
        unpack(view, 5, !colour, y, z + L - 1);
    }
}

static void look_at(const row_view *view, size_t index, mb_site *site)
{
    const size_t L = view->shape->magnet.L;
    const size_t x = 2 * index + (view->colour + view->y + view->z) % 2;
    site->bit = index % 32;
    site->spin = line_of(view, 0)[index];
    site->neighbours[0] = line_of(view, 1)[(x == L - 1 ? 0 : x + 1) / 2];
    site->neighbours[1] = line_of(view, 1)[(x == 0 ? L - 1 : x - 1) / 2];
    for (unsigned n = 2; n < 2 * view->shape->magnet.dimensions; n++)
        site->neighbours[n] = line_of(view, n)[index];
}

static void update_cell(const row_view *view, size_t column, struct mb_cell_draws *draws)
{
    const mb_spin_shape *shape = view->shape;
    uint32_t *planes =
        mb_cell_planes(shape, view->spins, 0, view->colour, view->row * shape->row_cells + column);
    mb_site site = {shape, .draws = draws};
    for (unsigned bit = 0, sites = mb_cell_sites(shape, column); bit < sites; bit++) {
        look_at(view, 32 * column + bit, &site);
        uint32_t change = site.spin ^ shape->model->update(&site);
        for (unsigned p = 0; p < shape->magnet.planes; p++)
            planes[p] ^= (change >> p & 1) << bit;
    }
}

/* `first` is as the draws of the walker's first cell start. */
static void make_pass(row_view *view, mb_tile tile, unsigned tile_colour, unsigned colour,
                      const struct mb_cell_draws *first)
{
    const mb_spin_shape *shape = view->shape;
    for (size_t row = 0; row < shape->magnet.L * shape->sheets; row++) {
        open_row(view, colour, row);
        for (size_t column = 0; column < shape->row_cells; column++) {
            if ((column / tile.cells + view->y / tile.rows + view->z / tile.sheets) % 2 !=
                tile_colour)
                continue;
            struct mb_cell_draws draws = *first;
            draws.key += (uint32_t)(row * shape->row_cells + column);
            update_cell(view, column, &draws);
        }
    }
}

static void summarise(row_view *view, uint32_t *summary)
{
    const mb_spin_shape *shape = view->shape;
    uint32_t unlike = 0;
    memset(summary, 0, shape->magnet.states * sizeof *summary);
    mb_site site = {.shape = shape};
    for (size_t row = 0; row < shape->magnet.L * shape->sheets; row++) {
        open_row(view, 0, row);
        for (size_t index = 0; index < shape->magnet.L / 2; index++) {
            look_at(view, index, &site);
            unlike += (uint32_t)mb_site_unlike(&site, site.spin);
            summary[site.spin]++;
            summary[site.neighbours[0]]++;
        }
    }
    summary[0] = unlike;
}

void mb_spin_reference(const mb_problem *problem, mb_state *state, uint64_t steps)
{
    const mb_spin_shape *shape = problem->values;
    const mb_tile tile = mb_spin_tile(shape, 0);
    uint32_t *spins = mb_data(state, MB_SPINS), *summary = mb_data(state, MB_SPIN_SUMMARY);
    g_autofree uint8_t *lines = g_malloc0(shape->row_cells * 32 * MB_MAX_NEIGHBOURS);
    for (size_t walker = 0; walker < state->walkers; walker++) {
        row_view view = {shape, mb_cell_planes(shape, spins, walker, 0, 0), .lines = lines};
        struct mb_cell_draws draws = {.thresholds = mb_data(state, MB_SPIN_THRESHOLDS),
                                      .key = (uint32_t)((state->first + walker) * shape->cells)};
        for (uint64_t step = state->step; step < state->step + steps; step++) {
            for (unsigned tile_colour = 0; tile_colour < MIN(tile.count, 2); tile_colour++) {
                for (unsigned pass = 0; pass < 2 * shape->hits; pass++) {
                    draws.counter = mb_sweep_counter(MB_SWEEP_TAG, mb_spin_seed(state), step,
                                                     MB_SWEEP_BLOCK(0, pass % 2, pass / 2));
                    make_pass(&view, tile, tile_colour, pass % 2, &draws);
                }
            }
        }
        summarise(&view, summary + walker * shape->magnet.states);
    }
}
