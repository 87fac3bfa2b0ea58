/* The Ising model's update rule, for the bit-sliced checkerboard kernels. A flip of level k changes
 * the energy by ±4k. */

#include "kernels/families/bitsliced/sweep.cl"

#include "kernels/families/bitsliced/measure.cl"

INLINE cell updated(cell own, const neighbourhood *near, uintv active, const random_source *rng)
{
    const count against = count_unlike(own, near);
    uintv level[LEVELS];
    UNROLLED_FOR (int k = 0; k <= DIMENSIONS; k++) {
        uintv downhill = HEAT_BATH ? exactly(&against, DIMENSIONS + k) : 0;
        level[k] = (exactly(&against, DIMENSIONS - k) | downhill) & active;
    }
#if HEAT_BATH /* a flip downhill is made when its reverse would not be */
    uintv flips = below(rng, level, 0, DIMENSIONS) ^ against.at_least[DIMENSIONS + 1];
#else /* every flip that costs nothing has the threshold of level 0 */
    level[0] = against.at_least[DIMENSIONS] & active;
    uintv flips = below(rng, level, 0, DIMENSIONS);
#endif
    own.plane[0] ^= flips & active;
    return own;
}
