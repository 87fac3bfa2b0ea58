/* Draws the sequence of sites, which all walkers share. Knob: sites. Problem: site_order. */

#include "kernels/common/philox.cl"
#include "kernels/families/muca/cells.cl"
#include "kernels/families/muca/format.h"
#include "physics/random/stream.h"

#define SITES_OWN 1    /* every work-item works out each step as it comes */
#define SITES_BATCH 2  /* it prepares 64 steps at a time, in private memory */
#define SITES_SHARED 3 /* a work-group does that together, in local memory */

/* A launch covers steps begin … end − 1, counted from the start of block counter.x. */
typedef struct {
    uint4 counter;
    uint begin, end;
    uint float_sites;
} step_range;

INLINE uint4 counter_of(step_range run, uint block)
{
    return (uint4)(run.counter.x + block, run.counter.yzw);
}

/* Where a step finds its site (0) and the four neighbours. Steps of the first and last block that
 * lie outside the launch are idle: they see two unlike neighbours, so move by 0, and flip nothing.
 */
#define STENCIL_OF(type)                            \
  struct __attribute__((aligned(16))) {             \
    type address[5], shift[5];                      \
    type ones; /* FIELD_ONES, or 0 if idle */       \
    type bias; /* 0, or twice FIELD_ONES if idle */ \
  }
typedef STENCIL_OF(uint) stencil;

/* A batch is worked out with a block in each lane. */
#if SITES != SITES_OWN && LANES > 1
typedef uintv sitev;
typedef STENCIL_OF(uintv) stencilv;
#  define convert_sitev convert_uintv
#  define widen_sitev VECTOR(convert_ulong)
#  define convert_realv convert_floatv
#else
typedef uint sitev;
typedef stencil stencilv;
#  define convert_sitev convert_uint
#  define widen_sitev convert_ulong
#  define convert_realv convert_float
#endif

INLINE sitev site_of(step_range run, sitev step, sitev word)
{
    sitev site = run.float_sites
                     ? convert_sitev(convert_realv(1 | word >> 8) * 0x1p-24f * (float)VOLUME)
                     : convert_sitev(widen_sitev(word) * (ulong)VOLUME >> 32);
#ifdef CHECKERBOARD_ORDER
    sitev twice = 2 * ((4 * run.counter.x + step) % VOLUME);
    sitev in_turn = twice % VOLUME;
    if (L % 2 == 0)
        in_turn += (in_turn / L + twice / VOLUME) % 2;
    site = word % MB_WALK_STEPS_PER_RANDOM_SITE == 0 ? site : in_turn;
#endif
    return site;
}

INLINE stencilv make_stencil(step_range run, sitev step, sitev word)
{
    sitev site = site_of(run, step, word);
    sitev x = site % L;
    const sitev sites[5] = {site, x == 0 ? site + L - 1 : site - 1,
                            x == L - 1 ? site + 1 - L : site + 1, (site + VOLUME - L) % VOLUME,
                            (site + L) % VOLUME};
    stencilv made;
    UNROLLED_FOR (int i = 0; i < 5; i++) {
        made.address[i] = sites[i] / RUN * (RUN_CELLS * STRIDE);
        made.shift[i] = sites[i] % RUN * SITE_BITS;
    }
    /* No comparison here: Oclgrind widens a vector of true bits to 255, not 1. */
    made.ones = min(sub_sat((sitev)(run.end - run.begin), step - run.begin), (sitev)1) * FIELD_ONES;
    made.bias = 2 * (FIELD_ONES - made.ones);
    return made;
}

/* The whole work-group goes through EACH_BLOCK, which calls draw_sites(); stencil_at() then gives
 * that block's steps. DECLARE_SITES and PRIVATE_SITES go with their namesakes in cells.cl. */

#if SITES != SITES_OWN

#  define BATCH_BLOCKS 16
#  define BATCH_STENCILS (BATCH_BLOCKS / LANES * 4)
#  if SITES == SITES_SHARED
#    define BATCH_SPACE local
#    define PREPARERS WORK_GROUP
#    define DECLARE_SITES(name)                    \
      local stencilv name##_batch[BATCH_STENCILS]; \
      site_source name = GROUP_ARRAY(name##_batch)
#    define PRIVATE_SITES(name)
#    define PREPARER (get_local_id(0) % WORK_GROUP)
#    define AWAIT_PREPARERS() (WORK_GROUP > 1 ? barrier(CLK_LOCAL_MEM_FENCE) : (void)0)
#  else
#    define BATCH_SPACE private
#    define PREPARERS 1
#    define DECLARE_SITES(name) site_source name = 0
#    define PRIVATE_SITES(name)              \
      stencilv name##_batch[BATCH_STENCILS]; \
      name = name##_batch
#    define PREPARER 0
#    define AWAIT_PREPARERS()
#  endif
typedef BATCH_SPACE stencilv *site_source;

INLINE void draw_sites(site_source batch, step_range run, uint block)
{
    if (block % BATCH_BLOCKS != 0)
        return;
    AWAIT_PREPARERS();
    for (uint part = PREPARER; part < BATCH_BLOCKS / LANES; part += PREPARERS) {
        uintv blocks = block + part * LANES + lane_numbers();
        random_block words = philox_run(run.counter, blocks, MB_SHARED_WALKER, MB_STREAM_KEY);
        SELDOM_FOR (int phase = 0; phase < 4; phase++)
            batch[4 * part + phase] = make_stencil(run, 4 * blocks + phase, words.word[phase]);
    }
    AWAIT_PREPARERS();
}

INLINE stencil stencil_at(site_source batch, step_range run, uint block, int phase)
{
    const BATCH_SPACE stencilv *part = batch + 4 * (block % BATCH_BLOCKS / LANES) + phase;
#  define LANE(member) ((const BATCH_SPACE uint *)&part->member)[block % LANES]
    stencil found = {.ones = LANE(ones), .bias = LANE(bias)};
    UNROLLED_FOR (int i = 0; i < 5; i++) {
        found.address[i] = LANE(address[i]);
        found.shift[i] = LANE(shift[L % RUN == 0 && i > 2 ? 0 : i]);
    }
    return found;
}

#else

typedef uint *site_source;
#  define DECLARE_SITES(name) site_source name = 0
#  define PRIVATE_SITES(name) \
    uint name##_words[4];     \
    name = name##_words

INLINE void draw_sites(site_source words, step_range run, uint block)
{
    vstore4(philox_scalar(counter_of(run, block), MB_SHARED_WALKER, MB_STREAM_KEY), 0, words);
}

INLINE stencil stencil_at(site_source words, step_range run, uint block, int phase)
{
    return make_stencil(run, 4 * block + phase, words[phase]);
}

#endif

INLINE uint block_count(step_range run)
{
    return (run.end + 3) / 4;
}

/* A block's four steps. From 64 walkers on, unrolling them only slows PoCL's build. */
#if defined(POCL_CPU) && ITEM_WALKERS >= 64
#  define EACH_PHASE(phase) ROLLED_FOR (int phase = 0; phase < 4; phase++)
#else
#  define EACH_PHASE(phase) UNROLLED_FOR (int phase = 0; phase < 4; phase++)
#endif

/* The head of a loop over a launch's blocks, which draws their sites. */
#if SITES == SITES_SHARED && defined(POCL_CPU)

/* PoCL copies all the code that follows a barrier which might be skipped, and version 7 gets the
 * copies wrong. So each batch is an iteration of an outer loop, which plainly runs at least
 * once. */
#  define EACH_BLOCK(block, sites, run)                                                     \
    for (uint first = 0, more = 1; more; more = (first += BATCH_BLOCKS) < block_count(run)) \
      for (uint block = (draw_sites(sites, run, first), first);                             \
           EVERY_ITEM & (block < min(first + BATCH_BLOCKS, block_count(run))); block++)

#else

#  define EACH_BLOCK(block, sites, run)                     \
    for (uint block = 0; block < block_count(run); block++) \
      if (draw_sites(sites, run, block), true)

#endif
