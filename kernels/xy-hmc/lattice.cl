/* How the XY model's angles lie in memory. A *pack* is a periodic grid of L × ROWS *cells*, each a
 * vector of words. Its lanes are either LANES walkers, or as many bands of one walker's rows.
 * Either way a site's neighbours are in the neighbouring cells, and only between the last and the
 * first row of bands do they change lanes. */

#include "kernels/xy-hmc/maths.cl"

#define PACKING_SITES 0
#define PACKING_REPLICAS 1
#define STORAGE_BUFFER 0
#define STORAGE_IMAGE 1
#define FUSION_SEPARATE 0
#define FUSION_FUSED 1
#define FUSION_RESIDENT 2

#define BANDS (PACKING == PACKING_SITES ? LANES : 1)
#define ROWS (L / BANDS)
#define CELLS (L * ROWS)

/* PARTS work-groups share a pack. */
INLINE uint own_pack(void)
{
    return (uint)get_group_id(0) / PARTS;
}

INLINE uintv own_walkers(uint first, uint pack)
{
    return BANDS > 1 ? (uintv)(first + pack) : first + pack * LANES + lane_numbers();
}

/* They share out `count` things, each group a run of them. */
#define SHARE(count) (((count) + PARTS - 1) / PARTS)
#define SHARE_START(count) ((uint)get_group_id(0) % PARTS * SHARE(count))
#define SHARE_END(count) min((uint)(count), (uint)(SHARE_START(count) + SHARE(count)))
#define EACH_SHARED(i, count) \
  ROLLED_FOR (uint i = SHARE_START(count) + get_local_id(0); i < SHARE_END(count); i += WORK_GROUP)

/* A cell's place in a buffer of all packs. */
INLINE size_t stored(uint cell)
{
    return (size_t)own_pack() * CELLS + cell;
}

/* ANGLES, NEW_ANGLES and MOMENTA are the types of what a trajectory works on. */
#if FUSION == FUSION_RESIDENT
#  define ANGLES local const wordv *
#  define NEW_ANGLES local wordv *
#  define MOMENTA local wordv *
#  define working(cell) (cell)
#else
#  define MOMENTA global wordv *
#  define working stored
#  if STORAGE == STORAGE_IMAGE
#    define ANGLES read_only image2d_t
#    define NEW_ANGLES write_only image2d_t
#    define UNSHARED
#  else
#    define ANGLES global const wordv *
#    define NEW_ANGLES global wordv *
#    define UNSHARED restrict /* for kernels only: Oclgrind fails on an inlined function's */
#  endif
#endif

#if STORAGE == STORAGE_IMAGE

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

/* An image holds PACKS_ACROSS packs side by side. */
INLINE int2 texel(uint x, uint y)
{
    return (int2)(own_pack() % PACKS_ACROSS * L + x, own_pack() / PACKS_ACROSS * ROWS + y);
}

#  define read_angle(angles, x, y) read_imageui(angles, nearest, texel(x, y))
#  define write_angle(angles, x, y, value) write_imageui(angles, texel(x, y), value)

#else

#  define read_angle(angles, x, y) angles[working((x) + L * (y))]
#  define write_angle(angles, x, y, value) (angles[working((x) + L * (y))] = (value))

#endif

/* Each lane takes the word of the lane `ahead` of it. */
INLINE wordv from_band(wordv words, int ahead)
{
    union {
        wordv all;
        BITS lane[LANES];
    } old = {words}, made;
    EACH_LANE (l)
        made.lane[l] = old.lane[BANDS > 1 ? (l + ahead) % LANES : l];
    return made.all;
}

INLINE wordv left_of(ANGLES angles, uint x, uint y)
{
    return read_angle(angles, (x > 0 ? x : L) - 1, y);
}

INLINE wordv right_of(ANGLES angles, uint x, uint y)
{
    return read_angle(angles, x + 1 < L ? x + 1 : 0, y);
}

INLINE wordv above(ANGLES angles, uint x, uint y)
{
    const wordv found = read_angle(angles, x, (y > 0 ? y : ROWS) - 1);
    return y > 0 ? found : from_band(found, LANES - 1);
}

INLINE wordv below(ANGLES angles, uint x, uint y)
{
    const wordv found = read_angle(angles, x, y + 1 < ROWS ? y + 1 : 0);
    return y + 1 < ROWS ? found : from_band(found, 1);
}
