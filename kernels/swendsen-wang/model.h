/* The sizes, buffers and functions that the Swendsen-Wang host files and their tests share. */
#ifndef MB_SWENDSEN_WANG_MODEL_H
#define MB_SWENDSEN_WANG_MODEL_H

#include "kernels/swendsen-wang/format.h"
#include "kernels/swendsen-wang/workload.h"
#include "physics/methods/canonical/discrete_spins.h"

/* A problem's settings, and its sizes per walker. The spins lie by walker, cell and plane. */
typedef struct {
    mb_discrete_magnet magnet;
    size_t row_cells, cells;
    size_t slices; /* that are measured apart */
} mb_cluster_shape;

/* The bits of a cell that stand for sites. The others are always 0. */
static inline uint32_t mb_cluster_sites(const mb_cluster_shape *shape, size_t cell)
{
    const size_t left = shape->magnet.L - 32 * (cell % shape->row_cells);
    return left < 32 ? (UINT32_C(1) << left) - 1 : UINT32_MAX;
}

/* simulation.c. The function sets the seed and the threshold. */
void mb_cluster_set_shared(const mb_discrete_magnet *magnet, mb_state *state, double beta);
extern const mb_simulation mb_cluster_simulation;

/* A cell's active bonds: from (x, y) to (x − 1, y), and to (x, y − 1). */
typedef struct {
    uint32_t left, up;
} mb_cell_bonds;

/* reference.c. A label is the smallest number, x + Ly, in the site's cluster. */
void mb_cluster_reference(const mb_problem *problem, mb_state *state, uint64_t steps);
void mb_cluster_reference_labels(const mb_cluster_shape *shape, const mb_cell_bonds *bonds,
                                 uint32_t *labels);

/* plan.c: a variant's knobs, tiles and launches. */
typedef struct {
    size_t work_group, lanes, depth, tile_width, tile_height;
    struct {
        bool breadth_first;
    } labelling;
    struct {
        bool sewing, union_find, relaxation;
    } joining;
    struct {
        bool local;
    } tiles;

    size_t tile_columns, tile_rows; /* in cells */
    size_t across, down;            /* tiles per lattice */
    size_t cells, all_tiles;        /* of all walkers */
    size_t cell_items;              /* the global size of kernels that go over all cells */
    uint32_t rounds;                /* levels of sewing, or launches of `relax` */
} mb_cluster_layout;

extern const mb_knob mb_cluster_knobs[];
bool mb_cluster_plan(mb_variant *variant, mb_error *reason);

/* host.c: the buffers, and the members of mb_workload of these names. */
enum { MB_LATTICES, MB_OFFERS, MB_BONDS, MB_LABELS, MB_ROUNDS, MB_SLICES, MB_STEPS };
mb_buffers mb_cluster_buffers(const mb_variant *variant);
void mb_cluster_measure(mb_host *host);
extern const mb_phase mb_cluster_phases[];

#endif
