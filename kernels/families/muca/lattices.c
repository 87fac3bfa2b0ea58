#include "kernels/families/muca/lattices.h"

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

uint64_t mb_walk_room(const mb_device *device)
{
    return device ? MIN(device->max_alloc_bytes, device->global_bytes / 2) : UINT64_MAX;
}

static bool lattices_fit(const mb_walk_layout *layout, const mb_device *device, mb_error *reason)
{
    uint64_t bytes = layout->padded_walkers / layout->item_walkers * layout->item_bytes;
    uint64_t room = mb_walk_room(device);
    if (bytes > room)
        return mb_fail(reason,
                       "lattices too large" MB_CAUSE "need %.0f MiB, and the device has room for "
                       "%.0f",
                       (double)bytes / 0x1p20, (double)room / 0x1p20);
    if (layout->item_bytes * layout->work_group > INT32_MAX) /* as kernels index them */
        return mb_fail(reason, "work-group too wide" MB_CAUSE "its lattices exceed 2 GiB");
    uint64_t cells = layout->item_bytes / sizeof(uint32_t) / layout->lanes;
    if (layout->home.registers && cells > MOST_REGISTER_CELLS)
        return mb_fail(reason,
                       "too few registers" MB_CAUSE "the lattices need %" PRIu64 ", and the limit "
                       "is %d",
                       cells, MOST_REGISTER_CELLS);
    return true;
}

/* Where kernels/common/x86.cl would have to fall back on its portable forms, a real device declines
 * the variant, which could not win. Simulators run those forms, and so check the logic around. */
static bool processor_fits(const mb_walk_layout *layout, const mb_device *device, mb_error *reason)
{
    if (layout->lookup.lanes || device->type == MB_OTHER_DEVICE)
        return true;
    bool wide = layout->lanes == 16;
    if (!(device->cpu_features & (wide ? MB_AVX512 : MB_AVX2)))
        return mb_fail(reason, "instructions missing" MB_CAUSE "needs %s",
                       wide ? "AVX-512" : "AVX2");
    if (strcmp(device->runtime, "PoCL") != 0 && strcmp(device->runtime, "Intel") != 0)
        return mb_fail(reason,
                       "instructions out of reach" MB_CAUSE "needs PoCL or Intel's runtime");
    return true;
}

static bool power_of_two_up_to(uint64_t value, uint64_t most)
{
    return value >= 1 && value <= most && (value & (value - 1)) == 0;
}

/* A config may add integers of its own to a knob. */
static bool knobs_make_sense(const mb_walk_layout *layout, unsigned site_bits, mb_error *reason)
{
    if (!power_of_two_up_to(layout->lanes, 16) || !power_of_two_up_to(layout->depth, 8))
        return mb_fail(reason, "no such vectors" MB_CAUSE
                               "lanes is a power of two up to 16, depth up to 8");
    if (!layout->lattice.bytes && site_bits * layout->depth > 32)
        return mb_fail(reason,
                       "no such packing" MB_CAUSE "a word holds %u sites, so depth goes up to that",
                       32 / site_bits);
    if (layout->work_group < 1 || layout->work_group > MOST_WORK_ITEMS)
        return mb_fail(reason, "no such size" MB_CAUSE "work_group goes from 1 to %d",
                       MOST_WORK_ITEMS);
    return true;
}

bool mb_walk_plan_lattices(mb_variant *variant, mb_error *reason)
{
    const mb_walk *walk = variant->problem->values;
    mb_walk_layout *layout = variant->values;
    mb_plan *plan = &variant->plan;
    if (!knobs_make_sense(layout, walk->site_bits, reason))
        return false;
    const uint64_t lane_sites = walk->sites * layout->depth;
    const uint64_t lane_words = mb_divide_up(lane_sites * walk->site_bits, 32);
    layout->item_bytes =
        layout->lanes * (layout->lattice.bytes ? lane_sites : lane_words * sizeof(uint32_t));
    layout->item_walkers = layout->lanes * layout->depth;
    plan->width = layout->item_walkers * layout->work_group;
    g_assert(plan->width > 0);
    layout->padded_walkers = mb_round_up(variant->problem->walkers, plan->width);
    plan->local = layout->work_group;
    plan->global = layout->padded_walkers / layout->item_walkers;
    plan->local_bytes = (layout->home.local ? layout->item_bytes * plan->local : 0) +
                        (layout->sites.shared ? SITE_BATCH_BYTES : 0);
    return processor_fits(layout, variant->device, reason) &&
           lattices_fit(layout, variant->device, reason);
}

static void convert(mb_host *host, const mb_transfer *items)
{
    const mb_argument arguments[] = {host->buffers[MB_WALK_CELLS], host->buffers[MB_WALK_STAGING],
                                     MB_UINT(items->first), MB_UINT(items->count),
                                     MB_UINT(!items->to_device)};
    size_t groups = MIN(items->bytes / sizeof(uint32_t), CONVERT_ITEMS - 1) / CONVERT_GROUP + 1;
    size_t local = MIN(CONVERT_GROUP, mb_queue_device(host->queue)->max_group);
    mb_launch(host->program, "convert", arguments, G_N_ELEMENTS(arguments), groups * local, local);
}

mb_buffers mb_walk_lattice_buffers(const mb_variant *variant, size_t field)
{
    const mb_walk *walk = variant->problem->values;
    const mb_walk_layout *layout = variant->values;
    const size_t items = variant->plan.global;
    const size_t plain_bytes = layout->item_walkers * walk->words * sizeof(uint32_t);
    const size_t staged_items = CLAMP(STAGING_BYTES / plain_bytes, 1, items);
    return (mb_buffers){{
        [MB_WALK_CELLS] = {.bytes = items * layout->item_bytes},
        [MB_WALK_STAGING] = {MB_HOLDS(field), .bytes = staged_items * plain_bytes,
                             .unit = plain_bytes, .relay = convert},
    }};
}
