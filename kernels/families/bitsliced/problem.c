/* What follows from the problem of a bit-sliced model alone: sizes, tiles, limits and floors. */
#include "engine/base/integers.h"
#include "kernels/families/bitsliced/private.h"
#include "kernels/floors/floors.h"

#include <math.h>

enum { CELL_SPAN = 64 }; /* the sites along x that a cell of each colour covers */
enum { TILE_WIDTH = 1024, TILE_ROWS_2D = 32, TILE_ROWS_3D = 8 }; /* by default, at most */

mb_spin_shape mb_spin_shape_of(const mb_spin_model *model, const json_t *problem)
{
    size_t L = (size_t)mb_int(problem, "L");
    mb_spin_shape shape = {
        .model = model,
        .lattice = mb_lattice_of(model->dimensions, L),
        .states = (unsigned)MAX(mb_int(problem, "q"), 2),
        .row_cells = mb_divide_up(L, CELL_SPAN),
        .sheets = model->dimensions == 3 ? L : 1,
        .rounds = (unsigned)mb_int(problem, "rounds"),
        .bits = (unsigned)mb_int(problem, "bits"),
        .hits = (unsigned)mb_int(problem, "hits"),
        .heat_bath = mb_is(problem, "update", "heat_bath"),
    };
    shape.beta =
        mb_is(problem, "beta", "critical") ? log1p(sqrt(shape.states)) : mb_real(problem, "beta");
    shape.planes = g_bit_storage(shape.states - 1);
    shape.cells = shape.row_cells * L * shape.sheets;
    shape.proposal_blocks = model->proposes ? shape.planes : 0;
    shape.number_blocks = (shape.bits + 3) / 4;
    return shape;
}

uint64_t mb_spin_work(const mb_spin_model *model, const json_t *problem)
{
    const mb_spin_shape shape = mb_spin_shape_of(model, problem);
    return (uint64_t)shape.lattice.sites * shape.hits;
}

/* The longest extent up to `most`, or else L. */
static size_t longest_extent(size_t L, size_t most, size_t multiple)
{
    size_t extent = most < L ? mb_longest_tile(L, most, multiple) : 0;
    return extent ? extent : L;
}

mb_tile mb_spin_tile(const mb_spin_shape *shape, const json_t *problem, size_t rows)
{
    const size_t L = shape->lattice.L;
    size_t width = 0;
    if (shape->hits > 1) {
        width = (size_t)mb_int(problem, "tile_width");
        rows = (size_t)mb_int(problem, "tile_height");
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

bool mb_spin_check(const mb_spin_model *model, const json_t *problem, const mb_device *device,
                   mb_error *error)
{
    const mb_spin_shape shape = mb_spin_shape_of(model, problem);
    uint64_t bytes = MAX(2 * (uint64_t)shape.cells * shape.planes, shape.states) * sizeof(uint32_t);
    return mb_lattice_check(problem, device, shape.cells, bytes, error) &&
           mb_tile_check(problem, "tile_width", CELL_SPAN, true, error) &&
           mb_tile_check(problem, "tile_height", 1, true, error);
}

size_t mb_spin_floors(const mb_spin_model *model, const json_t *problem, const mb_device *device,
                      mb_floor *floors)
{
    const mb_spin_shape shape = mb_spin_shape_of(model, problem);
    floors[0] = mb_random_floor(shape.rounds, (4 * shape.proposal_blocks + shape.bits) / 32.0);
    floors[0].skipped_by = "draws=needed";
    /* A pass reads both colours and writes one, unless its tile is still in a cache. */
    floors[1] = mb_bandwidth_floor(device, 3.0 * shape.planes / 8 / shape.hits);
    return 2;
}
