#include "physics/lattice/checkerboard.h"

#include <inttypes.h>

enum { MAX_CELLS = 1 << 30 }; /* kernels index them with signed integers, and look a little past */

mb_lattice mb_lattice_of(unsigned dimensions, size_t L)
{
    return (mb_lattice){dimensions, L, dimensions == 2 ? L * L : L * L * L};
}

unsigned mb_site_colour(const mb_lattice *lattice, size_t site)
{
    size_t row = site / lattice->L;
    return (unsigned)((site + row + row / lattice->L) % 2);
}

size_t mb_colour_site(const mb_lattice *lattice, unsigned colour, size_t index)
{
    return 2 * index + (mb_site_colour(lattice, 2 * index) ^ colour);
}

size_t mb_site_neighbour(const mb_lattice *lattice, size_t site, unsigned direction)
{
    size_t L = lattice->L;
    size_t stride = direction < 2 ? 1 : direction < 4 ? L : L * L;
    size_t position = site / stride % L;
    if (direction % 2 == 0)
        return position == L - 1 ? site - position * stride : site + stride;
    return position == 0 ? site + (L - 1) * stride : site - stride;
}

mb_block mb_sweep_counter(uint32_t tag, uint32_t seed, uint64_t step, uint32_t block)
{
    return (mb_block){{block, seed, (uint32_t)step, tag + (uint32_t)(step >> 32)}};
}

static bool tiles_axis(size_t L, size_t extent, size_t multiple)
{
    return extent % multiple == 0 && L % (2 * extent) == 0;
}

size_t mb_longest_tile(size_t L, size_t most, size_t multiple)
{
    size_t extent = MIN(most, L / 2);
    while (extent > 0 && !tiles_axis(L, extent, multiple))
        extent--;
    return extent;
}

bool mb_tile_check(size_t L, const char *key, size_t extent, size_t multiple, bool may_span,
                   mb_error *error)
{
    if (extent == 0 || (may_span && extent == L) || tiles_axis(L, extent, multiple))
        return true;
    char rule[64] = "";
    if (multiple > 1)
        g_snprintf(rule, sizeof rule, "be a multiple of %zu and ", multiple);
    size_t nearest = may_span && extent > L ? L : mb_longest_tile(L, extent, multiple);
    char remedy[64];
    if (nearest || may_span)
        g_snprintf(remedy, sizeof remedy, "Use %zu", nearest ? nearest : L);
    else
        g_snprintf(remedy, sizeof remedy, "Make L a multiple of %zu", 2 * multiple);
    return mb_refuse(error,
                     "%s" MB_CAUSE "%zu does not tile L = %zu. It must %s%sfit into L an even "
                     "number of times" MB_REMEDY "%s",
                     key, extent, L, may_span ? "be L, or " : "", rule, remedy);
}

bool mb_checkerboard_check(size_t L, mb_error *error)
{
    return L % 2 == 0 ||
           mb_refuse(error,
                     "L" MB_CAUSE "a checkerboard needs an even side" MB_REMEDY "Use %zu or %zu",
                     L - 1, L + 1);
}

bool mb_lattices_fit(uint64_t walkers, uint64_t cells, uint64_t bytes, const mb_device *device,
                     mb_error *error)
{
    uint64_t room = MAX_CELLS / cells;
    if (device)
        room = MIN(room, device->max_alloc_bytes / bytes);
    if (room == 0)
        return mb_refuse(error,
                         "L" MB_CAUSE "one lattice takes %.0f MiB, which is too much for one "
                         "buffer" MB_REMEDY "Use a smaller L or another device",
                         (double)bytes / (1 << 20));
    if (walkers > room)
        return mb_refuse(error,
                         "walkers" MB_CAUSE "there is room for %" PRIu64 " lattices of this "
                         "size" MB_REMEDY "Use no more",
                         room);
    return true;
}
