/* The parts from which a model builds its update rule: counts and comparisons, for 32 sites at
 * once. */

#include "kernels/families/bitsliced/lattice.cl"

#define DRAWS_NEEDED 1
#define DRAWS_ALL 2

/* Where a cell's random numbers come from, and what they are compared with. */
typedef struct {
    random_stream stream;
    uint4 counter;
    constant uint *threshold_bits; /* by level, then from the top bit down: 0 or all ones */
} random_source;

/* The model's rule: a cell after its `active` sites have been updated. */
INLINE cell updated(cell own, const neighbourhood *near, uintv active, const random_source *rng);

/* at_least[k] marks the sites that have k or more. */
typedef struct {
    uintv at_least[NEIGHBOURS + 2];
} count;

INLINE count count_unlike(cell own, const neighbourhood *near)
{
    count found = {{~0U}};
    EACH_NEIGHBOUR (n) {
        uintv differ = unlike(own, near->at[n]);
        UNROLLED_FOR (int k = NEIGHBOURS; k > 0; k--)
            found.at_least[k] |= found.at_least[k - 1] & differ;
    }
    return found;
}

INLINE uintv exactly(const count *counted, int k)
{
    return counted->at_least[k] & ~counted->at_least[k + 1];
}

INLINE random_block draw(const random_source *rng, uint block)
{
    random_block drawn;
    uint4 counter = (uint4)(rng->counter.x + block, rng->counter.yzw);
    philox(counter, &rng->stream, MB_STREAM_KEY, 1, &drawn);
    return drawn;
}

/* Before this many blocks, some of a vector's sites are nearly always undecided. */
#define SURE_BLOCKS (DRAWS == DRAWS_ALL ? NUMBER_BLOCKS : LANES >= 8 ? 3 : 2)

/* The sites whose number is below their level's threshold. `level` has a mask for each level from
 * `lowest` to `highest`; a site is in one at most. Each word gives every site one bit, the top one
 * first, and the first bit that differs from the threshold's decides. */
INLINE uintv below(const random_source *rng, const uintv *level, int lowest, int highest)
{
    uintv undecided = 0;
    UNROLLED_FOR (int k = 0; k < LEVELS; k++)
        if (k >= lowest && k <= highest)
            undecided |= level[k];
    uintv found = 0;
    ROLLED_FOR (uint block = 0; block < NUMBER_BLOCKS; block++) {
        random_block drawn = draw(rng, PROPOSAL_BLOCKS + block);
        constant uint *bits = rng->threshold_bits + 4 * block;
        UNROLLED_FOR (int i = 0; i < 4; i++) {
            uintv threshold = 0;
            UNROLLED_FOR (int k = 0; k < LEVELS; k++)
                if (k >= lowest && k <= highest)
                    threshold |= level[k] & bits[32 * k + i];
            found |= undecided & threshold & ~drawn.word[i];
            undecided &= ~(threshold ^ drawn.word[i]);
        }
        if (block + 1 >= SURE_BLOCKS && !any_bit(undecided))
            break;
    }
    return found;
}
