/* The lattice's shape and the shared sequence of sites. Knob: sites. */

#include "kernels/common/philox.cl"
#include "kernels/common/stream.h"

#define VOLUME (L * L)
#define BINS (VOLUME + 1)

/* Stands for the site of a step that lies outside the launch, in its first or last block. */
#define NO_SITE 0xFFFFFFFFU

INLINE uint4 neighbours_of(uint site)
{
#if (L & (L - 1)) == 0
    uint row = site & ~(L - 1U);
    return (uint4)(row | ((site - 1) & (L - 1)), row | ((site + 1) & (L - 1)),
                   (site - L) & (VOLUME - 1), (site + L) & (VOLUME - 1));
#else
    uint x = site % L;
    return (uint4)(x == 0 ? site + L - 1 : site - 1, x == L - 1 ? site + 1 - L : site + 1,
                   site < L ? site + VOLUME - L : site - L,
                   site >= VOLUME - L ? site + L - VOLUME : site + L);
#endif
}

/* A launch covers steps begin … end − 1, counted from the start of block counter.x. */
typedef struct {
    uint4 counter;
    uint begin, end;
    uint float_sites;
} stretch;

INLINE uint4 counter_of(stretch run, uint block)
{
    return (uint4)(run.counter.x + block, run.counter.yzw);
}

INLINE uint site_of(stretch run, uint step, uint word)
{
    uint site = run.float_sites ? (uint)((float)(1 | word >> 8) * 0x1p-24f * (float)VOLUME)
                                : (uint)((ulong)word * VOLUME >> 32);
    return step - run.begin < run.end - run.begin ? site : NO_SITE;
}

INLINE uint4 draw_sites(stretch run, uint block)
{
    uint4 words = philox_scalar(counter_of(run, block), MB_SHARED_WALKER, MB_STREAM_KEY);
    return (uint4)(site_of(run, 4 * block, words.x), site_of(run, 4 * block + 1, words.y),
                   site_of(run, 4 * block + 2, words.z), site_of(run, 4 * block + 3, words.w));
}

#define SITES_OWN 1    /* every work-item draws them all */
#define SITES_SHARED 2 /* a work-group draws a batch together */

#if SITES == SITES_SHARED

#  define SITE_BATCH (WORK_GROUP < 64 ? WORK_GROUP : 64)
#  define DECLARE_SITE_BATCH(name) local uint4 name[SITE_BATCH]

INLINE uint4 block_sites(local uint4 *batch, stretch run, uint block)
{
    if (block % SITE_BATCH == 0) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_local_id(0) < SITE_BATCH)
            batch[get_local_id(0)] = draw_sites(run, block + (uint)get_local_id(0));
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return batch[block % SITE_BATCH];
}

#else

#  define DECLARE_SITE_BATCH(name) local uint4 *name = 0

INLINE uint4 block_sites(local uint4 *batch, stretch run, uint block)
{
    return draw_sites(run, block);
}

#endif
