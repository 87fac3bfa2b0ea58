/* What a variant of a multicanonical model needs from a device, worked out before anything is
 * built. */
#include "engine/base/integers.h"
#include "kernels/families/muca/tables.h"

#include <inttypes.h>
#include <string.h>

enum {
    IMAGE_WIDTH = 2048,
    MOST_COPIES = 8192,
    /* Private arrays live on a thread's stack on CPUs, and in scratch memory on GPUs. */
    CPU_PRIVATE_BYTES_PER_GROUP = 3 << 20,
    GPU_PRIVATE_BYTES_PER_ITEM = 8 << 10,
};

/* Kernels index the totals with 32 bits. */
static const uint64_t most_indexed_bytes = INT32_MAX;

static double mebibytes(uint64_t bytes)
{
    return (double)bytes / 0x1p20;
}

static uint64_t tally_bytes(mb_walk_view shape)
{
    return shape.groups * shape.bins * shape.columns * sizeof(uint64_t);
}

bool mb_walk_check(const mb_walk_model *model, const json_t *problem, const mb_device *device,
                   mb_error *error)
{
    if (!mb_stream_check(problem, error))
        return false;

    uint64_t walkers = (uint64_t)MAX(mb_int(problem, "walkers"), 1);
    mb_walk_view shape = mb_walk_shape(model, problem, walkers);
    uint64_t room = mb_walk_room(device);
    if (tally_bytes(shape) > MIN(room, most_indexed_bytes))
        return mb_refuse(error,
                         "group_size" MB_CAUSE "%zu groups need %.0f MiB of counters, and the "
                         "limit is %.0f MiB" MB_REMEDY "Use larger groups",
                         shape.groups, mebibytes(tally_bytes(shape)),
                         mebibytes(MIN(room, most_indexed_bytes)));
    uint64_t lattice_bytes = shape.words * sizeof(uint32_t);
    if (device && walkers * lattice_bytes > room)
        return mb_refuse(error,
                         "walkers" MB_CAUSE "%" PRIu64 " lattices of L = %zu need %.0f MiB, and "
                         "%s has room for %.0f MiB" MB_REMEDY "Use at most %" PRIu64
                         " walkers, or a smaller L",
                         walkers, shape.L, mebibytes(walkers * lattice_bytes), device->name,
                         mebibytes(room), room / lattice_bytes);
    return true;
}

mb_walk_tables mb_walk_tables_of(const mb_walk_model *model, const json_t *problem,
                                 const mb_walk_layout *layout, const mb_device *device)
{
    const mb_walk_view shape = mb_walk_shape(model, problem, layout->padded_walkers);
    unsigned channels = device->image_r ? 1 : 4;
    size_t row = (size_t)IMAGE_WIDTH * channels;
    return (mb_walk_tables){tally_bytes(shape) / sizeof(uint64_t), IMAGE_WIDTH,
                            mb_divide_up(shape.entries, row), channels};
}

/* The most groups of walkers that an aligned run of `width` walkers can meet. */
static uint64_t groups_met(uint64_t width, uint64_t group_size)
{
    if (group_size == 0 || group_size % width == 0)
        return 1;
    return width % group_size == 0 ? width / group_size : (width + group_size - 2) / group_size + 1;
}

static uint64_t key_steps(const json_t *knobs)
{
    return mb_is(knobs, "counting", "quads") ? 4 : mb_is(knobs, "counting", "pairs") ? 2 : 1;
}

/* The table of tally.cl. */
static uint64_t key_table_bytes(const json_t *knobs, mb_walk_view shape, uint64_t slots)
{
    uint64_t window = (uint64_t)mb_int(knobs, "window");
    uint64_t keys = (window && mb_is(knobs, "histogram", "local") ? window : slots * shape.bins);
    keys *= shape.columns;
    uint64_t moves = 2 * shape.model->reach + 1;
    for (uint64_t step = 1; step < key_steps(knobs); step++)
        keys *= shape.columns == 1 ? moves : 2 * moves;
    return keys * (uint64_t)mb_int(knobs, "copies") * sizeof(uint32_t);
}

static uint64_t local_table_bytes(mb_walk_view shape, const json_t *knobs, uint64_t slots)
{
    uint64_t window = (uint64_t)mb_int(knobs, "window");
    uint64_t bytes = 0;
    if (mb_is(knobs, "histogram", "local"))
        bytes += key_table_bytes(knobs, shape, slots);
    if (mb_is(knobs, "weights", "local")) {
        uint64_t per_bin = shape.thresholds ? shape.model->reach : 1;
        bytes += (window ? window * per_bin : shape.entries) * sizeof(uint32_t);
    }
    return bytes;
}

static bool tables_fit(mb_walk_view shape, const json_t *knobs, const mb_walk_tables *sizes,
                       const mb_device *device, mb_error *reason)
{
    if (sizes->totals * sizeof(uint64_t) > MIN(mb_walk_room(device), most_indexed_bytes))
        return mb_fail(reason, "work-group too wide" MB_CAUSE "its counters exceed 2 GiB");
    uint64_t bytes = shape.entries * sizeof(uint32_t);
    if (mb_is(knobs, "weights", "constant") && bytes > device->constant_bytes)
        return mb_fail(reason,
                       "constant memory too small" MB_CAUSE "needs %" PRIu64 " bytes, and the "
                       "device has %" PRIu64,
                       bytes, device->constant_bytes);
    if (!mb_is(knobs, "weights", "image2d"))
        return true;
    if (!device->image_width)
        return mb_fail(reason, "no images" MB_CAUSE "the device does not support them");
    if (sizes->image_width > device->image_width || sizes->image_height > device->image_height)
        return mb_fail(reason,
                       "image too large" MB_CAUSE "needs %zu x %zu, and the device allows %zu x "
                       "%zu",
                       sizes->image_width, sizes->image_height, device->image_width,
                       device->image_height);
    return true;
}

static bool private_table_fits(uint64_t bytes, uint64_t work_group, const mb_device *device,
                               mb_error *reason)
{
    uint64_t room = device->type == MB_CPU ? CPU_PRIVATE_BYTES_PER_GROUP / work_group
                                           : GPU_PRIVATE_BYTES_PER_ITEM;
    if (bytes > room)
        return mb_fail(reason,
                       "private memory too large" MB_CAUSE "needs %" PRIu64 " bytes per "
                       "work-item, and the limit is %" PRIu64,
                       bytes, room);
    return true;
}

/* A config may add integers of its own to a knob. */
static bool knobs_make_sense(const json_t *knobs, mb_walk_view shape, mb_error *reason)
{
    if (mb_int(knobs, "copies") < 1 || mb_int(knobs, "copies") > MOST_COPIES)
        return mb_fail(reason, "no such size" MB_CAUSE "copies goes from 1 to %d", MOST_COPIES);
    if ((uint64_t)mb_int(knobs, "window") >= shape.bins - 1)
        return mb_fail(reason, "no such window" MB_CAUSE "it has from 0 to %zu bins",
                       shape.bins - 2);
    return true;
}

static void write_options(mb_walk_view shape, const json_t *problem, const json_t *knobs,
                          const mb_device *device, const mb_walk_tables *sizes, uint64_t slots,
                          mb_plan *plan)
{
    g_autofree char *measure = g_ascii_strup(mb_text(problem, "measure"), -1);
    g_autofree char *acceptance =
        g_ascii_strup(shape.thresholds ? "threshold" : mb_text(problem, "acceptance"), -1);
    g_autoptr(GString) options = g_string_new("");
    g_string_printf(options,
                    "-DL=%d -DROUNDS=%d -DMEASURE=MEASURE_%s -DACCEPTANCE=ACCEPTANCE_%s "
                    "-DGROUP_SIZE=%d -DSLOTS=%" PRIu64,
                    (int)mb_int(problem, "L"), (int)mb_int(problem, "rounds"), measure, acceptance,
                    (int)mb_int(problem, "group_size"), slots);
    if (shape.model->states_setting)
        g_string_append_printf(options, " -DSTATES=%u -DSITE_BITS=%u", shape.states,
                               shape.site_bits);
    if (mb_is(knobs, "weights", "image2d"))
        g_string_append_printf(options, " -DIMAGE_WIDTH=%zu -DIMAGE_CHANNELS=%u",
                               sizes->image_width, sizes->image_channels);
    if (mb_is(knobs, "lookup", "permute")) {
        g_string_append_printf(options, " -DBYTE_LANES=%d", 4 * (int)mb_int(knobs, "lanes"));
        if (device->cpu_features & MB_AVX512_VBMI)
            g_string_append(options, " -DX86_VBMI");
        if (device->type == MB_CPU && strcmp(device->runtime, "Intel") == 0)
            g_string_append(options, " -DX86_INTRINSICS");
    }
    g_strlcpy(plan->options, options->str, sizeof plan->options);
}

bool mb_walk_plan(const mb_walk_model *model, const json_t *problem, const json_t *knobs,
                  const mb_device *device, mb_plan *plan, mb_error *reason)
{
    const mb_walk_view shape = mb_walk_shape(model, problem, 0);
    if (!knobs_make_sense(knobs, shape, reason) ||
        !mb_walk_plan_lattices(model, problem, knobs, device, plan, reason))
        return false;
    const mb_walk_layout layout = mb_walk_layout_of(model, problem, knobs);
    const mb_walk_tables sizes = mb_walk_tables_of(model, problem, &layout, device);
    const bool private_table = mb_is(knobs, "histogram", "private");
    const uint64_t group_size = (uint64_t)mb_int(problem, "group_size");
    const uint64_t owner = private_table ? layout.item_walkers : layout.group_walkers;
    const uint64_t slots = groups_met(owner, group_size);

    plan->kernel = "muca";
    plan->local_bytes += local_table_bytes(shape, knobs, slots);
    /* No 32-bit count may wrap in a launch, which runs up to six idle steps too. */
    uint64_t counted = mb_is(knobs, "histogram", "global") ? layout.padded_walkers : owner;
    plan->max_steps = INT32_MAX / counted - 8;

    write_options(shape, problem, knobs, device, &sizes, slots, plan);

    return tables_fit(shape, knobs, &sizes, device, reason) &&
           (!private_table ||
            private_table_fits(key_table_bytes(knobs, shape, slots), plan->local, device, reason));
}
