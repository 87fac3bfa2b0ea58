/* The kernel `count`, which counts, for each sample, the broken bonds of both replicas and the
 * sites where they differ. */

#include "kernels/spinglass/lattice.cl"

#define COUNTS MB_GLASS_COUNTS
#define DIFFERENT 2 /* the count that follows the replicas' */
#define EACH_COUNT(k) UNROLLED_FOR (int k = 0; k < COUNTS; k++)

/* A count for each sample, a binary digit to a vector. PLANES digits hold a work-item's share. */
typedef struct {
    wordv digit[PLANES];
} tally;

INLINE void add_digits(tally *sum, digits term)
{
    wordv carry = 0;
    UNROLLED_FOR (int d = 0; d < PLANES; d++) {
        wordv added = d < 3 ? term.digit[d % 3] : (wordv)0;
        wordv next = majority(sum->digit[d], added, carry);
        sum->digit[d] ^= added ^ carry;
        carry = next;
    }
}

/* Every bond has one end of colour 0, so that colour's sites count them all. */
INLINE void count_site(tally sums[COUNTS], global const wordv *pair, global const wordv *bonds,
                       uint site)
{
    surroundings around = surroundings_of(site, 0, 1, 0, bonds);
    EACH_REPLICA (r) {
        wordv broken[2 * DIMENSIONS];
        FIND_BROKEN(broken, pair + r * REPLICA_WORDS, around);
        add_digits(&sums[r], count_broken(broken));
    }
    wordv even = pair[around.own] ^ pair[REPLICA_WORDS + around.own];
    wordv odd = pair[LAYER + around.own] ^ pair[REPLICA_WORDS + LAYER + around.own];
    digits different = {{even ^ odd, even & odd, (wordv)0}};
    add_digits(&sums[DIFFERENT], different);
}

/* Adds the counts of each lane's sample `bit`. */
INLINE void add_to_totals(local lanes *totals, const tally *sum, uint bit)
{
    lanes counts = {0};
    UNROLLED_FOR (int d = 0; d < PLANES; d++)
        counts.all |= (convert_intv(sum->digit[d] >> (word)bit) & 1) << d;
#if WORK_GROUP == 1
    totals->all += counts.all;
#else
    EACH_LANE (l)
        atomic_add(&totals->lane[l], counts.lane[l]);
#endif
}

/* Fills counts[pack][temperature][tile][COUNTS][PACK]. */
GROUP_KERNEL count(global const wordv *spins, global const wordv *bonds, global uint *counts,
                   uint temperatures)
{
    local lanes totals[COUNTS * WORD];
    EACH_ITEM (i, COUNTS * WORD)
        totals[i].all = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const assignment mine = assigned(temperatures);
    tally sums[COUNTS] = {0};
    EACH_IN_TILE (site, mine.tile, HALF)
        count_site(sums, spins + mine.pair * PAIR_WORDS, bonds + (size_t)mine.pack * BOND_WORDS,
                   site);
    ROLLED_FOR (uint i = 0; i < WORD; i++) {
        uint bit = (i + get_local_id(0)) % WORD; /* neighbours add to different totals */
        EACH_COUNT (k)
            add_to_totals(&totals[k * WORD + bit], &sums[k], bit);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    counts += get_group_id(0) * COUNTS * PACK;
    EACH_ITEM (sample, PACK)
        EACH_COUNT (k)
            counts[k * PACK + sample] = totals[k * WORD + sample % WORD].lane[sample / WORD];
}

INLINE uint sum_of_tiles(global const uint *counts, size_t pair, int k, uint sample)
{
    uint sum = 0;
    for (uint tile = 0; tile < TILES; tile++)
        sum += counts[((pair * TILES + tile) * COUNTS + k) * PACK + sample];
    return sum;
}
