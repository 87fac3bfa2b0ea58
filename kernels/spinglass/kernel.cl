/* Checkerboard sweeps of the ±J spin glass. A work-group takes one tile of both replicas of one
 * pack of samples at one temperature. */

#include "kernels/spinglass/accept.cl"
#include "kernels/spinglass/count.cl"
#include "kernels/spinglass/temper.cl"

#if HOME == HOME_LOCAL
#  define HOME_SPACE local
#  define HOME_FENCE CLK_LOCAL_MEM_FENCE
#else
#  define HOME_SPACE global
#  define HOME_FENCE CLK_GLOBAL_MEM_FENCE
#endif

#define RUN \
  (ROW % BLOCK_SITES ? 1 : BLOCK_SITES) /* sites of a block that are sure to share a row */

INLINE void update_block(HOME_SPACE wordv *pair, global const wordv *bonds, uint colour, uint block,
                         const verdicts *found)
{
    UNROLLED_FOR (int i = 0; i < BLOCK_SITES; i++) {
        const uint first = block * BLOCK_SITES + i - i % RUN;
        if (LAYER > HALF && first >= HALF)
            continue;
        surroundings around = surroundings_of(first, i % RUN, RUN, colour, bonds);
        EACH_REPLICA (r) {
            HOME_SPACE wordv *replica = pair + r * REPLICA_WORDS;
            wordv broken[2 * DIMENSIONS];
            FIND_BROKEN(broken, replica, around);
            replica[around.own] ^= flips(count_broken(broken), found->stay[r][i], block % BATCH);
        }
    }
}

/* Makes `count` half-sweeps, one colour each, from number `first` on. Tiles cannot wait for each
 * other, so with several the count must be 1. */
GROUP_KERNEL sweep(global wordv *spins, global const wordv *bonds, global const uint *table,
                   global ulong *loop_counts, uint temperatures, uint first_sample, uint seed,
                   ulong first, uint count)
{
    const assignment mine = assigned(temperatures);
    spins += mine.pair * PAIR_WORDS;
    bonds += (size_t)mine.pack * BOND_WORDS;
    uint limits[LEVELS];
    UNROLLED_FOR (int level = 0; level < LEVELS; level++)
        limits[level] = table[mine.temperature * MB_GLASS_TABLE + MB_GLASS_FLIP + level];

#if HOME == HOME_LOCAL
    local wordv pair[PAIR_WORDS];
    EACH_ITEM (i, PAIR_WORDS)
        pair[i] = spins[i];
    barrier(HOME_FENCE);
#else
    global wordv *pair = spins;
#endif

    uint done = 0;
    for (; done < count; done++) {
        const ulong step = (first + done) / 2;
        const uint colour = (first + done) % 2;
        EACH_IN_TILE (batch, mine.tile, (BLOCKS + BATCH - 1) / BATCH) {
            const uint block = batch * BATCH;
            uint4 counter = counter_of(MB_SWEEP_TAG, seed, step,
                                       MB_GLASS_BLOCK(mine.temperature, 2 * block + colour));
            verdicts found;
            compare_with_limits(counter, first_sample + mine.pack * PACK, limits, &found);
            ROLLED_FOR (uint i = 0; i < BATCH && block + i < BLOCKS; i++)
                update_block(pair, bonds, colour, block + i, &found);
        }
        barrier(HOME_FENCE);
    }

#if HOME == HOME_LOCAL
    EACH_ITEM (i, PAIR_WORDS)
        spins[i] = pair[i];
#endif
    if (get_local_id(0) == 0)
        loop_counts[get_group_id(0)] += done;
}
