/* Lattices in global memory, as cells of 32 sites. README.md has the geometry.
 *
 * A vector's lanes hold consecutive cells of one colour, whatever rows or walkers they are in. */

#include "kernels/common/group.cl"

#define PACKING_BITS 1
#define PACKING_BYTES 2
#define SUBLATTICES_SPLIT 1
#define SUBLATTICES_MIXED 2

#define NEIGHBOURS (2 * DIMENSIONS)
#define ROW_CELLS ((L + 63) / 64)
#define LAST_BIT ((L / 2 - 1) % 32) /* of a row's last cell */
#define SHEETS (DIMENSIONS == 3 ? L : 1)
#define CELLS (ROW_CELLS * L * SHEETS) /* per walker and colour */

#define EACH_PLANE(p) UNROLLED_FOR (int p = 0; p < PLANES; p++)
#define EACH_NEIGHBOUR(n) UNROLLED_FOR (int n = 0; n < NEIGHBOURS; n++)

/* Bit b of plane p is bit p of the cell's spin b. */
typedef struct {
    uintv plane[PLANES];
} cell;

typedef struct {
    cell at[NEIGHBOURS];
} neighbourhood;

typedef struct {
    uintv x, y, z; /* x counts cells */
} place;

/* A cell is stored as a word in each of several layers. A layer has `stride` words per colour,
 * which leaves MARGIN unused ones, and as many come before the first layer. */
typedef struct {
    global uint *words;
    int cells; /* of all walkers, per colour */
    uint stride;
} lattices;

INLINE global uint *address(lattices all, int layer, uint colour, int index)
{
#if SUBLATTICES == SUBLATTICES_SPLIT
    return all.words + MARGIN + (2 * layer + colour) * (size_t)all.stride + index;
#else
    return all.words + MARGIN + 2 * (layer * (size_t)all.stride + index) + colour;
#endif
}

#if LANES == 1
#  define read_words(from) (*(from))
#  define write_words(words, to) (*(to) = (words))
#else
#  define read_words(from) VECTOR(vload)(0, from)
#  define write_words(words, to) VECTOR(vstore)(words, 0, to)
#endif

/* The layers are the planes, or else byte j of layer k holds spin 8j + k. */
#define BYTE_ONES 0x01010101U

INLINE cell load(lattices all, uint colour, int index)
{
    cell found = {0};
#if PACKING == PACKING_BITS
    EACH_PLANE (p)
        found.plane[p] = read_words(address(all, p, colour, index));
#else
    UNROLLED_FOR (int k = 0; k < 8; k++) {
        uintv bytes = read_words(address(all, k, colour, index));
        EACH_PLANE (p)
            found.plane[p] |= (bytes >> p & BYTE_ONES) << k;
    }
#endif
    return found;
}

INLINE void store(lattices all, uint colour, int index, cell spins)
{
#if PACKING == PACKING_BITS
    EACH_PLANE (p)
        write_words(spins.plane[p], address(all, p, colour, index));
#else
    UNROLLED_FOR (int k = 0; k < 8; k++) {
        uintv bytes = 0;
        EACH_PLANE (p)
            bytes |= (spins.plane[p] >> k & BYTE_ONES) << p;
        write_words(bytes, address(all, k, colour, index));
    }
#endif
}

INLINE place place_of(uintv index)
{
    uintv row = index / ROW_CELLS;
    place found = {index % ROW_CELLS, row % L, row / L % SHEETS};
    return found;
}

INLINE uintv mask_of(intv condition)
{
    return condition ? (uintv)~0U : (uintv)0;
}

/* The bits that stand for sites. The others are always 0. */
INLINE uintv sites_of(place at)
{
    return at.x == ROW_CELLS - 1 ? (uintv)(~0U >> (31 - LAST_BIT)) : (uintv)~0U;
}

INLINE cell choose(uintv mask, cell chosen, cell other)
{
    EACH_PLANE (p)
        other.plane[p] = (chosen.plane[p] & mask) | (other.plane[p] & ~mask);
    return other;
}

INLINE uintv unlike(cell a, cell b)
{
    uintv differ = 0;
    EACH_PLANE (p)
        differ |= a.plane[p] ^ b.plane[p];
    return differ;
}

/* A site's neighbours along x have its own number in the row, and the next or the one before. */
INLINE intv looks_ahead(place at, uint colour)
{
    return (at.y + at.z + colour) % 2 != 0;
}

/* The latter, from the cell `facing` it and the one `beside` that. Each is shifted both ways, once
 * by nothing: a choice between two ways compiles to funnel shifts, which Oclgrind cannot run. */
INLINE cell shifted(cell facing, cell beside, place at, uint colour)
{
    const uintv ahead = (at.y + at.z + colour) % 2;
    const uintv up = (at.x == ROW_CELLS - 1 ? (uintv)LAST_BIT : (uintv)31) & -ahead;
    const uintv down = (at.x == 0 ? (uintv)LAST_BIT : (uintv)31) & (ahead - 1);
    EACH_PLANE (p)
        facing.plane[p] = facing.plane[p] >> ahead << (1 - ahead) | beside.plane[p] << up >> down;
    return facing;
}

/* The cells one step up or down an axis, on which they are at `position` of `extent`. */
INLINE cell along(lattices all, uint colour, int index, int step, uintv position, int extent)
{
    uint edge = step > 0 ? extent - 1 : 0;
    int inside = index + step;
    int wrapped = inside - step * extent;
#if LANES == 1
    return load(all, colour, position == edge ? wrapped : inside);
#else
    /* A load that is moved into the margins is one that no lane takes. */
    return choose(mask_of(position == edge), load(all, colour, clamp(wrapped, -LANES, all.cells)),
                  load(all, colour, clamp(inside, -LANES, all.cells)));
#endif
}

INLINE neighbourhood around(lattices all, uint colour, int index, place at)
{
    const uint other = colour ^ 1;
    neighbourhood near;
    near.at[0] = load(all, other, index);
#if LANES == 1
    cell beside = along(all, other, index, looks_ahead(at, colour) ? 1 : -1, at.x, ROW_CELLS);
#else
    cell beside =
        choose(mask_of(looks_ahead(at, colour)), along(all, other, index, 1, at.x, ROW_CELLS),
               along(all, other, index, -1, at.x, ROW_CELLS));
#endif
    near.at[1] = shifted(near.at[0], beside, at, colour);
    near.at[2] = along(all, other, index, ROW_CELLS, at.y, L);
    near.at[3] = along(all, other, index, -ROW_CELLS, at.y, L);
#if DIMENSIONS == 3
    near.at[4] = along(all, other, index, ROW_CELLS * L, at.z, L);
    near.at[5] = along(all, other, index, -ROW_CELLS * L, at.z, L);
#endif
    return near;
}
