#include "engine/simulate/quicker_count.h"

#include <math.h>

static const double CLEAR_GAIN = 1.5; /* a smaller one is within the estimate's own error */
static const double NEARLY = 1.1;
static const uint64_t MOST_WALKERS = UINT64_C(1) << 40;

static double production(const mb_step_split *split, uint64_t walkers)
{
    return fmax(split->least, split->shared / (double)walkers);
}

/* In units of the time of a step on devices that are not full. */
static double duration(const mb_step_split *split, uint64_t walkers, double full)
{
    return (split->fixed + production(split, walkers)) * fmax(1, (double)walkers / full);
}

/* Twice or half the count, or 0 if that is beyond the limits. */
static uint64_t neighbour(const mb_step_split *split, uint64_t walkers, bool more)
{
    if (more)
        return 2 * walkers <= (split->most_walkers ? split->most_walkers : MOST_WALKERS)
                   ? 2 * walkers
                   : 0;
    return walkers / 2 >= split->fewest_walkers ? walkers / 2 : 0;
}

mb_quicker_count mb_quicker_count_of(const mb_step_split *split, uint64_t walkers, double full)
{
    const bool more = (double)walkers < full;
    const double taken = duration(split, walkers, full);
    double least = taken;
    for (uint64_t count = walkers; count; count = neighbour(split, count, more))
        least = fmin(least, duration(split, count, full));
    if (!(taken / least >= CLEAR_GAIN))
        return (mb_quicker_count){0};
    const double enough = fmin(NEARLY * least, fmax(least, taken / CLEAR_GAIN));
    uint64_t count = walkers;
    while (duration(split, count, full) > enough)
        count = neighbour(split, count, more);
    const double scale = split->length ? production(split, count) / production(split, walkers) : 0;
    return (mb_quicker_count){count, taken / duration(split, count, full),
                              (uint64_t)ceil((double)split->length * scale)};
}
