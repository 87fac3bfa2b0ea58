#include "physics/statistics/binning.h"

#include <math.h>

/* Bins count as long from 20 τ, and as usable from 9 τ. The variance of their means is then this
 * share of that of the values. */
static const double LONG_BINS = 0.1, USABLE_BINS = 0.2;

enum { FIRST_LEVEL = 3, FEWEST_DEGREES = 15 };

size_t mb_binning_levels(uint64_t length)
{
    size_t levels = 1;
    while (length >> levels)
        levels++;
    return levels;
}

void mb_binning_add(double *pending, double *squares, size_t stride, uint64_t index, double value)
{
    size_t level = 0;
    for (; index >> level & 1; level++) {
        double half_difference = (pending[level * stride] - value) / 2;
        squares[level * stride] += half_difference * half_difference;
        value += half_difference;
    }
    pending[level * stride] = value;
}

mb_tau mb_binning_tau(const double *squares, uint64_t length, size_t chains)
{
    /* The variance of a level's bins is that of the next, and that within their pairs. No mean
     * enters, so chains may differ in theirs. */
    const size_t top = mb_binning_levels(length) - 1;
    double variance[MB_MAX_LEVELS] = {0};
    for (size_t level = top; level-- > 0;)
        variance[level] =
            variance[level + 1] + squares[level] / (double)(chains * (length >> (level + 1)));
    mb_tau tau = {NAN, NAN, 0};
    if (!(variance[0] > 0))
        return tau;

    double at_least = 0.5;
    for (size_t level = 1; level < top; level++) {
        const uint64_t bins = length >> level;
        const double degrees = (double)((bins - 1) * chains);
        if (degrees < FEWEST_DEGREES)
            break;
        double unseen = variance[level] / (ldexp(1, (int)(top - level)) - 1); /* of chains' means */
        double share = (variance[level] + unseen) / (variance[0] + unseen);
        double share_before = (variance[level - 1] + unseen) / (variance[0] + unseen);
        double estimate = ldexp(share, (int)level - 1);
        at_least = fmax(at_least, estimate);
        if (level < FIRST_LEVEL || share > USABLE_BINS)
            continue;
        /* The bias falls as 1 / (bin length), so two levels cancel it, but for a part that comes
         * from the chains' unknown means. */
        double value = fmax(2 * estimate - ldexp(share_before, (int)level - 2), estimate / 2);
        value *= 1 + 1.5 * value / (double)length;
        /* A rough estimate that is low would understate its own error. */
        const double spread = sqrt(5 / degrees);
        tau = (mb_tau){value, fmax(value, estimate) * spread * (1 + spread), 0};
        if (share <= LONG_BINS)
            break;
    }
    tau.at_least = isnan(tau.value) ? at_least : 0;
    return tau;
}
