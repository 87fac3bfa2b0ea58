#include "physics/merging/pool.h"

#include <math.h>
#include <string.h>

mb_groups mb_pool_plan(mb_run_samples *runs, size_t count)
{
    size_t all = 0;
    double weight = 0;
    double squares = 0;
    for (mb_run_samples *run = runs; run < runs + count; run++) {
        run->first_group = all;
        all += run->groups;
        weight += run->weight;
        squares += run->groups ? run->weight * run->weight / (double)(run->groups - 1) : 0;
    }
    if (all == 0)
        return (mb_groups){0, 1};
    /* Welch and Satterthwaite's degrees of freedom, as a run's part in the variance is its weight.
     */
    const size_t effective = 1 + (size_t)round(weight * weight / squares);
    return (mb_groups){mb_error_widening(effective) > 1 ? effective : MIN(all, MB_MAX_GROUPS), 1};
}

mb_pool mb_pool_of(mb_groups groups, size_t values)
{
    return (mb_pool){groups, values, 0, g_new0(double, (1 + mb_group_count(groups)) * values)};
}

void mb_pool_clear(mb_pool *pool)
{
    g_clear_pointer(&pool->samples, g_free);
}

/* Each group's share of the run's data. Its factor is (1 / share − 1) times a number that all have
 * in common, and that follows by bisection because the shares add up to 1. */
static void find_shares(const mb_run_samples *run, double *shares)
{
    double low = -100;
    double high = 100;
    for (int halving = 0; halving < 64; halving++) {
        const double ln_common = (low + high) / 2;
        const double inverse = exp(-ln_common);
        double sum = 0;
        for (size_t group = 0; group < run->groups; group++)
            sum += shares[group] = 1 / (1 + run->factors[group] * inverse);
        *(sum > 1 ? &high : &low) = ln_common;
    }
}

/* The bias is that for unequal groups: Busing, Meijer and van der Leeden (1999). */
void mb_pool_add(mb_pool *pool, const mb_run_samples *run, double *values, double *errors)
{
    const size_t count = pool->values;
    const size_t pooled = mb_group_count(pool->groups);
    const double n = (double)run->groups;
    double shares[MB_MAX_GROUPS];
    find_shares(run, shares);
    g_autofree double *bias = g_new0(double, count);
    for (size_t group = 0; group < run->groups; group++)
        for (size_t i = 0; i < count; i++)
            bias[i] +=
                (1 - shares[group]) * (run->samples[(1 + group) * count + i] - run->samples[i]);

    memset(errors, 0, count * sizeof *errors);
    const double scale = run->weight / sqrt(1 - 1 / (double)pooled);
    for (size_t group = 0; group < run->groups; group++) {
        const double *sample = run->samples + (1 + group) * count;
        double *sums = pool->samples + (1 + (run->first_group + group) % pooled) * count;
        const double root = sqrt((1 / shares[group] - 1) / n);
        for (size_t i = 0; i < count; i++) {
            const double shift = sample[i] - run->samples[i];
            errors[i] = hypot(errors[i], root * shift);
            sums[i] += scale * root * (shift - bias[i] / (n - 1));
        }
    }

    /* As a running mean, so that a value on which all runs agree stays exact. */
    pool->weight += run->weight;
    for (size_t i = 0; i < count; i++) {
        values[i] = run->samples[i] - (isfinite(bias[i]) ? bias[i] : 0);
        pool->samples[i] += run->weight / pool->weight * (values[i] - pool->samples[i]);
    }
}

void mb_pool_close(mb_pool *pool)
{
    const size_t groups = mb_group_count(pool->groups);
    for (double *value = pool->samples; value < pool->samples + pool->values; value++) {
        double mean = 0;
        for (size_t k = 1; k <= groups; k++)
            mean += value[k * pool->values] / (double)groups;
        for (size_t k = 1; k <= groups; k++)
            value[k * pool->values] = *value + (value[k * pool->values] - mean) / pool->weight;
    }
}

void mb_pooled(const void *pool, size_t omitted, double *values)
{
    const mb_pool *self = pool;
    const size_t sample = omitted < mb_group_count(self->groups) ? 1 + omitted : 0;
    memcpy(values, self->samples + sample * self->values, self->values * sizeof *values);
}
