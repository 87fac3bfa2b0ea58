/* Plans a Swendsen-Wang variant from its knobs: tiles, launch sizes and build options. */
#include "kernels/swendsen-wang/model.h"

enum {
    MAX_COMMANDS = 1 << 13, /* in the queue */
    STEP_COMMANDS = 6,      /* besides the rounds of joining */
    MOST_RELAXATIONS = 1024,
};

const mb_knob mb_cluster_knobs[] = {
    MB_KNOB(mb_cluster_layout, work_group),
    MB_KNOB(mb_cluster_layout, lanes),
    MB_KNOB(mb_cluster_layout, depth),
    MB_KNOB(mb_cluster_layout, tile_width),
    MB_KNOB(mb_cluster_layout, tile_height),
    MB_KNOB_WORD(mb_cluster_layout, labelling, breadth_first),
    MB_KNOB_WORD(mb_cluster_layout, joining, sewing),
    MB_KNOB_WORD(mb_cluster_layout, joining, union_find),
    MB_KNOB_WORD(mb_cluster_layout, joining, relaxation),
    MB_KNOB_WORD(mb_cluster_layout, tiles, local),
    {0},
};

static void lay_out(const mb_cluster_shape *shape, uint64_t walkers, mb_cluster_layout *layout)
{
    const size_t group = layout->work_group;
    layout->tile_columns = MIN(mb_divide_up(layout->tile_width, 32), shape->row_cells);
    layout->tile_rows = MIN(layout->tile_height, shape->magnet.L);
    layout->across = mb_divide_up(shape->row_cells, layout->tile_columns);
    layout->down = mb_divide_up(shape->magnet.L, layout->tile_rows);
    layout->cells = walkers * shape->cells;
    layout->all_tiles = walkers * layout->across * layout->down;
    layout->cell_items = group * mb_divide_up(layout->cells, group * layout->lanes * layout->depth);
    if (layout->joining.sewing)
        layout->rounds = g_bit_storage(MAX(layout->across, layout->down) - 1);
    /* About as many as a label needs to wind through a critical cluster. */
    if (layout->joining.relaxation)
        layout->rounds = (uint32_t)MIN(2 * (layout->across + layout->down - 2), MOST_RELAXATIONS);
}

bool mb_cluster_plan(mb_variant *variant, mb_error *reason)
{
    const mb_cluster_shape *shape = variant->problem->values;
    const mb_discrete_magnet *magnet = &shape->magnet;
    mb_cluster_layout *layout = variant->values;
    const bool local = layout->tiles.local;
    if (layout->lanes & (layout->lanes - 1))
        return mb_fail(reason, "no such vector" MB_CAUSE "lanes must be a power of two");
    if (local && layout->labelling.breadth_first)
        return mb_fail(reason,
                       "no parallel search" MB_CAUSE "breadth-first labelling needs tiles: global");

    lay_out(shape, variant->problem->walkers, layout);
    mb_plan *plan = &variant->plan;
    plan->kernel = "label";
    plan->local = layout->work_group;
    plan->global =
        local ? layout->all_tiles * plan->local : mb_round_up(layout->all_tiles, plan->local);
    plan->max_steps = MAX_COMMANDS / (STEP_COMMANDS + layout->rounds);
    size_t tile_labels = local ? 32 * layout->tile_columns * layout->tile_rows : 0;
    plan->local_bytes = sizeof(uint32_t) * MAX(tile_labels + 1, magnet->states);
    g_snprintf(plan->options, sizeof plan->options,
               "-DL=%zu -DSTATES=%u -DPLANES=%u -DROUNDS=%u -DSLICES=%zu -DTILE_COLUMNS=%zu "
               "-DTILE_ROWS=%zu",
               magnet->L, magnet->states, magnet->planes, magnet->rounds, shape->slices,
               layout->tile_columns, layout->tile_rows);
    return true;
}
