/* Checks an XY problem, and plans how a variant would run it. */
#include "engine/base/integers.h"
#include "kernels/xy-hmc/model.h"

enum {
    ARRAYS = 4,          /* the lattice, two for the trajectory, and the momenta */
    MAX_COMMANDS = 2048, /* in the queue for one launch */
    IMAGE_WIDTH = 8192,  /* which every device with images has */
};

bool mb_xy_check(const json_t *problem, const mb_device *device, mb_error *error)
{
    const mb_xy model = mb_xy_of(problem);
    return mb_xy_check_step(problem, mb_real(problem, "beta"), error) &&
           mb_lattice_fits(problem, device, model.quads,
                           ARRAYS * model.sites * model.precision.bytes, error);
}

static size_t largest_divisor(size_t number, int64_t most)
{
    size_t divisor = (size_t)most;
    while (number % divisor)
        divisor--;
    return divisor;
}

mb_xy_layout mb_xy_layout_of(const json_t *problem, const json_t *knobs)
{
    const mb_xy model = mb_xy_of(problem);
    mb_xy_layout made = {.lanes = (size_t)mb_int(knobs, "lanes")};
    made.width = mb_is(knobs, "packing", "replicas") ? made.lanes : 1;
    made.rows = mb_divide_up(model.L * made.width, made.lanes);
    made.cells = made.rows * model.L;
    made.bytes = made.cells * made.lanes * model.precision.bytes;
    made.tile_width = largest_divisor(model.L, mb_int(knobs, "tile_width"));
    made.tile_height = largest_divisor(made.rows, mb_int(knobs, "tile_height"));
    made.packs = mb_divide_up((size_t)mb_int(problem, "walkers"), made.width);
    size_t tiles = made.cells / (made.tile_width * made.tile_height);
    made.parts = mb_is(knobs, "fusion", "resident")
                     ? 1
                     : mb_divide_up(tiles, (size_t)mb_int(knobs, "work_group"));
    if (mb_is(knobs, "storage", "image")) {
        made.image_width = MIN(made.packs, IMAGE_WIDTH / model.L) * model.L;
        made.image_height = mb_divide_up(made.packs, IMAGE_WIDTH / model.L) * made.rows;
    }
    return made;
}

static bool fits(const mb_xy *model, const mb_xy_layout *layout, bool resident,
                 const mb_device *device, mb_error *reason)
{
    if (layout->width < layout->lanes && (model->L % layout->lanes || layout->cells % 4))
        return mb_fail(reason,
                       "vectors do not fit" MB_CAUSE "the rows do not make %zu equal bands of "
                       "quads",
                       layout->lanes);
    if (ARRAYS * layout->packs * layout->bytes > device->max_alloc_bytes)
        return mb_fail(reason,
                       "buffers too large" MB_CAUSE "they exceed the device's largest allocation");
    if (!layout->image_width)
        return true;
    if (resident || layout->lanes != 4 || model->precision.bytes != sizeof(float))
        return mb_fail(reason,
                       "no such image" MB_CAUSE "a texel holds 4 lanes of 32 bits, and is not "
                       "resident");
    if (!device->image_width)
        return mb_fail(reason, "no images" MB_CAUSE "the device has none");
    return (layout->image_width <= device->image_width &&
            layout->image_height <= device->image_height) ||
           mb_fail(reason, "image too large" MB_CAUSE "%zu by %zu texels", layout->image_width,
                   layout->image_height);
}

bool mb_xy_plan(const json_t *problem, const json_t *knobs, const mb_device *device, mb_plan *plan,
                mb_error *reason)
{
    const mb_xy model = mb_xy_of(problem);
    const mb_xy_layout layout = mb_xy_layout_of(problem, knobs);
    const bool resident = mb_is(knobs, "fusion", "resident");
    if (!fits(&model, &layout, resident, device, reason))
        return false;

    plan->kernel = resident ? "trajectory" : "leap";
    plan->local = (size_t)mb_int(knobs, "work_group");
    plan->global = layout.packs * layout.parts * plan->local;
    plan->width = layout.width;
    plan->max_steps = MAX_COMMANDS / (resident ? 2 : 2 * model.leaps + 6);
    plan->local_bytes =
        plan->local * layout.lanes * sizeof(int64_t) + (resident ? 2 * layout.bytes : 0);
    if (plan->global > UINT32_MAX)
        return mb_fail(reason, "too many work-items" MB_CAUSE "%zu in one launch", plan->global);
    g_snprintf(plan->options, sizeof plan->options,
               "-DL=%zuU -DROUNDS=%u %s -DTILE_COLUMNS=%zu -DTILE_ROWS=%zu -DPARTS=%zu "
               "-DPACKS_ACROSS=%zu",
               model.L, model.rounds, model.precision.option, layout.tile_width, layout.tile_height,
               layout.parts, IMAGE_WIDTH / model.L);
    return true;
}
