/* Checks an XY problem, and plans how a variant would run it. */
#include "kernels/xy-hmc/model.h"

enum {
    ARRAYS = 4,          /* the lattice, two for the trajectory, and the momenta */
    MAX_COMMANDS = 2048, /* in the queue for one launch */
    IMAGE_WIDTH = 8192,  /* which every device with images has */
};

bool mb_xy_check(const mb_problem *problem, const mb_device *device, mb_error *error)
{
    const mb_xy *model = problem->values;
    return mb_xy_check_step(model, model->beta, error) && mb_stream_check(model->rounds, error) &&
           mb_lattices_fit(problem->walkers, model->quads,
                           ARRAYS * model->sites * model->precision.bytes, device, error);
}

static size_t largest_divisor(size_t number, size_t most)
{
    size_t divisor = most;
    while (number % divisor)
        divisor--;
    return divisor;
}

static void lay_out(const mb_problem *problem, mb_xy_variant *own)
{
    const mb_xy *model = problem->values;
    own->width = own->packing.replicas ? own->lanes : 1;
    own->rows = mb_divide_up(model->L * own->width, own->lanes);
    own->cells = own->rows * model->L;
    own->bytes = own->cells * own->lanes * model->precision.bytes;
    own->tile_width = largest_divisor(model->L, own->tile_width);
    own->tile_height = largest_divisor(own->rows, own->tile_height);
    own->packs = mb_divide_up(problem->walkers, own->width);
    size_t tiles = own->cells / (own->tile_width * own->tile_height);
    own->parts = own->fusion.resident ? 1 : mb_divide_up(tiles, own->work_group);
    if (own->storage.image) {
        own->image_width = MIN(own->packs, IMAGE_WIDTH / model->L) * model->L;
        own->image_height = mb_divide_up(own->packs, IMAGE_WIDTH / model->L) * own->rows;
    }
}

static bool fits(const mb_xy *model, const mb_xy_variant *own, const mb_device *device,
                 mb_error *reason)
{
    if (own->width < own->lanes && (model->L % own->lanes || own->cells % 4))
        return mb_fail(reason,
                       "vectors do not fit" MB_CAUSE "the rows do not make %zu equal bands of "
                       "quads",
                       own->lanes);
    if (ARRAYS * own->packs * own->bytes > device->max_alloc_bytes)
        return mb_fail(reason,
                       "buffers too large" MB_CAUSE "they exceed the device's largest allocation");
    if (!own->storage.image)
        return true;
    if (own->fusion.resident || own->lanes != 4 || model->precision.bytes != sizeof(float))
        return mb_fail(reason,
                       "no such image" MB_CAUSE "a texel holds 4 lanes of 32 bits, and is not "
                       "resident");
    if (!device->image_width)
        return mb_fail(reason, "no images" MB_CAUSE "the device has none");
    return (own->image_width <= device->image_width && own->image_height <= device->image_height) ||
           mb_fail(reason, "image too large" MB_CAUSE "%zu by %zu texels", own->image_width,
                   own->image_height);
}

bool mb_xy_plan(mb_variant *variant, mb_error *reason)
{
    const mb_xy *model = variant->problem->values;
    mb_xy_variant *own = variant->values;
    const bool resident = own->fusion.resident;
    lay_out(variant->problem, own);
    if (!fits(model, own, variant->device, reason))
        return false;

    mb_plan *plan = &variant->plan;
    plan->kernel = resident ? "trajectory" : "leap";
    plan->local = own->work_group;
    plan->global = own->packs * own->parts * plan->local;
    plan->width = own->width;
    plan->max_steps = MAX_COMMANDS / (resident ? 2 : 2 * model->leaps + 6);
    plan->local_bytes =
        plan->local * own->lanes * sizeof(int64_t) + (resident ? 2 * own->bytes : 0);
    if (plan->global > UINT32_MAX)
        return mb_fail(reason, "too many work-items" MB_CAUSE "%zu in one launch", plan->global);
    g_snprintf(plan->options, sizeof plan->options,
               "-DL=%zuU -DROUNDS=%u %s -DTILE_COLUMNS=%zu -DTILE_ROWS=%zu -DPARTS=%zu "
               "-DPACKS_ACROSS=%zu",
               model->L, model->rounds, model->precision.option, own->tile_width, own->tile_height,
               own->parts, IMAGE_WIDTH / model->L);
    return true;
}
