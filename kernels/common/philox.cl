/* Philox4x32 with ROUNDS rounds, for a vector of keys that share one counter. */

#define R123_STATIC_INLINE static inline
#include <Random123/philox.h>

#include "kernels/common/vector.cl"

typedef struct {
    uintv word[4];
} random_block;

INLINE uint4 philox_scalar(uint4 counter, uint key0, uint key1)
{
    philox4x32_ctr_t in = {{counter.x, counter.y, counter.z, counter.w}};
    philox4x32_key_t key = {{key0, key1}};
    philox4x32_ctr_t out = philox4x32_R(ROUNDS, in, key);
    return (uint4)(out.v[0], out.v[1], out.v[2], out.v[3]);
}

#if LANES == 1

INLINE random_block philox(uint4 counter, uintv key0, uint key1)
{
    uint4 out = philox_scalar(counter, key0, key1);
    random_block block = {{out.x, out.y, out.z, out.w}};
    return block;
}

#else

/* Words sit in the low halves of 64-bit lanes, where one widening multiply gives both halves of a
 * product. The high halves hold rubbish, which the multiply ignores. */
#  if LANES == 2
typedef ulong widev;
#    define as_widev as_ulong
#  elif LANES == 4
typedef ulong2 widev;
#    define as_widev as_ulong2
#  elif LANES == 8
typedef ulong4 widev;
#    define as_widev as_ulong4
#  else
typedef ulong8 widev;
#    define as_widev as_ulong8
#  endif

INLINE widev widening_product(widev word, uint factor)
{
    return (word & 0xFFFFFFFFUL) * (ulong)factor;
}

/* The keys enter late: both products of the first round and one of the second are scalars, and the
 * other does not depend on counter.x, so it leaves the caller's loop. */
INLINE void philox_wide(uint4 counter, widev key0, uint key1, widev out[4])
{
    ulong first0 = (ulong)PHILOX_M4x32_0 * counter.x;
    ulong first1 = (ulong)PHILOX_M4x32_1 * counter.z;
    widev second0 = widening_product(key0 ^ ((first1 >> 32) ^ counter.y), PHILOX_M4x32_0);
    ulong second1 = (ulong)PHILOX_M4x32_1 * ((uint)(first0 >> 32) ^ counter.w ^ key1);
    widev c0 = (key0 + (ulong)PHILOX_W32_0) ^ ((second1 >> 32) ^ first1);
    widev c1 = (widev)second1;
    widev c2 = (second0 >> 32) ^ (first0 ^ (key1 + PHILOX_W32_1));
    widev c3 = second0;
    UNROLLED for (uint round = 2; round < ROUNDS; round++) {
        widev product0 = widening_product(c0, PHILOX_M4x32_0);
        widev product1 = widening_product(c2, PHILOX_M4x32_1);
        c0 = (product1 >> 32) ^ c1 ^ (key0 + (ulong)(round * PHILOX_W32_0));
        c1 = product1;
        c2 = (product0 >> 32) ^ c3 ^ (ulong)(key1 + round * PHILOX_W32_1);
        c3 = product0;
    }
    out[0] = c0;
    out[1] = c1;
    out[2] = c2;
    out[3] = c3;
}

INLINE uintv interleave(widev even, widev odd)
{
    uintv words = as_uintv(even);
    words.odd = as_uintv(odd).even;
    return words;
}

INLINE random_block philox(uint4 counter, uintv key0, uint key1)
{
    widev even[4], odd[4];
    philox_wide(counter, as_widev(key0), key1, even);
    philox_wide(counter, as_widev(key0) >> 32, key1, odd);
    random_block block;
    UNROLLED for (int i = 0; i < 4; i++)
        block.word[i] = interleave(even[i], odd[i]);
    return block;
}

#endif
