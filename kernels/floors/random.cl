/* Draws the walkers' random words and does nothing else with them. */

#include "kernels/common/philox.cl"
#include "kernels/common/stream.h"

/* Vectors stay in the generator's own wide form: gathering its words is not counted. */
#if LANES == 1
typedef uint checksum;

INLINE void fold(checksum *sum, uint4 counter, uintv walkers)
{
    random_block block = philox(counter, walkers, MB_STREAM_KEY);
    *sum ^= block.word[0] ^ block.word[1] ^ block.word[2] ^ block.word[3];
}

INLINE uintv value_of(checksum sum)
{
    return sum;
}
#else
typedef struct {
    widev even, odd;
} checksum;

INLINE void fold(checksum *sum, uint4 counter, uintv walkers)
{
    widev even[4], odd[4];
    philox_wide(counter, as_widev(walkers), MB_STREAM_KEY, even);
    philox_wide(counter, as_widev(walkers) >> 32, MB_STREAM_KEY, odd);
    sum->even ^= even[0] ^ even[1] ^ even[2] ^ even[3];
    sum->odd ^= odd[0] ^ odd[1] ^ odd[2] ^ odd[3];
}

INLINE uintv value_of(checksum sum)
{
    return interleave(sum.even, sum.odd);
}
#endif

kernel __attribute__((reqd_work_group_size(WORK_GROUP, 1, 1), vec_type_hint(uintv))) void
draw(global uintv *sums, global ulong *trips, uint first_walker, uint4 counter, uint steps)
{
    checksum sum[DEPTH] = {0};
    uintv walkers[DEPTH];
    EACH_VECTOR (v)
        walkers[v] = first_walker + vector_walkers(v);

    uint step = 0;
    for (; step < steps; step++)
        EACH_VECTOR (v)
            fold(&sum[v], (uint4)(counter.x + step, counter.yzw), walkers[v]);

    EACH_VECTOR (v)
        sums[vector_index(v)] ^= value_of(sum[v]);
    if (get_local_id(0) == 0)
        trips[get_group_id(0)] += step;
}
