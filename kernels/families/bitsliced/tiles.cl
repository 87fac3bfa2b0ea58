/* The kernel `sweep` for `tiles: local`: a work-group fetches a tile, makes its passes, and writes
 * it back. A *box* is a tile with a halo on each axis that it does not span. LANES is 1. */

#define TILES_X (ROW_CELLS / TILE_CELLS)
#define TILES_Y (L / TILE_ROWS)
#define TILES_Z (SHEETS / TILE_SHEETS)
#define HALO_X (TILES_X > 1)
#define HALO_Y (TILES_Y > 1)
#define HALO_Z (TILES_Z > 1)
#define BOX_X (TILE_CELLS + 2 * HALO_X)
#define BOX_Y (TILE_ROWS + 2 * HALO_Y)
#define BOX_Z (TILE_SHEETS + 2 * HALO_Z)
#define BOX (BOX_X * BOX_Y * BOX_Z)
#define TILE (TILE_CELLS * TILE_ROWS * TILE_SHEETS)
#define WALKER_TILES (TILES_X * TILES_Y * TILES_Z)

INLINE place unravel(uint index, uint width, uint height)
{
    place found = {index % width, index / width % height, index / width / height};
    return found;
}

/* The number of this work-group's tile. Tiles 2n and 2n + 1 differ in tile colour. */
INLINE uint own_tile(uint tile_colour)
{
#if HITS == 1 || WALKER_TILES == 1
    return get_group_id(0);
#else
    uint even = 2 * get_group_id(0);
    place at = unravel(even % WALKER_TILES, TILES_X, TILES_Y);
    return even + (at.x + at.y + at.z + tile_colour) % 2;
#endif
}

/* Where a cell of the box lies in the lattice. */
INLINE place in_lattice(uint tile, place in_box)
{
    place corner = unravel(tile % WALKER_TILES, TILES_X, TILES_Y);
    place found = {(corner.x * TILE_CELLS + in_box.x + ROW_CELLS - HALO_X) % ROW_CELLS,
                   (corner.y * TILE_ROWS + in_box.y + L - HALO_Y) % L,
                   (corner.z * TILE_SHEETS + in_box.z + SHEETS - HALO_Z) % SHEETS};
    return found;
}

INLINE int lattice_index(uint tile, place at)
{
    return tile / WALKER_TILES * CELLS + (at.z * L + at.y) * ROW_CELLS + at.x;
}

INLINE place interior(uint index)
{
    place at = unravel(index, TILE_CELLS, TILE_ROWS);
    place found = {at.x + HALO_X, at.y + HALO_Y, at.z + HALO_Z};
    return found;
}

INLINE int box_index(place in_box)
{
    return (in_box.z * BOX_Y + in_box.y) * BOX_X + in_box.x;
}

INLINE cell box_load(local const uint *box, uint colour, int index)
{
    cell found;
    EACH_PLANE (p)
        found.plane[p] = box[(2 * p + colour) * BOX + index];
    return found;
}

INLINE void box_store(local uint *box, uint colour, int index, cell spins)
{
    EACH_PLANE (p)
        box[(2 * p + colour) * BOX + index] = spins.plane[p];
}

/* Only without a halo can a cell of the tile be at the box's edge. */
INLINE cell box_along(local const uint *box, uint colour, int index, int step, uint position,
                      int extent)
{
    uint edge = step > 0 ? extent - 1 : 0;
    return box_load(box, colour, index + step - (position == edge ? step * extent : 0));
}

INLINE neighbourhood box_around(local const uint *box, uint colour, place in_box, place at)
{
    const uint other = colour ^ 1;
    const int index = box_index(in_box);
    neighbourhood near;
    near.at[0] = box_load(box, other, index);
    cell beside = box_along(box, other, index, looks_ahead(at, colour) ? 1 : -1, in_box.x, BOX_X);
    near.at[1] = shifted(near.at[0], beside, at, colour);
    near.at[2] = box_along(box, other, index, BOX_X, in_box.y, BOX_Y);
    near.at[3] = box_along(box, other, index, -BOX_X, in_box.y, BOX_Y);
#if DIMENSIONS == 3
    near.at[4] = box_along(box, other, index, BOX_X * BOX_Y, in_box.z, BOX_Z);
    near.at[5] = box_along(box, other, index, -BOX_X * BOX_Y, in_box.z, BOX_Z);
#endif
    return near;
}

/* Other work-groups may be writing the halo's edges and corners and, in a launch of one pass, all
 * its cells of that colour. None of those is needed. */
INLINE void fetch_box(lattices all, local uint *box, uint tile, uint pass, uint end)
{
    EACH_ITEM (i, 2 * BOX) {
        const uint colour = i / BOX;
        const place in_box = unravel(i % BOX, BOX_X, BOX_Y);
        int outside = (in_box.x - HALO_X >= TILE_CELLS) + (in_box.y - HALO_Y >= TILE_ROWS) +
                      (in_box.z - HALO_Z >= TILE_SHEETS);
        if (outside <= (end - pass > 1 || colour != pass % 2))
            box_store(box, colour, i % BOX,
                      load(all, colour, lattice_index(tile, in_lattice(tile, in_box))));
    }
}

INLINE void return_tile(lattices all, local const uint *box, uint tile, uint pass, uint end)
{
    EACH_ITEM (i, min(end - pass, 2U) * TILE) {
        const uint colour = (pass + i / TILE) % 2;
        const place in_box = interior(i % TILE);
        store(all, colour, lattice_index(tile, in_lattice(tile, in_box)),
              box_load(box, colour, box_index(in_box)));
    }
}

GROUP_KERNEL sweep(global uint *words, int cells, uint stride, constant uint *threshold_bits,
                   global ulong *passes_done, uint first_key, uint4 counter, uint tile_colour,
                   uint first_pass, uint end)
{
    local uint box[2 * PLANES * BOX];
    const lattices all = {words, cells, stride};
    const uint tile = own_tile(tile_colour);
    fetch_box(all, box, tile, first_pass, end);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); /* others write back what was read here */
    uint pass = first_pass;
    ROLLED_FOR (; pass < end; pass++) {
        EACH_ITEM (i, TILE) {
            const uint colour = pass % 2;
            const place in_box = interior(i);
            const place at = in_lattice(tile, in_box);
            const neighbourhood near = box_around(box, colour, in_box, at);
            const random_source rng = random_source_of(
                counter, pass, first_key + lattice_index(tile, at), threshold_bits);
            const cell own = box_load(box, colour, box_index(in_box));
            box_store(box, colour, box_index(in_box), updated(own, &near, sites_of(at), &rng));
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return_tile(all, box, tile, first_pass, end);
    if (get_global_id(0) == 0 && tile_colour == 0)
        *passes_done += pass - first_pass;
}
