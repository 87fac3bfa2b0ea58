/* Random numbers for users' kernels: Philox4x32-10, one walker at a time, in epoch 0. */

#define R123_STATIC_INLINE static inline
#include <Random123/philox.h>

#include "physics/random/stream.h"

/* The words of a walker's steps 4 × block to 4 × block + 3. */
static inline uint4 mb_random4(uint seed, uint walker, ulong block)
{
    philox4x32_ctr_t counter = {{(uint)block, seed, 0, MB_STREAM_TAG + (uint)(block >> 32)}};
    philox4x32_key_t key = {{walker, MB_STREAM_KEY}};
    philox4x32_ctr_t out = philox4x32_R(10, counter, key);
    return (uint4)(out.v[0], out.v[1], out.v[2], out.v[3]);
}

/* The word of one step. It costs as much as all four. */
static inline uint mb_random(uint seed, uint walker, ulong step)
{
    uint4 words = mb_random4(seed, walker, step / 4);
    uint2 pair = step & 2 ? words.zw : words.xy;
    return step & 1 ? pair.y : pair.x;
}

/* A word as a number in [0, 1), exactly. */
static inline float mb_uniform(uint word)
{
    return (word >> 8) * 0x1p-24f;
}

/* A word as an integer in [0, n). Chances differ by at most 2⁻³². */
static inline uint mb_below(uint word, uint n)
{
    return mul_hi(word, n);
}
