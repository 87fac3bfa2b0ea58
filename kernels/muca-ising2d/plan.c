/* What a variant needs from a device, worked out before anything is built. */
#include "kernels/muca-ising2d/model.h"

#include <inttypes.h>
#include <string.h>

enum {
    IMAGE_WIDTH = 2048,
    SITE_BATCH_BYTES = 64 * 48,
    MOST_REGISTER_CELLS = 8,
    MOST_WORK_ITEMS = 8192,
    /* Private arrays live on a thread's stack on CPUs, and in scratch memory on GPUs. */
    CPU_PRIVATE_BYTES_PER_GROUP = 3 << 20,
    GPU_PRIVATE_BYTES_PER_ITEM = 8 << 10,
};

/* Kernels index a work-group's cells, and the totals, with 32 bits. */
static const uint64_t most_indexed_bytes = INT32_MAX;

static uint64_t round_up(uint64_t value, uint64_t unit)
{
    return (value + unit - 1) / unit * unit;
}

static double mebibytes(uint64_t bytes)
{
    return (double)bytes / 0x1p20;
}

static uint64_t tally_bytes(mb_ising_view shape)
{
    return shape.groups * shape.bins * shape.columns * sizeof(uint64_t);
}

bool mb_ising_check(const json_t *problem, const mb_device *device, mb_error *error)
{
    int64_t L = mb_int(problem, "L");
    if (L % 2)
        return mb_refuse(error,
                         "L: %" PRId64
                         " is odd, and an odd torus has other energy levels. Use %" PRId64
                         " or %" PRId64,
                         L, L - 1, L + 1);
    int64_t rounds = mb_int(problem, "rounds");
    if (rounds != 7 && rounds != 10)
        return mb_refuse(error, "rounds: %" PRId64 " is not offered. Use 10, or 7", rounds);

    uint64_t walkers = (uint64_t)MAX(mb_int(problem, "walkers"), 1);
    mb_ising_view shape = mb_ising_shape(problem, walkers);
    uint64_t room = device ? MIN(device->max_alloc_bytes, device->global_bytes / 2) : UINT64_MAX;
    if (tally_bytes(shape) > MIN(room, most_indexed_bytes))
        return mb_refuse(error,
                         "group_size: %zu groups need %.0f MiB of counters, and the limit is %.0f "
                         "MiB. Use larger groups",
                         shape.groups, mebibytes(tally_bytes(shape)),
                         mebibytes(MIN(room, most_indexed_bytes)));
    uint64_t lattice_bytes = shape.words * sizeof(uint32_t);
    if (device && walkers * lattice_bytes > room)
        return mb_refuse(error,
                         "walkers: %" PRIu64 " lattices of L = %" PRId64 " need %.0f MiB, and %s "
                         "has room for %.0f MiB. Use at most %" PRIu64 " walkers, or a smaller L",
                         walkers, L, mebibytes(walkers * lattice_bytes), device->name,
                         mebibytes(room), room / lattice_bytes);
    return true;
}

mb_ising_layout mb_ising_layout_of(const json_t *problem, const json_t *knobs,
                                   const mb_device *device)
{
    uint64_t lanes = (uint64_t)mb_int(knobs, "lanes");
    uint64_t depth = (uint64_t)mb_int(knobs, "depth");
    mb_ising_layout layout = {.item_walkers = lanes * depth};
    layout.group_walkers = layout.item_walkers * (uint64_t)mb_int(knobs, "work_group");
    layout.padded_walkers = round_up((uint64_t)mb_int(problem, "walkers"), layout.group_walkers);

    mb_ising_view shape = mb_ising_shape(problem, layout.padded_walkers);
    layout.item_bytes = mb_is(knobs, "lattice", "bytes")
                            ? shape.sites * layout.item_walkers
                            : round_up(shape.sites * depth, 32) / 8 * lanes;
    layout.totals = tally_bytes(shape) / sizeof(uint64_t);

    layout.image_channels = device->image_r ? 1 : 4;
    layout.image_width = IMAGE_WIDTH;
    size_t row = layout.image_width * layout.image_channels;
    layout.image_height = round_up(mb_ising_table_entries(problem), row) / row;
    return layout;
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
static uint64_t key_table_bytes(const json_t *knobs, mb_ising_view shape, uint64_t slots)
{
    uint64_t window = (uint64_t)mb_int(knobs, "window");
    uint64_t keys = (window && mb_is(knobs, "histogram", "local") ? window : slots * shape.bins);
    keys *= shape.columns;
    for (uint64_t step = 1; step < key_steps(knobs); step++)
        keys *= shape.columns == 1 ? 5 : 10;
    return keys * (uint64_t)mb_int(knobs, "copies") * sizeof(uint32_t);
}

static uint64_t local_bytes(const json_t *problem, const json_t *knobs,
                            const mb_ising_layout *layout, uint64_t slots)
{
    uint64_t work_group = (uint64_t)mb_int(knobs, "work_group");
    uint64_t window = (uint64_t)mb_int(knobs, "window");
    uint64_t bytes = 0;
    if (mb_is(knobs, "home", "local"))
        bytes += layout->item_bytes * work_group;
    if (mb_is(knobs, "sites", "shared"))
        bytes += SITE_BATCH_BYTES;
    if (mb_is(knobs, "histogram", "local"))
        bytes += key_table_bytes(knobs, mb_ising_shape(problem, 0), slots);
    if (mb_is(knobs, "weights", "local")) {
        uint64_t per_bin = mb_is(problem, "acceptance", "threshold") ? 2 : 1;
        bytes += (window ? window * per_bin : mb_ising_table_entries(problem)) * sizeof(uint32_t);
    }
    return bytes;
}

static bool table_fits(const json_t *problem, const json_t *knobs, const mb_ising_layout *layout,
                       const mb_device *device, mb_error *reason)
{
    uint64_t bytes = mb_ising_table_entries(problem) * sizeof(uint32_t);
    if (mb_is(knobs, "weights", "constant") && bytes > device->constant_bytes)
        return mb_fail(reason,
                       "constant memory too small: needs %" PRIu64
                       " bytes, and the device has %" PRIu64,
                       bytes, device->constant_bytes);
    if (!mb_is(knobs, "weights", "image2d"))
        return true;
    if (!device->image_width)
        return mb_fail(reason, "no images: the device does not support them");
    if (layout->image_width > device->image_width || layout->image_height > device->image_height)
        return mb_fail(reason, "image too large: needs %zu x %zu, and the device allows %zu x %zu",
                       layout->image_width, layout->image_height, device->image_width,
                       device->image_height);
    return true;
}

static bool lattices_fit(const json_t *knobs, const mb_ising_layout *layout,
                         const mb_device *device, mb_error *reason)
{
    uint64_t bytes = layout->padded_walkers / layout->item_walkers * layout->item_bytes;
    uint64_t room = MIN(device->max_alloc_bytes, device->global_bytes / 2);
    if (bytes > room)
        return mb_fail(reason,
                       "lattices too large: need %.0f MiB, and the device has room for %.0f",
                       mebibytes(bytes), mebibytes(room));
    if (layout->item_bytes * (uint64_t)mb_int(knobs, "work_group") > most_indexed_bytes ||
        layout->totals * sizeof(uint64_t) > MIN(room, most_indexed_bytes))
        return mb_fail(reason, "work-group too wide: its lattices or counters exceed 2 GiB");
    uint64_t cells = layout->item_bytes / sizeof(uint32_t) / (uint64_t)mb_int(knobs, "lanes");
    if (mb_is(knobs, "home", "registers") && cells > MOST_REGISTER_CELLS)
        return mb_fail(reason,
                       "too few registers: the lattices need %" PRIu64 ", and the limit is %d",
                       cells, MOST_REGISTER_CELLS);
    return true;
}

static bool private_table_fits(uint64_t bytes, uint64_t work_group, const mb_device *device,
                               mb_error *reason)
{
    uint64_t room = device->type == MB_CPU ? CPU_PRIVATE_BYTES_PER_GROUP / work_group
                                           : GPU_PRIVATE_BYTES_PER_ITEM;
    if (bytes > room)
        return mb_fail(reason,
                       "private memory too large: needs %" PRIu64 " bytes per work-item, and the "
                       "limit is %" PRIu64,
                       bytes, room);
    return true;
}

/* Where kernels/common/x86.cl would have to fall back on its portable forms, a real device declines
 * the variant, which could not win. Simulators run those forms, and so check the logic around. */
static bool processor_fits(const json_t *knobs, const mb_device *device, mb_error *reason)
{
    if (mb_is(knobs, "lookup", "lanes") || device->type == MB_OTHER_DEVICE)
        return true;
    bool wide = mb_int(knobs, "lanes") == 16;
    if (!(device->cpu_features & (wide ? MB_AVX512 : MB_AVX2)))
        return mb_fail(reason, "instructions missing: needs %s", wide ? "AVX-512" : "AVX2");
    if (strcmp(device->runtime, "PoCL") != 0 && strcmp(device->runtime, "Intel") != 0)
        return mb_fail(reason, "instructions out of reach: needs PoCL or Intel's runtime");
    return true;
}

static bool power_of_two_up_to(int64_t value, int64_t most)
{
    return value >= 1 && value <= most && (value & (value - 1)) == 0;
}

/* A config may add integers of its own to a knob. */
static bool knobs_make_sense(const json_t *knobs, mb_ising_view shape, mb_error *reason)
{
    if (!power_of_two_up_to(mb_int(knobs, "lanes"), 16) ||
        !power_of_two_up_to(mb_int(knobs, "depth"), 8))
        return mb_fail(reason, "no such vectors: lanes is a power of two up to 16, depth up to 8");
    int64_t work_group = mb_int(knobs, "work_group");
    int64_t copies = mb_int(knobs, "copies");
    if (work_group < 1 || work_group > MOST_WORK_ITEMS || copies < 1 || copies > MOST_WORK_ITEMS)
        return mb_fail(reason, "no such size: work_group and copies go from 1 to %d",
                       MOST_WORK_ITEMS);
    if ((uint64_t)mb_int(knobs, "window") >= shape.sites)
        return mb_fail(reason, "no such window: it has from 0 to %zu bins", shape.sites - 1);
    return true;
}

static void write_options(const json_t *problem, const json_t *knobs, const mb_device *device,
                          const mb_ising_layout *layout, uint64_t slots, mb_plan *plan)
{
    g_autofree char *measure = g_ascii_strup(mb_text(problem, "measure"), -1);
    g_autofree char *acceptance = g_ascii_strup(mb_text(problem, "acceptance"), -1);
    g_autoptr(GString) options = g_string_new("");
    g_string_printf(options,
                    "-DL=%d -DROUNDS=%d -DMEASURE=MEASURE_%s -DACCEPTANCE=ACCEPTANCE_%s "
                    "-DGROUP_SIZE=%d -DSLOTS=%" PRIu64,
                    (int)mb_int(problem, "L"), (int)mb_int(problem, "rounds"), measure, acceptance,
                    (int)mb_int(problem, "group_size"), slots);
    if (mb_is(knobs, "weights", "image2d"))
        g_string_append_printf(options, " -DIMAGE_WIDTH=%zu -DIMAGE_CHANNELS=%u",
                               layout->image_width, layout->image_channels);
    if (mb_is(knobs, "lookup", "permute")) {
        g_string_append_printf(options, " -DBYTE_LANES=%d", 4 * (int)mb_int(knobs, "lanes"));
        if (device->cpu_features & MB_AVX512_VBMI)
            g_string_append(options, " -DX86_VBMI");
        if (device->type == MB_CPU && strcmp(device->runtime, "Intel") == 0)
            g_string_append(options, " -DX86_INTRINSICS");
    }
    g_strlcpy(plan->options, options->str, sizeof plan->options);
}

bool mb_ising_plan(const json_t *problem, const json_t *knobs, const mb_device *device,
                   mb_plan *plan, mb_error *reason)
{
    const mb_ising_view shape = mb_ising_shape(problem, 0);
    if (!knobs_make_sense(knobs, shape, reason))
        return false;
    const mb_ising_layout layout = mb_ising_layout_of(problem, knobs, device);
    const bool private_table = mb_is(knobs, "histogram", "private");
    const uint64_t group_size = (uint64_t)mb_int(problem, "group_size");
    const uint64_t owner = private_table ? layout.item_walkers : layout.group_walkers;
    const uint64_t slots = groups_met(owner, group_size);

    plan->kernel = "muca";
    plan->local = (size_t)mb_int(knobs, "work_group");
    plan->global = layout.padded_walkers / layout.item_walkers;
    plan->width = layout.group_walkers;
    plan->local_bytes = local_bytes(problem, knobs, &layout, slots);
    /* No 32-bit count may wrap in a launch, which runs up to six idle steps too. */
    uint64_t counted = mb_is(knobs, "histogram", "global") ? layout.padded_walkers : owner;
    plan->max_steps = INT32_MAX / counted - 8;

    write_options(problem, knobs, device, &layout, slots, plan);

    return processor_fits(knobs, device, reason) &&
           table_fits(problem, knobs, &layout, device, reason) &&
           lattices_fit(knobs, &layout, device, reason) &&
           (!private_table ||
            private_table_fits(key_table_bytes(knobs, shape, slots), plan->local, device, reason));
}
