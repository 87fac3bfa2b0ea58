/* How the spin glass's spins and bonds lie in memory.
 *
 * A word holds one site of WORD samples, a bit each, and a vector of LANES words holds it for a
 * *pack* of samples: sample s of the pack is bit s mod WORD of lane s / WORD. A set bit is a spin
 * or a bond of −1. A *layer* has a vector for each site of one colour. */

#define DEPTH 2 /* the replicas, whose random numbers are drawn side by side */
#include "kernels/common/group.cl"
#include "kernels/spinglass/format.h"

#if WORD == 64
#  define WORD_TYPE ulong
#  define SIGNED_TYPE long
#elif WORD == 32
#  define WORD_TYPE uint
#  define SIGNED_TYPE int
#else
#  define WORD_TYPE uchar
#  define SIGNED_TYPE char
#endif

typedef WORD_TYPE word;
typedef VECTOR(WORD_TYPE) wordv;

#define LOW_BITS(count) ((word)(~0UL >> (64 - (count))))
#define PACK (WORD * LANES)
#define EACH_REPLICA(r) EACH_VECTOR (r)

#define ROW (SIDE / 2)
#define HALF (ROW * SIDE * (DIMENSIONS == 3 ? SIDE : 1))
#define BLOCK_SITES (128 / BITS) /* the sites that one block of random numbers serves */
#define BLOCKS ((HALF + BLOCK_SITES - 1) / BLOCK_SITES)
#define LAYER (BLOCKS * BLOCK_SITES)

/* A pack has spins[temperature][replica][colour][LAYER] and bonds[axis][colour][LAYER]. A site's
 * bonds lead to the next site along each axis. */
#define REPLICA_WORDS (2 * LAYER)
#define PAIR_WORDS (2 * REPLICA_WORDS)
#define BOND_WORDS (DIMENSIONS * 2 * LAYER)

#define HOME_GLOBAL 0
#define HOME_LOCAL 1
#define ORDER_ROWS 0
#define ORDER_DEALT 1

INLINE uint4 counter_of(uint tag, uint seed, ulong step, uint block)
{
    return (uint4)(block, seed, (uint)step, tag + (uint)(step >> 32));
}

/* The place in a layer of the colour's site number `site`. With `order: dealt` the sites of the
 * blocks are interleaved, so that neighbouring work-items, which take a block each, read
 * neighbouring words. */
INLINE int place(int site)
{
    return ORDER == ORDER_DEALT ? (uint)site % BLOCK_SITES * BLOCKS + (uint)site / BLOCK_SITES
                                : site;
}

/* A site's neighbours within a replica, and the bonds to them. */
typedef struct {
    int own, neighbour[2 * DIMENSIONS];
    wordv bond[2 * DIMENSIONS];
} surroundings;

/* Of site `first` + i of a colour. The `run` sites from `first` lie in one row, so they share the
 * work of finding it, and only the outer two can be at its ends. */
INLINE surroundings surroundings_of(uint first, int i, int run, int colour,
                                    global const wordv *bonds)
{
    const int x = first % ROW, y = first / ROW % SIDE, z = first / (ROW * SIDE);
    const int odd = (y + z + colour) & 1; /* the run starts at 2x + odd in its row */
    const int ahead[3] = {i == run - 1 && x + i + odd == ROW ? 1 - ROW : odd,
                          y == SIDE - 1 ? (1 - SIDE) * ROW : ROW,
                          z == SIDE - 1 ? (1 - SIDE) * ROW * SIDE : ROW * SIDE};
    const int behind[3] = {i == 0 && x + odd == 0 ? ROW - 1 : odd - 1,
                           y == 0 ? (SIDE - 1) * ROW : -ROW,
                           z == 0 ? (SIDE - 1) * ROW * SIDE : -ROW * SIDE};
    surroundings around;
    around.own = colour * LAYER + place((int)first + i);
    UNROLLED_FOR (int axis = 0; axis < DIMENSIONS; axis++) {
        around.neighbour[2 * axis] = (1 - colour) * LAYER + place((int)first + ahead[axis] + i);
        around.neighbour[2 * axis + 1] =
            (1 - colour) * LAYER + place((int)first + behind[axis] + i);
        around.bond[2 * axis] = bonds[axis * 2 * LAYER + around.own];
        around.bond[2 * axis + 1] = bonds[axis * 2 * LAYER + around.neighbour[2 * axis + 1]];
    }
    return around;
}

/* A number below 8 for each sample, a binary digit to a vector. */
typedef struct {
    wordv digit[3];
} digits;

INLINE wordv choose(wordv condition, wordv set, wordv clear)
{
    return (condition & set) | (~condition & clear);
}

INLINE wordv majority(wordv a, wordv b, wordv c)
{
    return choose(a ^ b, c, a);
}

/* How many of a site's bonds are broken. */
INLINE digits count_broken(const wordv broken[2 * DIMENSIONS])
{
    wordv ones = broken[0] ^ broken[1] ^ broken[2];
    wordv twos = majority(broken[0], broken[1], broken[2]);
#if DIMENSIONS == 3
    wordv more_ones = broken[3] ^ broken[4] ^ broken[5];
    wordv more_twos = majority(broken[3], broken[4], broken[5]);
#else
    wordv more_ones = broken[3], more_twos = 0;
#endif
    wordv carry = ones & more_ones;
    digits count = {{ones ^ more_ones, twos ^ more_twos ^ carry, majority(twos, more_twos, carry)}};
    return count;
}

/* A macro, because the replica may lie in either address space. */
#define FIND_BROKEN(broken, replica, around)        \
  UNROLLED_FOR (int n = 0; n < 2 * DIMENSIONS; n++) \
  (broken)[n] = (replica)[(around).own] ^ (replica)[(around).neighbour[n]] ^ (around).bond[n]

/* This work-group's tile of a pair of replicas. */
typedef struct {
    uint tile, temperature, pack;
    size_t pair; /* counted over all packs */
} assignment;

INLINE assignment assigned(uint temperatures)
{
    uint pair = get_group_id(0) / TILES;
    assignment mine = {get_group_id(0) % TILES, pair % temperatures, pair / temperatures, pair};
    return mine;
}

/* With a constant here, `place` compiles to sums of 2-bit integers, which Oclgrind does not wrap.
 */
#define ITEM_STRIDE (WORK_GROUP == 1 ? 1 : (uint)get_local_size(0))

/* This work-item's share of the tile's share of `count` things. */
#define TILE_SIZE(count) (((count) + TILES - 1) / TILES)
#define EACH_IN_TILE(i, tile, count)                       \
  for (uint i = (tile)*TILE_SIZE(count) + get_local_id(0); \
       i < min(((tile) + 1) * TILE_SIZE(count), (uint)(count)); i += ITEM_STRIDE)
