/* The Potts model's update rule, for the bit-sliced checkerboard kernels. A move of level k raises
 * the energy by k. */

#include "kernels/families/bitsliced/sweep.cl"

#include "kernels/families/bitsliced/measure.cl"

INLINE uintv is_state(cell spins)
{
    uintv too_large = ~0U; /* by the planes so far */
    EACH_PLANE (p)
        too_large = STATES >> p & 1 ? too_large & spins.plane[p] : too_large | spins.plane[p];
    return STATES == 1 << PLANES ? (uintv)~0U : ~too_large;
}

/* The first of four candidates that is another state, or else the site's own. */
INLINE cell proposal(cell own, const random_source *rng)
{
    cell candidates[4];
    EACH_PLANE (p) {
        random_block drawn = draw(rng, p);
        UNROLLED_FOR (int i = 0; i < 4; i++)
            candidates[i].plane[p] = drawn.word[i];
    }
    cell chosen = own;
    UNROLLED_FOR (int i = 3; i >= 0; i--)
        chosen =
            choose(is_state(candidates[i]) & unlike(candidates[i], own), candidates[i], chosen);
    return chosen;
}

INLINE cell updated(cell own, const neighbourhood *near, uintv active, const random_source *rng)
{
    const cell proposed = proposal(own, rng);
    const count before = count_unlike(own, near);
    const count after = count_unlike(proposed, near);
    uintv level[LEVELS] = {0};
    uintv uphill = 0;
    UNROLLED_FOR (int k = 1; k <= NEIGHBOURS; k++) {
        UNROLLED_FOR (int n = 0; n < NEIGHBOURS; n++)
            if (n + k <= NEIGHBOURS)
                level[k] |= exactly(&before, n) & exactly(&after, n + k) & active;
        uphill |= level[k];
    }
    return choose((below(rng, level, 1, NEIGHBOURS) | ~uphill) & active, proposed, own);
}
