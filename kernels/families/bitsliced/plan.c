/* Plans a variant of a bit-sliced model from its knobs: storage, launch sizes and build options. */
#include "kernels/families/bitsliced/workload.h"

enum {
    LEAST_MEASURE_DEPTH = 4,
    MAX_LAUNCH_PASSES = 1 << 13, /* each may be a command in the queue */
};

const mb_knob mb_spin_knobs[] = {
    MB_KNOB(mb_spin_layout, work_group),
    MB_KNOB(mb_spin_layout, lanes),
    MB_KNOB(mb_spin_layout, depth),
    MB_KNOB(mb_spin_layout, tile_limit),
    MB_KNOB_WORD(mb_spin_layout, packing, bytes),
    MB_KNOB_WORD(mb_spin_layout, sublattices, mixed),
    MB_KNOB_WORD(mb_spin_layout, tiles, local),
    MB_KNOB_WORD(mb_spin_layout, reduction, local),
    {0},
};

static void lay_out(const mb_spin_shape *shape, uint64_t walkers, mb_spin_layout *layout)
{
    layout->cells = walkers * shape->cells;
    layout->layers = layout->packing.bytes ? 8 : shape->magnet.planes;
    layout->stride = (mb_divide_up(layout->cells, MB_MARGIN) + 1) * MB_MARGIN;
    layout->words = MB_MARGIN + 2 * layout->layers * layout->stride;
    layout->tile = mb_spin_tile(shape, layout->tile_limit);
    layout->measure_depth = MAX(layout->depth, LEAST_MEASURE_DEPTH);
    layout->measure_items = mb_divide_up(shape->cells, layout->measure_depth * layout->lanes);
    if (layout->reduction.local)
        layout->measure_items = mb_round_up(layout->measure_items, layout->work_group);
    layout->measure_global = mb_round_up(walkers * layout->measure_items, layout->work_group);
}

/* A tile, with a halo on each axis that it does not span. */
static uint64_t box_bytes(const mb_spin_shape *shape, mb_tile tile)
{
    uint64_t cells = (tile.cells + (tile.cells < shape->row_cells ? 2 : 0)) *
                     (tile.rows + (tile.rows < shape->magnet.L ? 2 : 0)) *
                     (tile.sheets + (tile.sheets < shape->sheets ? 2 : 0));
    return 2 * cells * shape->magnet.planes * sizeof(uint32_t);
}

static void write_options(const mb_spin_shape *shape, const mb_spin_layout *layout, mb_plan *plan)
{
    g_snprintf(plan->options, sizeof plan->options,
               "-DL=%zu -DDIMENSIONS=%u -DSTATES=%u -DPLANES=%u -DHEAT_BATH=%d -DROUNDS=%u "
               "-DPROPOSAL_BLOCKS=%u -DNUMBER_BLOCKS=%u -DLEVELS=%d -DHITS=%u -DTILE_CELLS=%zu "
               "-DTILE_ROWS=%zu -DMARGIN=%d -DMEASURE_DEPTH=%zu -DMEASURE_ITEMS=%zu",
               shape->magnet.L, shape->magnet.dimensions, shape->magnet.states,
               shape->magnet.planes, shape->heat_bath, shape->magnet.rounds, shape->proposal_blocks,
               shape->number_blocks, MB_LEVELS, shape->hits, layout->tile.cells, layout->tile.rows,
               MB_MARGIN, layout->measure_depth, layout->measure_items);
}

bool mb_spin_plan(mb_variant *variant, mb_error *reason)
{
    const mb_spin_shape *shape = variant->problem->values;
    mb_spin_layout *layout = variant->values;
    lay_out(shape, variant->problem->walkers, layout);
    if (layout->lanes & (layout->lanes - 1))
        return mb_fail(reason, "no such vector" MB_CAUSE "lanes must be a power of two");
    if (layout->lanes > 1 && (layout->sublattices.mixed || layout->tiles.local))
        return mb_fail(reason,
                       "no vectors" MB_CAUSE "mixed sublattices and local tiles need one lane");
    if (layout->words * sizeof(uint32_t) > variant->device->max_alloc_bytes)
        return mb_fail(reason,
                       "lattices too large" MB_CAUSE "they exceed the device's largest allocation");

    mb_plan *plan = &variant->plan;
    plan->kernel = "sweep";
    plan->local = layout->work_group;
    uint64_t groups = mb_divide_up(layout->cells, layout->lanes * layout->depth * plan->local);
    if (layout->tiles.local) {
        size_t visited = shape->hits > 1 ? mb_divide_up(layout->tile.count, 2) : layout->tile.count;
        groups = variant->problem->walkers * visited;
        plan->local_bytes = box_bytes(shape, layout->tile);
    }
    plan->global = groups * plan->local;
    plan->max_steps = MAX_LAUNCH_PASSES / (2 * shape->hits);
    write_options(shape, layout, plan);
    return true;
}
