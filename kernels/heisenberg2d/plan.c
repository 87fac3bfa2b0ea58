/* Checks a Heisenberg problem, and plans how a variant would run it. */
#include "engine/base/integers.h"
#include "kernels/heisenberg2d/model.h"

enum {
    MAX_SWEEPS = 1024, /* each may be two commands in the queue */
    PART_SITES = 1 << 13,
    MAX_PARTS = 1024,
};

mb_spin_strides mb_heisenberg_strides(size_t L, const json_t *knobs)
{
    const size_t half = L / 2;
    const size_t plane = L * half;
    if (mb_is(knobs, "layout", "triples"))
        return (mb_spin_strides){6 * plane, 3, 3 * L, 6, 1, true};
    if (mb_is(knobs, "layout", "quads"))
        return (mb_spin_strides){8 * plane, 4 * plane, 4 * half, 4, 1, false};
    if (mb_is(knobs, "layout", "planes"))
        return (mb_spin_strides){6 * plane, 3 * plane, half, 1, plane, false};
    return (mb_spin_strides){6 * plane, 3 * plane, 3 * half, 1, half, false};
}

size_t mb_heisenberg_parts(const mb_heisenberg *model)
{
    return CLAMP(model->sites / PART_SITES, 1, MAX_PARTS);
}

bool mb_heisenberg_check(const json_t *problem, const mb_device *device, mb_error *error)
{
    const mb_heisenberg model = mb_heisenberg_of(problem);
    if (!mb_lattice_check(problem, device, model.sites / 2, 3 * model.sites * model.real_bytes,
                          error))
        return false;
    return model.hits == 1 || (mb_tile_check(problem, "tile_width", 2, false, error) &&
                               mb_tile_check(problem, "tile_height", 2, false, error));
}

/* A work-group's tile, in rows and in columns of one colour. */
typedef struct {
    size_t rows, columns;
} tile;

static tile tile_of(const mb_heisenberg *model, const json_t *knobs)
{
    if (model->hits > 1)
        return (tile){model->tile_height, model->tile_width / 2};
    return (tile){MIN((size_t)mb_int(knobs, "group_height"), model->L),
                  MIN((size_t)mb_int(knobs, "group_width"), model->L) / 2};
}

static uint64_t local_bytes(const mb_heisenberg *model, const json_t *knobs, tile shape)
{
    uint64_t copies = !mb_is(knobs, "memory", "local") ? 0 : model->hits > 1 ? 2 : 1;
    uint64_t gap = (uint64_t)MAX(mb_int(knobs, "lanes"), 2);
    uint64_t sweeping = copies * 3 * (shape.rows + 2) * (shape.columns + gap) * model->real_bytes;
    uint64_t measuring = MB_SUMS * (uint64_t)mb_int(knobs, "work_group") * sizeof(int64_t);
    return MAX(sweeping, measuring);
}

bool mb_heisenberg_plan(const json_t *problem, const json_t *knobs, const mb_device *device,
                        mb_plan *plan, mb_error *reason)
{
    const mb_heisenberg model = mb_heisenberg_of(problem);
    const mb_spin_strides strides = mb_heisenberg_strides(model.L, knobs);
    const tile shape = tile_of(&model, knobs);
    const size_t half = model.L / 2;
    const size_t lanes = (size_t)mb_int(knobs, "lanes");
    const size_t walkers = (size_t)mb_int(problem, "walkers");
    if (half % lanes || shape.columns % lanes || (lanes > 1 && strides.column != 1))
        return mb_fail(
            reason, "vectors do not fit" MB_CAUSE "%zu lanes need as many adjacent columns", lanes);
    if (walkers * strides.walker * model.real_bytes > device->max_alloc_bytes)
        return mb_fail(reason,
                       "buffer too large" MB_CAUSE "it exceeds the device's largest allocation");

    size_t tiles = mb_divide_up(half, shape.columns) * mb_divide_up(model.L, shape.rows);
    plan->kernel = "sweep";
    plan->local = (size_t)mb_int(knobs, "work_group");
    plan->global = walkers * (model.hits > 1 ? tiles / 2 : tiles) * plan->local;
    plan->width = 1;
    plan->max_steps = MAX_SWEEPS / model.hits;
    plan->local_bytes = local_bytes(&model, knobs, shape);
    if (plan->global > UINT32_MAX)
        return mb_fail(reason, "too many work-items" MB_CAUSE "%zu in one launch", plan->global);
    g_snprintf(plan->options, sizeof plan->options,
               "-DL=%zuU -DROUNDS=%u -DHITS=%u %s -DTILE_ROWS=%zu "
               "-DTILE_COLUMNS=%zu -DPARTS=%zu -DWALKER_STRIDE=%zu -DCOLOUR_STRIDE=%zu "
               "-DROW_STRIDE=%zu -DCOLUMN_STRIDE=%zu -DAXIS_STRIDE=%zu",
               model.L, model.rounds, model.hits, mb_precision_of(problem).option, shape.rows,
               shape.columns, mb_heisenberg_parts(&model), strides.walker, strides.colour,
               strides.row, strides.column, strides.axis);
    return true;
}
