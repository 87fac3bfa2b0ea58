/* What a variant of a multicanonical model needs from a device, worked out before anything is
 * built. */
#include "engine/device/x86_options.h"
#include "kernels/families/muca/workload.h"

#include <inttypes.h>

enum {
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

static uint64_t tally_bytes(const mb_walk *walk, uint64_t walkers)
{
    return mb_walk_groups(walk, walkers) * walk->bins * walk->columns * sizeof(uint64_t);
}

bool mb_walk_check(const mb_problem *problem, const mb_device *device, mb_error *error)
{
    const mb_walk *walk = problem->values;
    if (!mb_stream_check(walk->rounds, error))
        return false;

    uint64_t walkers = MAX(problem->walkers, 1);
    uint64_t room = mb_walk_room(device);
    if (tally_bytes(walk, walkers) > MIN(room, most_indexed_bytes))
        return mb_refuse(error,
                         "group_size" MB_CAUSE "%zu groups need %.0f MiB of counters, and the "
                         "limit is %.0f MiB" MB_REMEDY "Use larger groups",
                         mb_walk_groups(walk, walkers), mebibytes(tally_bytes(walk, walkers)),
                         mebibytes(MIN(room, most_indexed_bytes)));
    uint64_t lattice_bytes = walk->words * sizeof(uint32_t);
    if (device && walkers * lattice_bytes > room)
        return mb_refuse(error,
                         "walkers" MB_CAUSE "%" PRIu64 " lattices of L = %zu need %.0f MiB, and "
                         "%s has room for %.0f MiB" MB_REMEDY "Use at most %" PRIu64
                         " walkers, or a smaller L",
                         walkers, walk->L, mebibytes(walkers * lattice_bytes), device->name,
                         mebibytes(room), room / lattice_bytes);
    return true;
}

/* The most groups of walkers that an aligned run of `width` walkers can meet. */
static uint64_t groups_met(uint64_t width, uint64_t group_size)
{
    if (group_size == 0 || group_size % width == 0)
        return 1;
    return width % group_size == 0 ? width / group_size : (width + group_size - 2) / group_size + 1;
}

/* The table of tally.cl. */
static uint64_t key_table_bytes(const mb_walk *walk, const mb_walk_variant *own)
{
    uint64_t keys = own->window && own->histogram.local ? own->window : own->slots * walk->bins;
    keys *= walk->columns;
    const uint64_t moves = 2 * walk->model->reach + 1;
    const unsigned key_steps = own->counting.quads ? 4 : own->counting.pairs ? 2 : 1;
    for (unsigned step = 1; step < key_steps; step++)
        keys *= walk->columns == 1 ? moves : 2 * moves;
    return keys * own->copies * sizeof(uint32_t);
}

static uint64_t local_table_bytes(const mb_walk *walk, const mb_walk_variant *own)
{
    uint64_t bytes = own->histogram.local ? key_table_bytes(walk, own) : 0;
    if (own->weights.local) {
        uint64_t per_bin = walk->acceptance == MB_WALK_THRESHOLDS ? walk->model->reach : 1;
        bytes += (own->window ? own->window * per_bin : walk->entries) * sizeof(uint32_t);
    }
    return bytes;
}

static bool tables_fit(const mb_walk *walk, const mb_walk_variant *own, const mb_device *device,
                       mb_error *reason)
{
    if (own->totals_bytes > MIN(mb_walk_room(device), most_indexed_bytes))
        return mb_fail(reason, "work-group too wide" MB_CAUSE "its counters exceed 2 GiB");
    uint64_t bytes = walk->entries * sizeof(uint32_t);
    if (own->weights.constant && bytes > device->constant_bytes)
        return mb_fail(reason,
                       "constant memory too small" MB_CAUSE "needs %" PRIu64 " bytes, and the "
                       "device has %" PRIu64,
                       bytes, device->constant_bytes);
    if (!own->weights.image2d)
        return true;
    if (!device->image_width)
        return mb_fail(reason, "no images" MB_CAUSE "the device does not support them");
    if (MB_WALK_IMAGE_WIDTH > device->image_width || own->image_height > device->image_height)
        return mb_fail(
            reason, "image too large" MB_CAUSE "needs %d x %zu, and the device allows %zu x %zu",
            MB_WALK_IMAGE_WIDTH, own->image_height, device->image_width, device->image_height);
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
static bool knobs_make_sense(const mb_walk *walk, const mb_walk_variant *own, mb_error *reason)
{
    if (own->copies < 1 || own->copies > MOST_COPIES)
        return mb_fail(reason, "no such size" MB_CAUSE "copies goes from 1 to %d", MOST_COPIES);
    if (own->window >= walk->bins - 1)
        return mb_fail(reason, "no such window" MB_CAUSE "it has from 0 to %zu bins",
                       walk->bins - 2);
    return true;
}

static void write_options(mb_variant *variant)
{
    static const char *const measures[] = {"HISTOGRAM", "TRANSITIONS"};
    static const char *const acceptances[] = {"THRESHOLD", "EXP", "NATIVE_EXP"};
    const mb_walk *walk = variant->problem->values;
    const mb_walk_variant *own = variant->values;
    const mb_device *device = variant->device;
    g_autoptr(GString) options = g_string_new("");
    g_string_printf(options,
                    "-DL=%zu -DROUNDS=%u -DMEASURE=MEASURE_%s -DACCEPTANCE=ACCEPTANCE_%s "
                    "-DGROUP_SIZE=%" PRIu64 " -DSLOTS=%" PRIu64,
                    walk->L, walk->rounds, measures[walk->measure], acceptances[walk->acceptance],
                    walk->group_size, own->slots);
    if (!walk->model->states)
        g_string_append_printf(options, " -DSTATES=%u -DSITE_BITS=%u", walk->states,
                               walk->site_bits);
    if (walk->site_order == MB_WALK_CHECKERBOARD)
        g_string_append(options, " -DCHECKERBOARD_ORDER");
    if (own->weights.image2d)
        g_string_append_printf(options, " -DIMAGE_WIDTH=%d -DIMAGE_CHANNELS=%u",
                               MB_WALK_IMAGE_WIDTH, own->image_channels);
    if (own->layout.lookup.permute)
        mb_append_x86_options(options, device, own->layout.lanes);
    g_strlcpy(variant->plan.options, options->str, sizeof variant->plan.options);
}

bool mb_walk_plan(mb_variant *variant, mb_error *reason)
{
    const mb_walk *walk = variant->problem->values;
    const mb_device *device = variant->device;
    mb_walk_variant *own = variant->values;
    mb_plan *plan = &variant->plan;
    if (!knobs_make_sense(walk, own, reason) || !mb_walk_plan_lattices(variant, reason))
        return false;
    const uint64_t owner = own->histogram.private ? own->layout.item_walkers : plan->width;
    own->slots = groups_met(owner, walk->group_size);
    own->totals_bytes = tally_bytes(walk, own->layout.padded_walkers);
    own->image_channels = device->image_r ? 1 : 4;
    own->image_height =
        mb_divide_up(walk->entries, (uint64_t)MB_WALK_IMAGE_WIDTH * own->image_channels);

    plan->kernel = "muca";
    plan->local_bytes += local_table_bytes(walk, own);
    /* No 32-bit count may wrap in a launch, which runs up to six idle steps too. With a global
     * histogram, the totals themselves are such counts. */
    plan->narrow_tallies = own->histogram.global;
    plan->max_steps = INT32_MAX / (plan->narrow_tallies ? own->layout.padded_walkers : owner) - 8;
    write_options(variant);

    return tables_fit(walk, own, device, reason) &&
           (!own->histogram.private ||
            private_table_fits(key_table_bytes(walk, own), plan->local, device, reason));
}
