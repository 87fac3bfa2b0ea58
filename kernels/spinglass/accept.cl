/* Decides from the random numbers which samples flip a spin.
 *
 * A spin flips if its random number is below the limit for its count of broken bonds. Samples that
 * share a number differ in that count, so the number is compared with every limit, and each sample
 * picks its own verdict. */

#include "kernels/spinglass/lattice.cl"

#define DRAWS (SHARE < WORD ? WORD / SHARE : 1) /* random numbers per word */

typedef union {
    wordv all;
    word lane[LANES];
} words;

/* For each replica, site of a block and count below LEVELS, the samples that must not flip. Higher
 * counts share the last verdict. */
typedef struct {
    words stay[2][BLOCK_SITES][LEVELS];
} verdicts;

/* Where one number serves a whole vector, a CPU draws the numbers of a *batch* of blocks at once,
 * and the lanes of the verdicts stand for those blocks. */
#define BATCH (SHARE >= PACK && WORK_GROUP == 1 ? LANES : 1)

INLINE void draw_blocks(uint4 counter, uint first_sample, random_block blocks[2])
{
#if SHARE >= PACK
    const uintv ahead = BATCH > 1 ? 2 * lane_numbers() : (uintv)0;
    EACH_REPLICA (r)
        blocks[r] = philox_run(counter, ahead, first_sample / SHARE * 2 + r, MB_STREAM_KEY);
#else
    random_stream streams[2];
    EACH_REPLICA (r)
        streams[r] = open_stream(counter, (first_sample + lane_numbers() * WORD) / SHARE * 2 + r);
    philox(counter, streams, MB_STREAM_KEY, 2, blocks);
#endif
}

INLINE wordv reaches(uintv number, uint limit)
{
    intv above = number >= limit ? (intv)-1 : (intv)0;
    return VECTOR(PASTE(as_, WORD_TYPE))(VECTOR(PASTE(convert_, SIGNED_TYPE))(above));
}

INLINE uintv number_for(const random_block *block, int site)
{
    return BITS == 32 ? block->word[site % 4] : block->word[site / 2] >> site % 2 * 16 & 0xFFFF;
}

#define EACH_NUMBER(r, site) \
  EACH_REPLICA (r)           \
    UNROLLED_FOR (int site = 0; site < BLOCK_SITES; site++)

#define LAST (LEVELS - 1)

/* The limits ascend, so one comparison serves the first and the last: it marks the numbers that lie
 * outside them, and the level before the last shows on which side. */
INLINE void compare_with_limits(uint4 counter, uint first_sample, const uint limits[LEVELS],
                                verdicts *found)
{
    EACH_NUMBER (r, site)
        UNROLLED_FOR (int level = 0; level < LAST; level++)
            found->stay[r][site][level].all = 0;
    ROLLED_FOR (uint i = 0; i < DRAWS; i++) {
        const word served = LOW_BITS(WORD / DRAWS) << i * SHARE;
        random_block blocks[2];
        draw_blocks(counter, first_sample + i * SHARE, blocks);
        EACH_NUMBER (r, site) {
            const uintv number = number_for(&blocks[r], site);
            words *stay = found->stay[r][site];
            stay[0].all |= reaches(number - limits[0], limits[LAST] - limits[0]) & served;
            UNROLLED_FOR (int level = 1; level < LAST; level++)
                stay[level].all |= reaches(number, limits[level]) & served;
        }
    }
    EACH_NUMBER (r, site) {
        words *stay = found->stay[r][site];
        const wordv outside = stay[0].all;
        stay[LAST].all = outside & stay[LAST - 1].all;
        stay[0].all = (outside ^ LOW_BITS(WORD)) | stay[LAST - 1].all;
    }
}

INLINE wordv verdict_for(const words *verdict, uint in_batch)
{
    return BATCH > 1 ? (wordv)verdict->lane[in_batch] : verdict->all;
}

INLINE wordv flips(digits broken, const words stay[LEVELS], uint in_batch)
{
    wordv picked[8];
    UNROLLED_FOR (int level = 0; level < 8; level++)
        picked[level] = verdict_for(&stay[level < LEVELS ? level : LEVELS - 1], in_batch);
    UNROLLED_FOR (int d = 0; d < 3; d++)
        UNROLLED_FOR (int i = 0; i < 4; i++)
            if (i < 4 >> d)
                picked[i] = choose(broken.digit[d], picked[2 * i + 1], picked[2 * i]);
    return picked[0] ^ LOW_BITS(WORD);
}
