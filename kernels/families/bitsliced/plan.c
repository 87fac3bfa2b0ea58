/* Plans a variant of a bit-sliced model from its knobs: storage, launch sizes and build options. */
#include "engine/base/integers.h"
#include "kernels/families/bitsliced/private.h"

enum {
    LEAST_MEASURE_DEPTH = 4,
    MAX_LAUNCH_PASSES = 1 << 13, /* each may be a command in the queue */
};

mb_spin_layout mb_spin_layout_of(const mb_spin_shape *shape, const json_t *problem,
                                 const json_t *knobs)
{
    const uint64_t walkers = (uint64_t)mb_int(problem, "walkers");
    const size_t group = (size_t)mb_int(knobs, "work_group");
    mb_spin_layout layout = {
        .bytes = mb_is(knobs, "packing", "bytes"),
        .mixed = mb_is(knobs, "sublattices", "mixed"),
        .local = mb_is(knobs, "tiles", "local"),
        .cells = walkers * shape->cells,
        .tile = mb_spin_tile(shape, problem, (size_t)mb_int(knobs, "tile_limit")),
        .measure_depth = (size_t)MAX(mb_int(knobs, "depth"), LEAST_MEASURE_DEPTH),
    };
    layout.layers = layout.bytes ? 8 : shape->planes;
    layout.stride = (mb_divide_up(layout.cells, MB_MARGIN) + 1) * MB_MARGIN;
    layout.words = MB_MARGIN + 2 * layout.layers * layout.stride;
    layout.measure_items =
        mb_divide_up(shape->cells, layout.measure_depth * (size_t)mb_int(knobs, "lanes"));
    if (mb_is(knobs, "reduction", "local"))
        layout.measure_items = mb_round_up(layout.measure_items, group);
    layout.measure_global = mb_round_up(walkers * layout.measure_items, group);
    return layout;
}

/* A tile, with a halo on each axis that it does not span. */
static uint64_t box_bytes(const mb_spin_shape *shape, mb_tile tile)
{
    uint64_t cells = (tile.cells + (tile.cells < shape->row_cells ? 2 : 0)) *
                     (tile.rows + (tile.rows < shape->lattice.L ? 2 : 0)) *
                     (tile.sheets + (tile.sheets < shape->sheets ? 2 : 0));
    return 2 * cells * shape->planes * sizeof(uint32_t);
}

static void write_options(const mb_spin_shape *shape, const mb_spin_layout *layout, mb_plan *plan)
{
    g_snprintf(plan->options, sizeof plan->options,
               "-DL=%zu -DDIMENSIONS=%u -DSTATES=%u -DPLANES=%u -DHEAT_BATH=%d -DROUNDS=%u "
               "-DPROPOSAL_BLOCKS=%u -DNUMBER_BLOCKS=%u -DLEVELS=%d -DHITS=%u -DTILE_CELLS=%zu "
               "-DTILE_ROWS=%zu -DMARGIN=%d -DMEASURE_DEPTH=%zu -DMEASURE_ITEMS=%zu",
               shape->lattice.L, shape->lattice.dimensions, shape->states, shape->planes,
               shape->heat_bath, shape->rounds, shape->proposal_blocks, shape->number_blocks,
               MB_LEVELS, shape->hits, layout->tile.cells, layout->tile.rows, MB_MARGIN,
               layout->measure_depth, layout->measure_items);
}

bool mb_spin_plan(const mb_spin_model *model, const json_t *problem, const json_t *knobs,
                  const mb_device *device, mb_plan *plan, mb_error *reason)
{
    const mb_spin_shape shape = mb_spin_shape_of(model, problem);
    const mb_spin_layout layout = mb_spin_layout_of(&shape, problem, knobs);
    const uint64_t lanes = (uint64_t)mb_int(knobs, "lanes");
    if (lanes & (lanes - 1))
        return mb_fail(reason, "no such vector" MB_CAUSE "lanes must be a power of two");
    if (lanes > 1 && (layout.mixed || layout.local))
        return mb_fail(reason,
                       "no vectors" MB_CAUSE "mixed sublattices and local tiles need one lane");
    if (layout.words * sizeof(uint32_t) > device->max_alloc_bytes)
        return mb_fail(reason,
                       "lattices too large" MB_CAUSE "they exceed the device's largest allocation");

    plan->kernel = "sweep";
    plan->local = (size_t)mb_int(knobs, "work_group");
    uint64_t groups =
        mb_divide_up(layout.cells, lanes * (uint64_t)mb_int(knobs, "depth") * plan->local);
    if (layout.local) {
        size_t visited = shape.hits > 1 ? mb_divide_up(layout.tile.count, 2) : layout.tile.count;
        groups = (uint64_t)mb_int(problem, "walkers") * visited;
        plan->local_bytes = box_bytes(&shape, layout.tile);
    }
    plan->global = groups * plan->local;
    plan->width = 1;
    plan->max_steps = MAX_LAUNCH_PASSES / (2 * shape.hits);
    write_options(&shape, &layout, plan);
    return true;
}
