/* What the host files of the bit-sliced models share: the state's fields, tiles and layouts. */
#ifndef MB_BITSLICED_PRIVATE_H
#define MB_BITSLICED_PRIVATE_H

#include "kernels/families/bitsliced/model.h"

/* The fields of a state. */
typedef struct {
    uint32_t *seed;
    uint32_t *thresholds; /* by level */
    uint32_t *summary;    /* by walker: its unlike bonds, then its sites in each state from 1 on */
    uint32_t *spins;      /* by walker, colour, cell and plane */
    uint64_t *passes;     /* of all walkers */
} mb_spin_view;

mb_spin_view mb_spin_view_of(const mb_state *state);

/* Ordered lattices at the problem's β. The summary is only ever an output. */
mb_state *mb_spin_state_new(const mb_spin_shape *shape, const json_t *problem, mb_error *error);
void mb_spin_set_beta(const mb_spin_shape *shape, mb_state *state, double beta);
void mb_spin_start(const mb_spin_shape *shape, mb_state *state, bool ordered);

static inline uint32_t *mb_cell_planes(const mb_spin_shape *shape, uint32_t *spins, size_t walker,
                                       unsigned colour, size_t cell)
{
    return spins + ((2 * walker + colour) * shape->cells + cell) * shape->planes;
}

/* The sites of a cell, which is short at the end of a row. */
static inline unsigned mb_cell_sites(const mb_spin_shape *shape, size_t cell)
{
    return (unsigned)MIN(shape->lattice.L / 2 - 32 * (cell % shape->row_cells), 32);
}

typedef struct {
    size_t cells, rows, sheets; /* its extents */
    size_t count;               /* per walker: 1, or even */
} mb_tile;

/* With several hits, the problem's tile. With one, a tile of at most `rows` rows; 0 asks for the
 * whole lattice. */
mb_tile mb_spin_tile(const mb_spin_shape *shape, const json_t *problem, size_t rows);

/* How a variant stores and measures the lattices; lattice.cl and measure.cl have the details. */
enum { MB_MARGIN = 16 };

typedef struct {
    bool bytes, mixed, local;
    size_t layers;
    uint64_t cells, stride, words; /* of all walkers */
    mb_tile tile;
    size_t measure_depth, measure_items, measure_global;
} mb_spin_layout;

mb_spin_layout mb_spin_layout_of(const mb_spin_shape *shape, const json_t *problem,
                                 const json_t *knobs);

#endif
