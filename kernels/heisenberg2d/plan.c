/* Checks a Heisenberg problem, and plans how a variant would run it. */
#include "kernels/heisenberg2d/model.h"

enum { MAX_SWEEPS = 1024 }; /* each may be two commands in the queue */

bool mb_heisenberg_check(const mb_problem *problem, const mb_device *device, mb_error *error)
{
    const mb_heisenberg *model = problem->values;
    const uint64_t bytes = 3 * model->sites * model->precision.bytes;
    if (!mb_checkerboard_check(model->L, error) || !mb_stream_check(model->rounds, error) ||
        !mb_lattices_fit(problem->walkers, model->sites / 2, bytes, device, error))
        return false;
    return model->hits == 1 ||
           (mb_tile_check(model->L, "tile_width", model->tile_width, 2, false, error) &&
            mb_tile_check(model->L, "tile_height", model->tile_height, 2, false, error));
}

static mb_spin_strides strides_of(size_t L, const mb_heisenberg_variant *own)
{
    const size_t half = L / 2;
    const size_t plane = L * half;
    if (own->layout.triples)
        return (mb_spin_strides){6 * plane, 3, 3 * L, 6, 1, true};
    if (own->layout.quads)
        return (mb_spin_strides){8 * plane, 4 * plane, 4 * half, 4, 1, false};
    if (own->layout.planes)
        return (mb_spin_strides){6 * plane, 3 * plane, half, 1, plane, false};
    return (mb_spin_strides){6 * plane, 3 * plane, 3 * half, 1, half, false};
}

/* A work-group's tile, in rows and in columns of one colour. */
typedef struct {
    size_t rows, columns;
} tile;

static tile tile_of(const mb_heisenberg *model, const mb_heisenberg_variant *own)
{
    if (model->hits > 1)
        return (tile){model->tile_height, model->tile_width / 2};
    return (tile){MIN(own->group_height, model->L), MIN(own->group_width, model->L) / 2};
}

static uint64_t local_bytes(const mb_heisenberg *model, const mb_heisenberg_variant *own,
                            tile shape)
{
    uint64_t copies = !own->memory.local ? 0 : model->hits > 1 ? 2 : 1;
    uint64_t gap = MAX(own->lanes, 2);
    uint64_t sweeping =
        copies * 3 * (shape.rows + 2) * (shape.columns + gap) * model->precision.bytes;
    uint64_t measuring = MB_SUMS * own->work_group * sizeof(int64_t);
    return MAX(sweeping, measuring);
}

bool mb_heisenberg_plan(mb_variant *variant, mb_error *reason)
{
    const mb_heisenberg *model = variant->problem->values;
    mb_heisenberg_variant *own = variant->values;
    const mb_spin_strides strides = own->strides = strides_of(model->L, own);
    const tile shape = tile_of(model, own);
    const size_t half = model->L / 2;
    const size_t lanes = own->lanes;
    const size_t walkers = variant->problem->walkers;
    if (half % lanes || shape.columns % lanes || (lanes > 1 && strides.column != 1))
        return mb_fail(
            reason, "vectors do not fit" MB_CAUSE "%zu lanes need as many adjacent columns", lanes);
    if (walkers * strides.walker * model->precision.bytes > variant->device->max_alloc_bytes)
        return mb_fail(reason,
                       "buffer too large" MB_CAUSE "it exceeds the device's largest allocation");

    size_t tiles = mb_divide_up(half, shape.columns) * mb_divide_up(model->L, shape.rows);
    mb_plan *plan = &variant->plan;
    plan->kernel = "sweep";
    plan->local = own->work_group;
    plan->global = walkers * (model->hits > 1 ? tiles / 2 : tiles) * plan->local;
    plan->max_steps = MAX_SWEEPS / model->hits;
    plan->local_bytes = local_bytes(model, own, shape);
    if (plan->global > UINT32_MAX)
        return mb_fail(reason, "too many work-items" MB_CAUSE "%zu in one launch", plan->global);
    g_snprintf(plan->options, sizeof plan->options,
               "-DL=%zuU -DROUNDS=%u -DHITS=%u %s -DTILE_ROWS=%zu "
               "-DTILE_COLUMNS=%zu -DPARTS=%zu -DWALKER_STRIDE=%zu -DCOLOUR_STRIDE=%zu "
               "-DROW_STRIDE=%zu -DCOLUMN_STRIDE=%zu -DAXIS_STRIDE=%zu",
               model->L, model->rounds, model->hits, model->precision.option, shape.rows,
               shape.columns, model->parts, strides.walker, strides.colour, strides.row,
               strides.column, strides.axis);
    return true;
}
