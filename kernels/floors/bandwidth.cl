/* Streams a buffer that is larger than the caches. Each work-group reads one run of it in order. */

#include "kernels/common/vector.cl"
#include "kernels/floors/buffer.h"

INLINE size_t place(uint row, int v)
{
    return ((get_group_id(0) * MB_COLUMN_WORDS + row) * DEPTH + v) * WORK_GROUP + get_local_id(0);
}

kernel __attribute__((reqd_work_group_size(WORK_GROUP, 1, 1))) void fill(global uintv *buffer,
                                                                         uint first_walker)
{
    for (uint row = 0; row < MB_COLUMN_WORDS; row++)
        EACH_VECTOR (v)
            buffer[place(row, v)] = MB_COLUMN_WORD(first_walker + vector_walkers(v), row);
}

kernel __attribute__((reqd_work_group_size(WORK_GROUP, 1, 1), vec_type_hint(uintv))) void
stream(global uintv *sums, global ulong *loop_counts, const global uintv *restrict buffer,
       uint first_row, uint steps)
{
    uintv sum[DEPTH] = {0};
    uint step = 0;
    for (; step < steps; step++)
        EACH_VECTOR (v)
            sum[v] ^= buffer[place(first_row + step, v)];

    EACH_VECTOR (v)
        sums[vector_index(v)] ^= sum[v];
    if (get_local_id(0) == 0)
        loop_counts[get_group_id(0)] += step;
}
