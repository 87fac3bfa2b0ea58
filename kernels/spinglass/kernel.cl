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

INLINE void update_block(HOME_SPACE wordv *pair, global const wordv *bonds, uint colour, uint block,
                         const verdicts *found)
{
    UNROLLED for (int i = 0; i < BLOCK_SITES; i++)
    {
        uint site = block * BLOCK_SITES + i;
        if (LAYER > HALF && site >= HALF)
            continue;
        surroundings around = surroundings_of(site, colour, bonds);
        EACH_REPLICA (r) {
            HOME_SPACE wordv *replica = pair + r * REPLICA_WORDS;
            wordv broken[2 * DIMENSIONS];
            FIND_BROKEN(broken, replica, around);
            replica[around.own] ^= flips(count_broken(broken), found->stay[r][i]);
        }
    }
}

/* Makes `count` half-sweeps, one colour each, from number `first` on. Tiles cannot wait for each
 * other, so with several the count must be 1. */
GROUP_KERNEL sweep(global wordv *spins, global const wordv *bonds, global const uint *table,
                   global ulong *made, uint temperatures, uint first_sample, uint seed, ulong first,
                   uint count)
{
    const assignment mine = assigned(temperatures);
    spins += mine.pair * PAIR_WORDS;
    bonds += (size_t)mine.pack * BOND_WORDS;
    uint limits[LEVELS];
    UNROLLED for (int level = 0; level < LEVELS; level++) limits[level] =
        table[mine.temperature * MB_GLASS_TABLE + MB_GLASS_FLIP + level];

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
        EACH_IN_TILE (block, mine.tile, BLOCKS) {
            uint4 counter = counter_of(MB_SWEEP_TAG, seed, step,
                                       MB_GLASS_BLOCK(mine.temperature, 2 * block + colour));
            verdicts found;
            judge(counter, first_sample + mine.pack * PACK, limits, &found);
            update_block(pair, bonds, colour, block, &found);
        }
        barrier(HOME_FENCE);
    }

#if HOME == HOME_LOCAL
    EACH_ITEM (i, PAIR_WORDS)
        spins[i] = pair[i];
#endif
    if (get_local_id(0) == 0)
        made[get_group_id(0)] += done;
}
