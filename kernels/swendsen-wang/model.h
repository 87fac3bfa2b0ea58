/* The sizes, state and functions that the Swendsen-Wang host files and their tests share. */
#ifndef MB_SWENDSEN_WANG_MODEL_H
#define MB_SWENDSEN_WANG_MODEL_H

#include "kernels/swendsen-wang/format.h"
#include "kernels/swendsen-wang/workload.h"
#include "physics/lattice/checkerboard.h"
#include "physics/methods/canonical/discrete_spins.h"

/* A problem's sizes, per walker. */
typedef struct {
    size_t L, sites;
    size_t row_cells, cells;
    size_t slices; /* that are measured apart */
    unsigned states, planes, rounds;
    double unlike_energy; /* of a bond; a like one has −1 */
    double beta;
} mb_cluster_shape;

mb_cluster_shape mb_cluster_shape_of(const json_t *problem);

/* The bits of a cell that stand for sites. The others are always 0. */
static inline uint32_t mb_cluster_sites(const mb_cluster_shape *shape, size_t cell)
{
    const size_t left = shape->L - 32 * (cell % shape->row_cells);
    return left < 32 ? (UINT32_C(1) << left) - 1 : UINT32_MAX;
}

/* The fields of a state. */
typedef struct {
    uint32_t *seed, *threshold;
    uint32_t *spins;   /* by walker, cell and plane */
    uint32_t *summary; /* as in discrete_spins.h; only ever an output */
    uint64_t *steps;   /* of all walkers */
} mb_cluster_view;

mb_cluster_view mb_cluster_view_of(const mb_state *state);

/* Ordered lattices at the problem's β. */
mb_state *mb_cluster_state(const json_t *problem, mb_error *error);
void mb_cluster_set_beta(const mb_cluster_shape *shape, mb_state *state, double beta);

/* A cell's active bonds: from (x, y) to (x − 1, y), and to (x, y − 1). */
typedef struct {
    uint32_t left, up;
} mb_cell_bonds;

/* reference.c. A label is the smallest number, x + Ly, in the site's cluster. */
void mb_cluster_reference(const json_t *problem, mb_state *state, uint64_t steps);
void mb_cluster_reference_labels(const mb_cluster_shape *shape, const mb_cell_bonds *bonds,
                                 uint32_t *labels);

/* plan.c: a variant's tiles and launches. */
typedef struct {
    size_t tile_columns, tile_rows; /* in cells */
    size_t across, down;            /* tiles per lattice */
    size_t cell_items;              /* the global size of kernels that go over all cells */
    enum { MB_SEWING, MB_UNION_FIND, MB_RELAXATION } joining;
    uint32_t rounds; /* levels of sewing, or launches of `relax` */
} mb_cluster_layout;

mb_cluster_layout mb_cluster_layout_of(const json_t *problem, const json_t *knobs);
bool mb_cluster_plan(const json_t *problem, const json_t *knobs, const mb_device *device,
                     mb_plan *plan, mb_error *reason);

/* host.c: the members of mb_workload of these names. */
extern const char *const mb_cluster_phases[];
void *mb_cluster_create(mb_queue *queue, mb_program *program, const json_t *problem,
                        const json_t *knobs, const mb_plan *plan, mb_error *error);
bool mb_cluster_load(void *walkers, const mb_state *state, unsigned roles, mb_error *error);
bool mb_cluster_launch(void *walkers, uint64_t steps, mb_error *error);
bool mb_cluster_launch_phase(void *walkers, size_t phase, mb_error *error);
bool mb_cluster_save(void *walkers, mb_state *state, unsigned roles, mb_error *error);
void mb_cluster_destroy(void *walkers);

/* Label given bonds of every walker on the device, with the kernels that a step uses. */
bool mb_cluster_labels(void *walkers, const mb_cell_bonds *bonds, uint32_t *labels,
                       mb_error *error);

#endif
