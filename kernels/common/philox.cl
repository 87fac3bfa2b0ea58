/* Philox4x32 with ROUNDS rounds.
 *
 * A stream has a key in each lane, and a counter of which only the first word runs. open_stream()
 * works out all that does not depend on that word; philox() then fills a block from each of `count`
 * streams, at most TOGETHER.
 * philox_run() takes one key, and adds each lane's `ahead` to the counter's first word. */

#define R123_STATIC_INLINE static inline
#include <Random123/philox.h>

#include "kernels/common/x86.cl"

typedef struct {
    uintv word[4];
} random_block;

/* A round waits for the one before, so a processor needs several blocks in flight. */
#define TOGETHER (DEPTH < 2 ? 1 : 2)
#define EACH_DRAW(v) UNROLLED for (int v = 0; v < DEPTH; v += TOGETHER)

INLINE uint4 philox_scalar(uint4 counter, uint key0, uint key1)
{
    philox4x32_ctr_t in = {{counter.x, counter.y, counter.z, counter.w}};
    philox4x32_key_t key = {{key0, key1}};
    philox4x32_ctr_t out = philox4x32_R(ROUNDS, in, key);
    return (uint4)(out.v[0], out.v[1], out.v[2], out.v[3]);
}

#if LANES == 1

INLINE random_block philox_run(uint4 counter, uintv ahead, uint key0, uint key1)
{
    uint4 out = philox_scalar((uint4)(counter.x + ahead, counter.yzw), key0, key1);
    random_block block = {{out.x, out.y, out.z, out.w}};
    return block;
}

typedef uint random_stream;

INLINE random_stream open_stream(uint4 counter, uintv key0)
{
    return key0;
}

INLINE void philox(uint4 counter, const random_stream *streams, uint key1, int count,
                   random_block *blocks)
{
    UNROLLED for (int i = 0; i < TOGETHER; i++) if (i < count) blocks[i] =
        philox_run(counter, 0, streams[i], key1);
}

#else

INLINE random_block philox_run(uint4 counter, uintv ahead, uint key0, uint key1)
{
    random_block c = {{counter.x + ahead, counter.y, counter.z, counter.w}};
    for (uint round = 0; round < ROUNDS; round++) {
        uintv high0 = high_product(c.word[0], PHILOX_M4x32_0);
        uintv high1 = high_product(c.word[2], PHILOX_M4x32_1);
        random_block next = {
            {high1 ^ c.word[1] ^ (key0 + round * PHILOX_W32_0), c.word[2] * PHILOX_M4x32_1,
             high0 ^ c.word[3] ^ (key1 + round * PHILOX_W32_1), c.word[0] * PHILOX_M4x32_0}};
        c = next;
    }
    return c;
}

/* The even and the odd lanes are worked apart. Words sit in the low halves of 64-bit lanes, where
 * one widening multiply gives both halves of a product. It ignores the rubbish above them. */
typedef struct {
    widev word[4];
} half_block;

/* The keys enter late: both products of the first round and one of the second are scalars, and the
 * other is the same for every block. */
typedef struct {
    widev product, product_high;
    widev round_key[ROUNDS - 1]; /* from the second round on */
} half_stream;

typedef struct {
    half_stream halves[2];
} random_stream;

INLINE random_stream open_stream(uint4 counter, uintv key0)
{
    random_stream stream;
    UNROLLED for (int h = 0; h < 2; h++)
    {
        half_stream *made = &stream.halves[h];
        widev key = as_widev(key0) >> 32 * h;
        ulong first1 = (ulong)PHILOX_M4x32_1 * counter.z;
        made->product = widening_product(key ^ ((first1 >> 32) ^ counter.y), PHILOX_M4x32_0);
        made->product_high = rotate(made->product, (widev)32);
        UNROLLED for (uint round = 1; round < ROUNDS; round++) made->round_key[round - 1] =
            key + (ulong)(round * PHILOX_W32_0);
    }
    return stream;
}

INLINE half_block first_two_rounds(uint4 counter, const half_stream *stream, uint key1)
{
    ulong first0 = (ulong)PHILOX_M4x32_0 * counter.x;
    ulong first1 = (ulong)PHILOX_M4x32_1 * counter.z;
    ulong second1 = (ulong)PHILOX_M4x32_1 * ((uint)(first0 >> 32) ^ counter.w ^ key1);
    half_block made = {{stream->round_key[0] ^ ((second1 >> 32) ^ first1), (widev)second1,
                        stream->product_high ^ (first0 ^ (key1 + PHILOX_W32_1)), stream->product}};
    return made;
}

INLINE void philox_round(half_block *c, const half_stream *stream, uint key1, uint round)
{
    widev product0 = widening_product(c->word[0], PHILOX_M4x32_0);
    widev product1 = widening_product(c->word[2], PHILOX_M4x32_1);
    c->word[0] = (product1 >> 32) ^ c->word[1] ^ stream->round_key[round - 1];
    c->word[2] = (product0 >> 32) ^ c->word[3] ^ (ulong)(key1 + round * PHILOX_W32_1);
    c->word[1] = product1;
    c->word[3] = product0;
}

#  define EACH_HALF(h, count) UNROLLED for (int h = 0; h < 2 * TOGETHER; h++) if (h < 2 * (count))

INLINE void philox_halves(uint4 counter, const random_stream *streams, uint key1, int count,
                          half_block halves[2 * TOGETHER])
{
    EACH_HALF (h, count)
        halves[h] = first_two_rounds(counter, &streams[h / 2].halves[h % 2], key1);
    UNROLLED for (uint round = 2; round < ROUNDS; round++) EACH_HALF (h, count)
        philox_round(&halves[h], &streams[h / 2].halves[h % 2], key1, round);
}

INLINE void philox(uint4 counter, const random_stream *streams, uint key1, int count,
                   random_block *blocks)
{
    half_block halves[2 * TOGETHER];
    philox_halves(counter, streams, key1, count, halves);
    UNROLLED for (int i = 0; i < 4 * TOGETHER; i++) if (i / 4 < count) blocks[i / 4].word[i % 4] =
        interleave(halves[i / 4 * 2].word[i % 4], halves[i / 4 * 2 + 1].word[i % 4]);
}

#endif
