/* Checks a spin-glass problem, and plans how a variant would run it. */
#include "kernels/spinglass/model.h"

#include <inttypes.h>

enum {
    LARGEST_CUBE = 64,    /* so that two digits of the table of swaps reach every gain */
    MOST_COMMANDS = 4096, /* in one launch */
    ROUND_COMMANDS = 5,   /* the sweeps, and the kernels of a round of tempering */
};

static bool check_settings(const mb_glass *glass, mb_error *error)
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
    if (glass->measure_every % glass->swap_every)
        return mb_refuse(error,
                         "measure_every" MB_CAUSE "measurements are made when swaps are "
                         "tried" MB_REMEDY "Use a multiple of swap_every, which is %" PRIu64,
                         glass->swap_every);
    return true;
}

bool mb_glass_check(const mb_problem *problem, const mb_device *device, mb_error *error)
{
    const mb_glass *glass = problem->values;
    uint64_t spin_bytes = MB_GLASS_REPLICAS * glass->words * sizeof(uint32_t);
    uint64_t bytes = glass->temperatures * MAX(spin_bytes, sizeof(mb_glass_reading));
    return check_settings(glass, error) && mb_checkerboard_check(glass->lattice.L, error) &&
           mb_stream_check(glass->rounds, error) &&
           mb_lattices_fit(problem->walkers, MB_GLASS_REPLICAS, bytes, device, error);
}

static void lay_out(const mb_problem *problem, mb_glass_variant *own)
{
    const mb_glass *glass = problem->values;
    own->pack = own->word * own->lanes;
    own->packs = mb_divide_up(problem->walkers, own->pack);
    own->block_sites = 128 / glass->bits;
    own->blocks = mb_divide_up(glass->lattice.sites / 2, own->block_sites);
    own->layer = own->blocks * own->block_sites;
    own->vector_bytes = (own->word + 7) / 8 * own->lanes;
    own->lattice_bytes = 2 * own->layer * own->vector_bytes;
}

/* The binary digits of the most broken bonds that one work-item can count. */
static unsigned planes_of(const mb_glass *glass, size_t items)
{
    size_t sites = mb_divide_up(glass->lattice.sites / 2, items);
    return g_bit_storage(sites * 2 * glass->lattice.dimensions);
}

bool mb_glass_plan(mb_variant *variant, mb_error *reason)
{
    const mb_glass *glass = variant->problem->values;
    mb_glass_variant *own = variant->values;
    lay_out(variant->problem, own);
    const size_t pairs = own->packs * glass->temperatures;
    const uint64_t count_bytes = MB_GLASS_COUNTS * own->pack * sizeof(uint32_t);
    const uint64_t lattices =
        MAX(pairs * MB_GLASS_REPLICAS, own->packs * glass->lattice.dimensions);
    if (own->home.local && own->tiles > 1)
        return mb_fail(reason,
                       "tiles in local memory" MB_CAUSE "they could not see their neighbours");
    if (MAX(lattices * own->lattice_bytes, pairs * own->tiles * count_bytes) >
        variant->device->max_alloc_bytes)
        return mb_fail(reason,
                       "buffer too large" MB_CAUSE "it exceeds the device's largest allocation");

    mb_plan *plan = &variant->plan;
    plan->kernel = "sweep";
    plan->local = own->work_group;
    plan->global = pairs * own->tiles * plan->local;
    plan->width = own->pack;
    plan->alignment = own->pack;
    plan->max_steps =
        MOST_COMMANDS / ROUND_COMMANDS * (own->tiles > 1 ? 1 : MIN(glass->swap_every, 16));
    plan->cycle = 2 * glass->swap_every; /* rounds of tempering alternate between two parities */
    plan->local_bytes =
        MAX(count_bytes, own->home.local ? MB_GLASS_REPLICAS * own->lattice_bytes : 0);
    g_snprintf(
        plan->options, sizeof plan->options,
        "-DDIMENSIONS=%u -DSIDE=%zu -DSHARE=%u -DBITS=%u -DROUNDS=%u -DLEVELS=%u -DPLANES=%u",
        glass->lattice.dimensions, glass->lattice.L, glass->share, glass->bits, glass->rounds,
        glass->levels, planes_of(glass, own->tiles * plan->local));
    return true;
}
