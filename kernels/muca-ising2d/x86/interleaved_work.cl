/* Work for other steps that is interleaved with each step of the byte-wise walk (walk_bytes.cl). A
 * step of one pack draws one vector's words for the next block, and counts its share of the last
 * block's keys.
 *
 * The step itself is a chain of dependent instructions, longer than a processor looks ahead. The
 * interleaved work is cut into parts, which are spread along that chain to hide its latency. */

#include "kernels/common/philox.cl"
#include "kernels/families/muca/tally.cl"

#define BLOCK_KEYS (4 / KEY_STEPS)
#define INTERLEAVED_KEYS (BLOCK_KEYS * LANES)
#define INTERLEAVED_PARTS 8 /* a round of Philox each, from the third on */
#define PART_KEYS (INTERLEAVED_KEYS / INTERLEAVED_PARTS)

typedef struct {
    half_block halves[2];
    const random_stream *stream;
    tally sums;
    const int *keys; /* CHORE_KEYS of them */
    uint count;      /* what each key adds */
} interleaved_work;

INLINE interleaved_work begin_interleaved(uint4 counter, const random_stream *stream, tally sums,
                                          const int *keys, uint count)
{
    interleaved_work made = {.stream = stream, .sums = sums, .keys = keys, .count = count};
    UNROLLED_FOR (int h = 0; h < 2; h++)
        made.halves[h] = first_two_rounds(counter, &stream->halves[h], MB_STREAM_KEY);
    return made;
}

/* A step does every part once, in order. */
INLINE void do_interleaved(interleaved_work *work, int part)
{
    UNROLLED_FOR (int h = 0; h < 2; h++)
        if (2 + part < ROUNDS)
            philox_round(&work->halves[h], &work->stream->halves[h], MB_STREAM_KEY, 2 + part);
    UNROLLED_FOR (int i = 0; i < PART_KEYS; i++)
        add_key(work->sums, work->keys[part * PART_KEYS + i], work->count);
}

#define DO_INTERLEAVED_FROM(work, first)                            \
  UNROLLED_FOR (int part = first; part < INTERLEAVED_PARTS; part++) \
  do_interleaved(work, part)

INLINE void end_interleaved(const interleaved_work *work, random_block *drawn)
{
    UNROLLED_FOR (int i = 0; i < 4; i++)
        drawn->word[i] = interleave(work->halves[0].word[i], work->halves[1].word[i]);
}
