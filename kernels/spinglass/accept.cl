/* From random numbers to the samples that flip.
 *
 * A spin flips if its random number is below the limit for its count of broken bonds. Samples
 * that share a number differ in that count, so the number is held against every limit, and each
 * sample picks its own verdict. */

#include "kernels/spinglass/lattice.cl"

#define DRAWS (SHARE < WORD ? WORD / SHARE : 1) /* random numbers per word */

/* For each replica, site of a block and count below LEVELS, the samples that must not flip. Higher
 * counts always flip. */
typedef struct {
    wordv stay[2][BLOCK_SITES][LEVELS];
} verdicts;

#if SHARE >= PACK

/* One number serves the whole vector, so the scalar units draw it. */
typedef uint draw;
typedef struct {
    draw word[4];
} draw_block;

INLINE void draw_blocks(uint4 counter, uint first_sample, draw_block blocks[2])
{
    EACH_REPLICA (r) {
        uint4 out = philox_scalar(counter, first_sample / SHARE * 2 + r, MB_STREAM_KEY);
        draw_block block = {{out.x, out.y, out.z, out.w}};
        blocks[r] = block;
    }
}

INLINE wordv reaches(draw number, uint limit)
{
    return (wordv)(word)(number >= limit ? ~0UL : 0);
}

#else

typedef uintv draw;
typedef random_block draw_block;

INLINE void draw_blocks(uint4 counter, uint first_sample, draw_block blocks[2])
{
    random_stream streams[2];
    EACH_REPLICA (r)
        streams[r] = open_stream(counter, (first_sample + lane_numbers() * WORD) / SHARE * 2 + r);
    philox(counter, streams, MB_STREAM_KEY, 2, blocks);
}

INLINE wordv reaches(draw number, uint limit)
{
    intv above = number >= limit ? (intv)-1 : (intv)0;
    return VECTOR(PASTE(as_, WORD_TYPE))(VECTOR(PASTE(convert_, SIGNED_TYPE))(above));
}

#endif

INLINE draw number_for(const draw_block *block, int site)
{
    return BITS == 32 ? block->word[site % 4] : block->word[site / 2] >> site % 2 * 16 & 0xFFFF;
}

#define EACH_VERDICT(r, site, level)                      \
  EACH_REPLICA (r)                                        \
  UNROLLED for (int site = 0; site < BLOCK_SITES; site++) \
      UNROLLED for (int level = 0; level < LEVELS; level++)

INLINE void judge(uint4 counter, uint first_sample, const uint limits[LEVELS], verdicts *found)
{
    EACH_VERDICT (r, site, level)
        found->stay[r][site][level] = 0;
    ROLLED for (uint i = 0; i < DRAWS; i++)
    {
        const word served = LOW_BITS(WORD / DRAWS) << i * SHARE;
        draw_block blocks[2];
        draw_blocks(counter, first_sample + i * SHARE, blocks);
        EACH_VERDICT (r, site, level)
            found->stay[r][site][level] |=
                reaches(number_for(&blocks[r], site), limits[level]) & served;
    }
}

INLINE wordv flips(digits broken, const wordv stay[LEVELS])
{
    wordv picked[8];
    UNROLLED for (int level = 0; level < 8; level++) picked[level] =
        level < LEVELS ? stay[level % LEVELS] : (wordv)0;
    UNROLLED for (int d = 0; d < 3; d++) UNROLLED for (int i = 0; i < 4; i++) if (i < 4 >> d)
        picked[i] = choose(broken.digit[d], picked[2 * i + 1], picked[2 * i]);
    return picked[0] ^ LOW_BITS(WORD);
}
