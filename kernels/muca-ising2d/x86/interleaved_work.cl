/* What one step of one pack in walk_bytes.cl does for other steps: it draws one vector's words for
 * the next block, and counts its share of the last block's keys.
 *
 * The step itself is a chain of dependent instructions, longer than a processor looks ahead. The
 * chores are cut into parts, which are dealt out along that chain to fill its waits. */

#include "kernels/common/philox.cl"
#include "kernels/families/muca/tally.cl"

#define BLOCK_KEYS (4 / KEY_STEPS)
#define CHORE_KEYS (BLOCK_KEYS * LANES)
#define CHORE_PARTS 8 /* a round of Philox each, from the third on */
#define PART_KEYS (CHORE_KEYS / CHORE_PARTS)

typedef struct {
    half_block halves[2];
    const random_stream *stream;
    tally sums;
    const int *keys; /* CHORE_KEYS of them */
    uint count;      /* what each key adds */
} chores;

INLINE chores begin_chores(uint4 counter, const random_stream *stream, tally sums, const int *keys,
                           uint count)
{
    chores made = {.stream = stream, .sums = sums, .keys = keys, .count = count};
    UNROLLED_FOR (int h = 0; h < 2; h++)
        made.halves[h] = first_two_rounds(counter, &stream->halves[h], MB_STREAM_KEY);
    return made;
}

/* A step does every part once, in order. */
INLINE void do_chore(chores *work, int part)
{
    UNROLLED_FOR (int h = 0; h < 2; h++)
        if (2 + part < ROUNDS)
            philox_round(&work->halves[h], &work->stream->halves[h], MB_STREAM_KEY, 2 + part);
    UNROLLED_FOR (int i = 0; i < PART_KEYS; i++)
        add_key(work->sums, work->keys[part * PART_KEYS + i], work->count);
}

#define DO_CHORES_FROM(work, first)                           \
  UNROLLED_FOR (int part = first; part < CHORE_PARTS; part++) \
  do_chore(work, part)

INLINE void end_chores(const chores *work, random_block *drawn)
{
    UNROLLED_FOR (int i = 0; i < 4; i++)
        drawn->word[i] = interleave(work->halves[0].word[i], work->halves[1].word[i]);
}
