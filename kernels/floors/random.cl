/* Draws the walkers' random words and does nothing else with them. */

#include "kernels/common/philox.cl"
#include "physics/random/stream.h"

/* Vectors stay in the generator's own wide form: gathering its words is not counted. */
#if LANES == 1
typedef uint checksum;

INLINE void fold(checksum *sums, uint4 counter, const random_stream *streams)
{
    random_block blocks[TOGETHER];
    philox(counter, streams, MB_STREAM_KEY, TOGETHER, blocks);
    UNROLLED_FOR (int i = 0; i < 4 * TOGETHER; i++)
        sums[i / 4] ^= blocks[i / 4].word[i % 4];
}

INLINE uintv value_of(checksum sum)
{
    return sum;
}
#else
typedef struct {
    widev halves[2];
} checksum;

INLINE void fold(checksum *sums, uint4 counter, const random_stream *streams)
{
    half_block halves[2 * TOGETHER];
    philox_halves(counter, streams, MB_STREAM_KEY, TOGETHER, halves);
    UNROLLED_FOR (int i = 0; i < 8 * TOGETHER; i++)
        sums[i / 8].halves[i / 4 % 2] ^= halves[i / 4].word[i % 4];
}

INLINE uintv value_of(checksum sum)
{
    return interleave(sum.halves[0], sum.halves[1]);
}
#endif

kernel __attribute__((reqd_work_group_size(WORK_GROUP, 1, 1), vec_type_hint(uintv))) void
draw(global uintv *sums, global ulong *loop_counts, uint first_walker, uint4 counter, uint steps)
{
    checksum sum[DEPTH] = {0};
    random_stream streams[DEPTH];
    EACH_VECTOR (v)
        streams[v] = open_stream(counter, first_walker + vector_walkers(v));

    uint step = 0;
    ROLLED_FOR (; step < steps; step++)
        EACH_DRAW (v)
            fold(sum + v, (uint4)(counter.x + step, counter.yzw), streams + v);

    EACH_VECTOR (v)
        sums[vector_index(v)] ^= value_of(sum[v]);
    if (get_local_id(0) == 0)
        loop_counts[get_group_id(0)] += step;
}
