/* Checks a spin-glass problem, and plans how a variant would run it. */
#include "engine/base/integers.h"
#include "kernels/spinglass/model.h"

#include <inttypes.h>

enum {
    LARGEST_CUBE = 64,    /* so that two digits of the table of swaps reach every gain */
    MOST_COMMANDS = 4096, /* in one launch */
};

static bool check_settings(const json_t *problem, const mb_glass *glass, mb_error *error)
{
    if (glass->lattice.dimensions == 3 && glass->lattice.L > LARGEST_CUBE)
        return mb_refuse(error,
                         "L" MB_CAUSE "the limit in three dimensions is %d" MB_REMEDY "Use no more",
                         LARGEST_CUBE);
    if (glass->temperatures > MB_GLASS_MAX_TEMPERATURES)
        return mb_refuse(error,
                         "helper_temperatures" MB_CAUSE "the limit is %d with the others" MB_REMEDY
                         "Use fewer",
                         MB_GLASS_MAX_TEMPERATURES);
    if (glass->share & (glass->share - 1)) {
        unsigned above = 1U << g_bit_storage(glass->share);
        return mb_refuse(error, "share" MB_CAUSE "must be a power of two" MB_REMEDY "Use %u or %u",
                         above / 2, above);
    }
    if (glass->bits != 16 && glass->bits != 32)
        return mb_refuse(error, "bits" MB_CAUSE "a random number is a word or half of one" MB_REMEDY
                                "Use 32 or 16");
    if ((uint64_t)mb_int(problem, "measure_every") % glass->swap_every)
        return mb_refuse(error,
                         "measure_every" MB_CAUSE "measurements are made when swaps are "
                         "tried" MB_REMEDY "Use a multiple of swap_every, which is %" PRIu64,
                         glass->swap_every);
    return true;
}

bool mb_glass_check(const json_t *problem, const mb_device *device, mb_error *error)
{
    const mb_glass glass = mb_glass_of(problem);
    uint64_t spin_bytes = MB_GLASS_REPLICAS * glass.words * sizeof(uint32_t);
    uint64_t bytes = glass.temperatures * MAX(spin_bytes, sizeof(mb_glass_reading));
    return check_settings(problem, &glass, error) &&
           mb_lattice_check(problem, device, MB_GLASS_REPLICAS, bytes, error);
}

mb_glass_layout mb_glass_layout_of(const json_t *problem, const json_t *knobs)
{
    const mb_glass glass = mb_glass_of(problem);
    mb_glass_layout layout = {
        .word = (size_t)mb_int(knobs, "word"),
        .lanes = (size_t)mb_int(knobs, "lanes"),
        .tiles = (size_t)mb_int(knobs, "tiles"),
        .block_sites = 128 / glass.bits,
        .dealt = mb_is(knobs, "order", "dealt"),
    };
    layout.pack = layout.word * layout.lanes;
    layout.packs = mb_divide_up((size_t)mb_int(problem, "walkers"), layout.pack);
    layout.vector_bytes = (layout.word + 7) / 8 * layout.lanes;
    layout.blocks = mb_divide_up(glass.lattice.sites / 2, layout.block_sites);
    layout.layer = layout.blocks * layout.block_sites;
    return layout;
}

/* The binary digits of the most broken bonds that one work-item can count. */
static unsigned planes_of(const mb_glass *glass, size_t items)
{
    size_t sites = mb_divide_up(glass->lattice.sites / 2, items);
    return g_bit_storage(sites * 2 * glass->lattice.dimensions);
}

bool mb_glass_plan(const json_t *problem, const json_t *knobs, const mb_device *device,
                   mb_plan *plan, mb_error *reason)
{
    const mb_glass glass = mb_glass_of(problem);
    const mb_glass_layout layout = mb_glass_layout_of(problem, knobs);
    const bool local = mb_is(knobs, "home", "local");
    const size_t pairs = layout.packs * glass.temperatures;
    const uint64_t replica_bytes = 2 * layout.layer * layout.vector_bytes;
    const uint64_t count_bytes = MB_GLASS_COUNTS * layout.pack * sizeof(uint32_t);
    const uint64_t lattices =
        MAX(pairs * MB_GLASS_REPLICAS, layout.packs * glass.lattice.dimensions);
    if (local && layout.tiles > 1)
        return mb_fail(reason,
                       "tiles in local memory" MB_CAUSE "they could not see their neighbours");
    if (MAX(lattices * replica_bytes, pairs * layout.tiles * count_bytes) > device->max_alloc_bytes)
        return mb_fail(reason,
                       "buffer too large" MB_CAUSE "it exceeds the device's largest allocation");

    plan->kernel = "sweep";
    plan->local = (size_t)mb_int(knobs, "work_group");
    plan->global = pairs * layout.tiles * plan->local;
    plan->width = layout.pack;
    plan->alignment = layout.pack;
    plan->max_steps = MOST_COMMANDS / 4 * (layout.tiles > 1 ? 1 : MIN(glass.swap_every, 16));
    plan->local_bytes = MAX(count_bytes, local ? MB_GLASS_REPLICAS * replica_bytes : 0);
    g_snprintf(
        plan->options, sizeof plan->options,
        "-DDIMENSIONS=%u -DSIDE=%zu -DSHARE=%u -DBITS=%u -DROUNDS=%u -DLEVELS=%u -DPLANES=%u",
        glass.lattice.dimensions, glass.lattice.L, glass.share, glass.bits, glass.rounds,
        glass.levels, planes_of(&glass, layout.tiles * plan->local));
    return true;
}
