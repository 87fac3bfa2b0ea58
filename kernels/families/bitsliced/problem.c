/* What follows from the problem of a bit-sliced model alone: sizes, tiles, limits, floors and
 * trade-offs. */
#include "kernels/families/bitsliced/workload.h"
#include "kernels/floors/floors.h"
#include "physics/statistics/autocorrelation.h"

#include <math.h>

enum { CELL_SPAN = 64 }; /* the sites along x that a cell of each colour covers */
enum { TILE_WIDTH = 1024, TILE_ROWS_2D = 32, TILE_ROWS_3D = 8 }; /* by default, at most */

void mb_spin_derive(mb_problem *problem)
{
    mb_spin_shape *shape = problem->values;
    const size_t L = shape->magnet.L;
    shape->model = problem->workload->model;
    mb_discrete_derive(&shape->magnet, shape->model->dimensions);
    shape->row_cells = mb_divide_up(L, CELL_SPAN);
    shape->sheets = shape->model->dimensions == 3 ? L : 1;
    shape->cells = shape->row_cells * L * shape->sheets;
    shape->proposal_blocks = shape->model->proposes ? shape->magnet.planes : 0;
    shape->number_blocks = (shape->bits + 3) / 4;
    problem->work = (uint64_t)shape->magnet.sites * shape->hits;
}

/* The longest extent up to `most`, or else L. */
static size_t longest_extent(size_t L, size_t most, size_t multiple)
{
    size_t extent = most < L ? mb_longest_tile(L, most, multiple) : 0;
    return extent ? extent : L;
}

mb_tile mb_spin_tile(const mb_spin_shape *shape, size_t rows)
{
    const size_t L = shape->magnet.L;
    size_t width = 0;
    if (shape->hits > 1) {
        width = shape->tile_width;
        rows = shape->tile_height;
    } else if (!rows) {
        return (mb_tile){shape->row_cells, L, shape->sheets, 1};
    }
    if (!rows)
        rows = shape->sheets > 1 ? TILE_ROWS_3D : TILE_ROWS_2D;
    width = longest_extent(L, width ? width : TILE_WIDTH, CELL_SPAN);
    mb_tile tile = {.cells = mb_divide_up(width, CELL_SPAN), .rows = longest_extent(L, rows, 1)};
    tile.sheets = MIN(tile.rows, shape->sheets);
    tile.count = shape->cells / (tile.cells * tile.rows * tile.sheets);
    return tile;
}

bool mb_spin_check(const mb_problem *problem, const mb_device *device, mb_error *error)
{
    const mb_spin_shape *shape = problem->values;
    const mb_discrete_magnet *magnet = &shape->magnet;
    uint64_t bytes =
        MAX(2 * (uint64_t)shape->cells * magnet->planes, magnet->states) * sizeof(uint32_t);
    return mb_checkerboard_check(magnet->L, error) && mb_stream_check(magnet->rounds, error) &&
           mb_lattices_fit(problem->walkers, shape->cells, bytes, device, error) &&
           mb_tile_check(magnet->L, "tile_width", shape->tile_width, CELL_SPAN, true, error) &&
           mb_tile_check(magnet->L, "tile_height", shape->tile_height, 1, true, error);
}

/* A pass reads both colours and writes one, unless its tile is still in a cache. */
double mb_spin_traffic(const mb_problem *problem)
{
    const mb_spin_shape *shape = problem->values;
    return 3.0 * shape->magnet.planes / 8 / shape->hits;
}

size_t mb_spin_floors(const mb_problem *problem, const mb_device *device, mb_floor *floors)
{
    const mb_spin_shape *shape = problem->values;
    floors[0] =
        mb_random_floor(shape->magnet.rounds, (4 * shape->proposal_blocks + shape->bits) / 32.0);
    floors[0].skipped_by = "draws=needed";
    floors[1] = mb_bandwidth_floor(device, mb_spin_traffic(problem));
    return 2;
}

/* The largest rounding error of a probability at the problem's β. */
static bool rounding(const mb_task *task, mb_tradeoff_value *found, G_GNUC_UNUSED mb_error *error)
{
    const mb_spin_shape *shape = task->problem->values;
    found->value = 0;
    for (unsigned level = 0; level < MB_LEVELS; level++) {
        const double probability = shape->model->probability(shape, shape->magnet.beta, level);
        found->value = fmax(found->value, mb_threshold_error(probability, shape->bits));
    }
    return true;
}

const mb_tradeoff mb_spin_tradeoffs[] = {
    {MB_AUTOCORRELATION_TRADEOFF, "hits tile_width tile_height update",
     mb_discrete_autocorrelation},
    {MB_ROUNDING_TRADEOFF, "bits", rounding},
    {0},
};
