/* The kernel `sweep`, which updates the spins. A *pass* updates one colour; pass p of a launch has
 * the colour p mod 2. With several hits, a launch visits only the tiles of one tile colour. */

#include "kernels/families/bitsliced/rule.cl"

#define TILES_GLOBAL 1
#define TILES_LOCAL 2

#define TILE_SHEETS (DIMENSIONS == 3 ? TILE_ROWS : 1)

/* `counter` is that of the launch's first step, and `key` the cell's number in all walkers. */
INLINE random_source random_source_of(uint4 counter, uint pass, uintv key,
                                      constant uint *threshold_bits)
{
    counter.x = MB_SWEEP_BLOCK(0, pass % 2, pass / 2 % HITS);
    counter.z += pass / 2 / HITS;
    random_source made = {open_stream(counter, key), counter, threshold_bits};
    return made;
}

#if TILES == TILES_LOCAL
#  include "kernels/families/bitsliced/tiles.cl"
#else

INLINE uintv has_tile_colour(place at, uint tile_colour)
{
    uintv sum = at.x / TILE_CELLS + at.y / TILE_ROWS + at.z / TILE_SHEETS;
    return mask_of((sum & 1) == tile_colour);
}

/* One pass: no work-group waits for another within a launch. */
GROUP_KERNEL sweep(global uint *words, int cells, uint stride, constant uint *threshold_bits,
                   global ulong *passes_done, uint first_key, uint4 counter, uint tile_colour,
                   uint pass, uint end)
{
    const lattices all = {words, cells, stride};
    const uint colour = pass % 2;
    const int start = (get_group_id(0) * DEPTH * WORK_GROUP + get_local_id(0)) * LANES;
    ROLLED_FOR (int d = 0; d < DEPTH && start + d * WORK_GROUP * LANES < cells; d++) {
        const int index = start + d * WORK_GROUP * LANES;
        const uintv numbers = index + lane_numbers();
        const place at = place_of(numbers);
        uintv active = sites_of(at) & mask_of(numbers < (uint)cells);
        if (HITS > 1) {
            active &= has_tile_colour(at, tile_colour);
            if (!any_bit(active))
                continue;
        }
        const neighbourhood near = around(all, colour, index, at);
        const random_source rng =
            random_source_of(counter, pass, first_key + numbers, threshold_bits);
        store(all, colour, index, updated(load(all, colour, index), &near, active, &rng));
    }
    if (get_global_id(0) == 0 && tile_colour == 0)
        *passes_done += end - pass;
}

#endif
