/* Plans a Swendsen-Wang variant from its knobs: tiles, launch sizes and build options. */
#include "engine/base/integers.h"
#include "kernels/swendsen-wang/model.h"

enum {
    MAX_COMMANDS = 1 << 13, /* in the queue */
    STEP_COMMANDS = 6,      /* besides the rounds of joining */
    MOST_RELAXATIONS = 1024,
};

mb_cluster_layout mb_cluster_layout_of(const json_t *problem, const json_t *knobs)
{
    const mb_cluster_shape shape = mb_cluster_shape_of(problem);
    const size_t group = (size_t)mb_int(knobs, "work_group");
    const size_t group_cells = group * (size_t)(mb_int(knobs, "lanes") * mb_int(knobs, "depth"));
    mb_cluster_layout layout = {
        .tile_columns = MIN(mb_divide_up((size_t)mb_int(knobs, "tile_width"), 32), shape.row_cells),
        .tile_rows = MIN((size_t)mb_int(knobs, "tile_height"), shape.L),
        .cell_items =
            group * mb_divide_up(shape.cells * (size_t)mb_int(problem, "walkers"), group_cells),
        .joining = MB_UNION_FIND,
    };
    layout.across = mb_divide_up(shape.row_cells, layout.tile_columns);
    layout.down = mb_divide_up(shape.L, layout.tile_rows);
    if (mb_is(knobs, "joining", "sewing")) {
        layout.joining = MB_SEWING;
        layout.rounds = g_bit_storage(MAX(layout.across, layout.down) - 1);
    } else if (mb_is(knobs, "joining", "relaxation")) {
        /* About as many as a label needs to wind through a critical cluster. */
        layout.joining = MB_RELAXATION;
        layout.rounds = (uint32_t)MIN(2 * (layout.across + layout.down - 2), MOST_RELAXATIONS);
    }
    return layout;
}

bool mb_cluster_plan(const json_t *problem, const json_t *knobs,
                     G_GNUC_UNUSED const mb_device *device, mb_plan *plan, mb_error *reason)
{
    const mb_cluster_shape shape = mb_cluster_shape_of(problem);
    const mb_cluster_layout layout = mb_cluster_layout_of(problem, knobs);
    const int64_t lanes = mb_int(knobs, "lanes");
    const bool local = mb_is(knobs, "tiles", "local");
    if (lanes & (lanes - 1))
        return mb_fail(reason, "no such vector" MB_CAUSE "lanes must be a power of two");
    if (local && mb_is(knobs, "labelling", "breadth_first"))
        return mb_fail(reason,
                       "no parallel search" MB_CAUSE "breadth-first labelling needs tiles: global");

    const size_t tiles = layout.across * layout.down * (size_t)mb_int(problem, "walkers");
    plan->kernel = "label";
    plan->local = (size_t)mb_int(knobs, "work_group");
    plan->global = plan->local * (local ? tiles : mb_divide_up(tiles, plan->local));
    plan->width = 1;
    plan->max_steps = MAX_COMMANDS / (STEP_COMMANDS + layout.rounds);
    size_t tile_labels = local ? 32 * layout.tile_columns * layout.tile_rows : 0;
    plan->local_bytes = sizeof(uint32_t) * MAX(tile_labels + 1, shape.states);
    g_snprintf(plan->options, sizeof plan->options,
               "-DL=%zu -DSTATES=%u -DPLANES=%u -DROUNDS=%u -DSLICES=%zu -DTILE_COLUMNS=%zu "
               "-DTILE_ROWS=%zu",
               shape.L, shape.states, shape.planes, shape.rounds, shape.slices, layout.tile_columns,
               layout.tile_rows);
    return true;
}
