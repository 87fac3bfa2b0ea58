#include "kernels/families/muca/lattices.h"
#include "engine/base/integers.h"

#include <inttypes.h>
#include <string.h>

enum {
    SITE_BATCH_BYTES = 64 * 48,
    MOST_REGISTER_CELLS = 8,
    MOST_WORK_ITEMS = 8192,
    STAGING_BYTES = 16 << 20,
    CONVERT_GROUP = 32,
    CONVERT_ITEMS = (1 << 16) - CONVERT_GROUP, /* from 65535 on, PoCL compiles a kernel again */
};

mb_walk_layout mb_walk_layout_of(const mb_walk_model *model, const json_t *problem,
                                 const json_t *knobs)
{
    const mb_walk_view shape = mb_walk_shape(model, problem, 0);
    uint64_t lanes = (uint64_t)mb_int(knobs, "lanes");
    uint64_t depth = (uint64_t)mb_int(knobs, "depth");
    uint64_t width = lanes * depth * (uint64_t)mb_int(knobs, "work_group");
    uint64_t words = (shape.sites * shape.site_bits * depth + 31) / 32;
    return (mb_walk_layout){
        .item_walkers = lanes * depth,
        .group_walkers = width,
        .padded_walkers = mb_round_up((uint64_t)mb_int(problem, "walkers"), width),
        .item_bytes = lanes * (mb_is(knobs, "lattice", "bytes") ? shape.sites * depth
                                                                : words * sizeof(uint32_t)),
    };
}

uint64_t mb_walk_room(const mb_device *device)
{
    return device ? MIN(device->max_alloc_bytes, device->global_bytes / 2) : UINT64_MAX;
}

static bool lattices_fit(const json_t *knobs, const mb_walk_layout *layout, const mb_device *device,
                         mb_error *reason)
{
    uint64_t bytes = layout->padded_walkers / layout->item_walkers * layout->item_bytes;
    uint64_t room = mb_walk_room(device);
    if (bytes > room)
        return mb_fail(reason,
                       "lattices too large" MB_CAUSE "need %.0f MiB, and the device has room for "
                       "%.0f",
                       (double)bytes / 0x1p20, (double)room / 0x1p20);
    if (layout->item_bytes * (uint64_t)mb_int(knobs, "work_group") >
        INT32_MAX) /* as kernels index them */
        return mb_fail(reason, "work-group too wide" MB_CAUSE "its lattices exceed 2 GiB");
    uint64_t cells = layout->item_bytes / sizeof(uint32_t) / (uint64_t)mb_int(knobs, "lanes");
    if (mb_is(knobs, "home", "registers") && cells > MOST_REGISTER_CELLS)
        return mb_fail(reason,
                       "too few registers" MB_CAUSE "the lattices need %" PRIu64 ", and the limit "
                       "is %d",
                       cells, MOST_REGISTER_CELLS);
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
        return mb_fail(reason, "instructions missing" MB_CAUSE "needs %s",
                       wide ? "AVX-512" : "AVX2");
    if (strcmp(device->runtime, "PoCL") != 0 && strcmp(device->runtime, "Intel") != 0)
        return mb_fail(reason,
                       "instructions out of reach" MB_CAUSE "needs PoCL or Intel's runtime");
    return true;
}

static bool power_of_two_up_to(int64_t value, int64_t most)
{
    return value >= 1 && value <= most && (value & (value - 1)) == 0;
}

/* A config may add integers of its own to a knob. */
static bool knobs_make_sense(const json_t *knobs, unsigned site_bits, mb_error *reason)
{
    if (!power_of_two_up_to(mb_int(knobs, "lanes"), 16) ||
        !power_of_two_up_to(mb_int(knobs, "depth"), 8))
        return mb_fail(reason, "no such vectors" MB_CAUSE
                               "lanes is a power of two up to 16, depth up to 8");
    if (mb_is(knobs, "lattice", "bits") && site_bits * mb_int(knobs, "depth") > 32)
        return mb_fail(reason,
                       "no such packing" MB_CAUSE "a word holds %u sites, so depth goes up to that",
                       32 / site_bits);
    if (mb_int(knobs, "work_group") < 1 || mb_int(knobs, "work_group") > MOST_WORK_ITEMS)
        return mb_fail(reason, "no such size" MB_CAUSE "work_group goes from 1 to %d",
                       MOST_WORK_ITEMS);
    return true;
}

bool mb_walk_plan_lattices(const mb_walk_model *model, const json_t *problem, const json_t *knobs,
                           const mb_device *device, mb_plan *plan, mb_error *reason)
{
    if (!knobs_make_sense(knobs, mb_walk_shape(model, problem, 0).site_bits, reason))
        return false;
    const mb_walk_layout layout = mb_walk_layout_of(model, problem, knobs);
    plan->local = (size_t)mb_int(knobs, "work_group");
    plan->global = layout.padded_walkers / layout.item_walkers;
    plan->width = layout.group_walkers;
    plan->local_bytes = (mb_is(knobs, "home", "local") ? layout.item_bytes * plan->local : 0) +
                        (mb_is(knobs, "sites", "shared") ? SITE_BATCH_BYTES : 0);
    return processor_fits(knobs, device, reason) && lattices_fit(knobs, &layout, device, reason);
}

mb_walk_lattices mb_walk_lattices_new(const mb_walk_model *model, mb_queue *queue,
                                      mb_program *program, const json_t *problem,
                                      const json_t *knobs)
{
    mb_walk_lattices made = {.queue = queue,
                             .program = program,
                             .layout = mb_walk_layout_of(model, problem, knobs),
                             .walkers = (uint64_t)mb_int(problem, "walkers"),
                             .words = mb_walk_shape(model, problem, 0).words};
    uint64_t items = made.layout.padded_walkers / made.layout.item_walkers;
    uint64_t plain_bytes = made.layout.item_walkers * made.words * sizeof(uint32_t);
    made.staged_items = CLAMP(STAGING_BYTES / plain_bytes, 1, items);
    made.staging = mb_buffer_new(queue, made.staged_items * plain_bytes);
    made.cells = mb_buffer_new(queue, items * made.layout.item_bytes);
    return made;
}

void mb_walk_lattices_clear(mb_walk_lattices *lattices)
{
    mb_buffer_free(lattices->staging);
    mb_buffer_free(lattices->cells);
}

/* They pass through the staging buffer, a part at a time. */
bool mb_walk_lattices_transfer(const mb_walk_lattices *lattices, uint32_t *spins, bool to_host,
                               mb_error *error)
{
    const uint32_t to_plain = to_host;
    const uint64_t width = lattices->layout.item_walkers;
    for (uint64_t done = 0; done < lattices->walkers; done += lattices->staged_items * width) {
        uint64_t count = MIN(lattices->staged_items * width, lattices->walkers - done);
        uint32_t *part = spins + done * lattices->words;
        size_t bytes = count * lattices->words * sizeof *spins;
        uint32_t first_item = (uint32_t)(done / width);
        uint32_t items = (uint32_t)mb_divide_up(count, width);
        if (!to_plain && count % width)
            mb_buffer_zero(lattices->staging);
        if (!to_plain)
            mb_buffer_write(lattices->staging, 0, part, bytes);
        const mb_argument arguments[] = {MB_BUFFER(lattices->cells), MB_BUFFER(lattices->staging),
                                         MB_VALUE(first_item), MB_VALUE(items), MB_VALUE(to_plain)};
        size_t groups = MIN(count * lattices->words, CONVERT_ITEMS - 1) / CONVERT_GROUP + 1;
        size_t local = MIN(CONVERT_GROUP, mb_queue_device(lattices->queue)->max_group);
        mb_launch(lattices->program, "convert", arguments, G_N_ELEMENTS(arguments), groups * local,
                  local);
        if (to_plain)
            mb_buffer_read(lattices->staging, 0, part, bytes);
    }
    return mb_queue_finish(lattices->queue, NULL, error);
}
