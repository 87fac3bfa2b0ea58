/* What a library workload's kernel includes, as <muca-bench.cl>. The kernel is
 *
 *     kernel void walk(global T *states, global uint *bins, global uint *counts,
 *                      global const uint *limits, global const U *table, muca_launch launch)
 *
 * and takes each walker below launch.walkers through launch.steps steps. A step draws muca_random,
 * works out the change of energy as `propose` does, adds 1 to the muca_cell of the walker's counts,
 * and makes the move if muca_accepts. States lie one after another, as on the host. There are
 * enough work-items for DEPTH walkers each, or for one each without that knob.
 *
 * The build options define MUCA_BINS, MUCA_SPACING, MUCA_REACH, MUCA_GROUP_SIZE and MUCA_ROUNDS. */

#define R123_STATIC_INLINE static inline
#include <Random123/philox.h>

#include "physics/random/stream.h"

#define MUCA_MOVES (2 * MUCA_REACH + 1)
#define MUCA_CELLS (MUCA_BINS * MUCA_MOVES)

typedef struct {
    uint walkers, steps;
    uint first; /* the number of walker 0's stream */
    uint counter[4];
} muca_launch;

/* x, y and z are the three words of `propose`; w decides. `step` counts from the launch's first. */
static inline uint4 muca_random(muca_launch launch, uint walker, uint step)
{
    philox4x32_ctr_t counter = {
        {launch.counter[0] + step, launch.counter[1], launch.counter[2], launch.counter[3]}};
    philox4x32_key_t key = {{launch.first + walker, MB_STREAM_KEY}};
    philox4x32_ctr_t words = philox4x32_R(MUCA_ROUNDS, counter, key);
    return (uint4)(words.v[0], words.v[1], words.v[2], words.v[3]);
}

/* The index of a proposal, in `limits` and in a group's counts. */
static inline uint muca_cell(uint bin, int change)
{
    return bin * MUCA_MOVES + MUCA_REACH + change / MUCA_SPACING;
}

static inline bool muca_accepts(uint limit, uint4 random)
{
    return random.w >> 1 < limit;
}

static inline uint muca_bin_after(uint bin, int change)
{
    return bin + change / MUCA_SPACING;
}

/* The MUCA_CELLS counts that a walker shares with the rest of its MUCA_GROUP_SIZE. */
static inline global uint *muca_counts_of(global uint *counts, uint walker)
{
    return counts + (size_t)(walker / MUCA_GROUP_SIZE) * MUCA_CELLS;
}
