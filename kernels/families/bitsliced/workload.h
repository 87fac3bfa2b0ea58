/* Makes a workload of a bit-sliced model, and declares what the family's host files share. */
#ifndef MB_BITSLICED_WORKLOAD_H
#define MB_BITSLICED_WORKLOAD_H

#include "kernels/families/bitsliced/model.h"

/* clang-format off */

/* The settings of every such model, besides `L`, `beta`, and `q` or `update`. */
#define MB_SPIN_SETTINGS                                                                           \
    MB_WALKERS_SETTING(1 << 24, "number of lattices"),                                             \
    MB_STREAM_SETTINGS(mb_discrete_magnet),                                                        \
    {MB_SETTING(mb_spin_shape, bits), MB_INTEGER, "32", 4, 32, .compiled = true,                   \
     .help = "bits per random number"},                                                            \
    {MB_SETTING(mb_spin_shape, hits), MB_INTEGER, "1", 1, 1000, .compiled = true,                  \
     .help = "sweeps of a tile before the next tile's turn; a step is this many sweeps"},          \
    {MB_SETTING(mb_spin_shape, tile_width), MB_INTEGER, "auto", 4, 32768, .words = "auto",         \
     .compiled = true, .help = "with several hits, a tile's sites along x"},                       \
    {MB_SETTING(mb_spin_shape, tile_height), MB_INTEGER, "auto", 1, 32768, .words = "auto",        \
     .compiled = true, .help = "with several hits, a tile's sites along the other axes"},          \
    MB_MEASURE_EVERY_SETTING(mb_discrete_magnet)

/* clang-format on */

/* The members of its mb_workload, besides the name, summary, source, settings and `model`, which is
 * an mb_spin_model. */
#define MB_SPIN_MEMBERS                                                                    \
  .kind = MB_LARGE_WALKERS, .unit = "flip", .simulation = &mb_spin_simulation,             \
  .problem_size = sizeof(mb_spin_shape), .derive = mb_spin_derive, .check = mb_spin_check, \
  .fields = mb_spin_fields, .typical = mb_spin_typical, .reference = mb_spin_reference,    \
  .knobs = mb_spin_knobs, .variant_size = sizeof(mb_spin_layout), .plan = mb_spin_plan,    \
  .buffers = mb_spin_buffers, .launch = mb_spin_launch, .measure = mb_spin_measure,        \
  .traffic = mb_spin_traffic, .floors = mb_spin_floors, .tradeoffs = mb_spin_tradeoffs,    \
  .solution_timers = mb_discrete_solution_timers

void mb_spin_derive(mb_problem *problem);
bool mb_spin_check(const mb_problem *problem, const mb_device *device, mb_error *error);
mb_fields mb_spin_fields(const mb_problem *problem);
void mb_spin_typical(const mb_problem *problem, mb_state *state);
void mb_spin_reference(const mb_problem *problem, mb_state *state, uint64_t steps);
bool mb_spin_plan(mb_variant *variant, mb_error *reason);
mb_buffers mb_spin_buffers(const mb_variant *variant);
void mb_spin_launch(mb_host *host, uint64_t steps);
void mb_spin_measure(mb_host *host);
double mb_spin_traffic(const mb_problem *problem);
size_t mb_spin_floors(const mb_problem *problem, const mb_device *device, mb_floor *floors);
extern const mb_knob mb_spin_knobs[];
extern const mb_tradeoff mb_spin_tradeoffs[];
extern const mb_simulation mb_spin_simulation;

/* The first sets the seed and the thresholds, and the second makes the lattices anew. */
void mb_spin_set_shared(const mb_spin_shape *shape, mb_state *state, double beta);
void mb_spin_start(const mb_spin_shape *shape, mb_state *state, bool ordered);

/* The spins lie by walker, colour, cell and plane. */
static inline uint32_t *mb_cell_planes(const mb_spin_shape *shape, uint32_t *spins, size_t walker,
                                       unsigned colour, size_t cell)
{
    return spins + ((2 * walker + colour) * shape->cells + cell) * shape->magnet.planes;
}

/* The sites of a cell, which is short at the end of a row. */
static inline unsigned mb_cell_sites(const mb_spin_shape *shape, size_t cell)
{
    return (unsigned)MIN(shape->magnet.L / 2 - 32 * (cell % shape->row_cells), 32);
}

typedef struct {
    size_t cells, rows, sheets; /* its extents */
    size_t count;               /* per walker: 1, or even */
} mb_tile;

/* With several hits, the problem's tile. With one, a tile of at most `rows` rows; 0 asks for the
 * whole lattice. */
mb_tile mb_spin_tile(const mb_spin_shape *shape, size_t rows);

/* A variant's knobs, and how it stores and measures the lattices; lattice.cl and measure.cl have
 * the details. */
enum { MB_MARGIN = 16 };

typedef struct {
    size_t work_group, lanes, depth, tile_limit;
    struct {
        bool bytes;
    } packing;
    struct {
        bool mixed;
    } sublattices;
    struct {
        bool local;
    } tiles, reduction;

    size_t layers;
    uint64_t cells, stride, words; /* of all walkers */
    mb_tile tile;
    size_t measure_depth, measure_items, measure_global;
} mb_spin_layout;

#endif
