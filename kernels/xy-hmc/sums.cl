/* Sums over a pack, and the Metropolis test, or *verdict*, that follows from them. Their terms are
 * whole numbers, so no order or grouping changes them, and the difference of two sums is the sum of
 * the differences. */

#include "kernels/xy-hmc/leapfrog.cl"

#define REDUCTION_SERIAL 0
#define REDUCTION_TREE 1

/* Every work-item gets the group's total. WORK_GROUP is a power of two. */
INLINE longv group_total(local longv *scratch, longv own)
{
    const uint item = get_local_id(0);
    scratch[item] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
#if REDUCTION == REDUCTION_TREE
    ROLLED_FOR (uint reach = WORK_GROUP / 2; reach > 0; reach /= 2) {
        if (item < reach)
            scratch[item] += scratch[item + reach];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#else
    if (item == 0) {
        for (uint other = 1; other < WORK_GROUP; other++)
            own += scratch[other];
        scratch[0] = own;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    const longv total = scratch[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    return total;
}

/* The same over bands too, so that each lane has its walker's. */
INLINE longv walker_total(local longv *scratch, longv own)
{
    const longv total = group_total(scratch, own);
    return BANDS > 1 ? (longv)lane_total(total) : total;
}

INLINE longv kinetic_energy(MOMENTA momenta)
{
    longv sum = 0;
    EACH_SHARED (cell, CELLS)
        sum += kinetic_term(momenta[working(cell)]);
    return sum;
}

/* The energy alone, or `all` sums of format.h. */
INLINE void add_sums(ANGLES angles, bool all, longv *sums)
{
    EACH_SHARED (cell, CELLS) {
        const wordv here = read_angle(angles, cell % L, cell / L);
        const wordv across = right_of(angles, cell % L, cell / L) - here;
        const wordv down = below(angles, cell % L, cell / L) - here;
        sums[MB_XY_ENERGY] -= fixed_point(cosine_of(across) + cosine_of(down));
        if (all) {
            sums[MB_XY_M_X] += fixed_point(cosine_of(here));
            sums[MB_XY_M_Y] += fixed_point(sine_of(here));
            sums[MB_XY_CURRENT_X] += fixed_point(sine_of(across));
            sums[MB_XY_CURRENT_Y] += fixed_point(sine_of(down));
        }
    }
}

INLINE longv energy(ANGLES angles)
{
    longv sums[MB_XY_SUMS] = {0};
    add_sums(angles, false, sums);
    return sums[MB_XY_ENERGY];
}

/* What a verdict needs besides the ends. `turn` is the step mod 3; mb_xy_min_margin gives
 * `min_margins`. */
#define VERDICT_PARAMETERS                                                            \
  global longv *outcomes, global ulong *counts, uint first, uint4 counter, real beta, \
      long2 min_margins, uint turn
#define VERDICT_ARGUMENTS outcomes, counts, first, counter, beta, min_margins, turn

/* Records a pack's outcome, and returns a mask of the walkers that move. */
INLINE longv verdict(const longv ends[MB_XY_ENDS], uint pack, VERDICT_PARAMETERS)
{
    const uintv walkers = own_walkers(first, pack);
    const realv allowed =
        exponential_variate(block_of(counter, MB_XY_VERDICT_BLOCK, walkers).word[0]);
    const realv change =
        fma((realv)beta, convert_realv(ends[MB_XY_ENERGY_AFTER] - ends[MB_XY_ENERGY_BEFORE]),
            convert_realv(ends[MB_XY_KINETIC_AFTER] - ends[MB_XY_KINETIC_BEFORE]));
    const longv margin = PASTE(convert_longv, _sat)(allowed * (real)MB_XY_UNIT - change);
    const longv min_margin = convert_longv((walkers + turn) % 3) == (longv)1 ? (longv)min_margins.y
                                                                             : (longv)min_margins.x;
    const longv moved = margin >= min_margin ? (longv)(-1) : (longv)0;
    if (get_local_id(0) == 0) {
        global longv *outcome = outcomes + (size_t)pack * MB_XY_OUTCOMES;
        UNROLLED_FOR (int k = 0; k < MB_XY_ENDS; k++)
            outcome[k] = ends[k];
        outcome[MB_XY_MARGIN] = margin;
        outcome[MB_XY_MOVED] = moved;
        counts[pack]++;
    }
    return moved;
}

INLINE wordv kept_angle(wordv start, wordv end, longv moved)
{
    return bitselect(start, end, convert_wordv(moved));
}
