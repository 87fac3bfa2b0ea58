#include "engine/tune/measure.h"

#include <glib.h>
#include <math.h>

enum { FEW_SAMPLES = 3, SCREEN_SAMPLES = 6, MIN_ROUNDS = 9, MAX_WARM_UP_ROUNDS = 12 };
static const double NEAR = 1.3;     /* within this factor, a screened variant may be the winner */
static const double SETTLED = 0.02; /* warm-up is over once a round gains less */
static const double TIGHT = 0.01;
static const double COARSE = 0.04; /* a ratio known less well than this may hide a tenth */
static const double OVERTIME = 2;
static const double LEAST_DIFFERENCE = 0.02;
static const double CLEAR_DRIFT = 0.05;
static const double BUSY_SCATTER = 0.08;

static bool take(const mb_sampler *sampler, size_t which, mb_samples *series)
{
    return sampler->sample(sampler->context, which, &series->ns[series->count++]);
}

static double least(const mb_samples *series)
{
    double best = INFINITY;
    for (size_t i = 0; i < series->count; i++)
        best = MIN(best, series->ns[i]);
    return best;
}

bool mb_screen(const mb_sampler *sampler, double rival, mb_samples *series)
{
    series->count = 0;
    while (series->count < SCREEN_SAMPLES) {
        if (!take(sampler, 0, series))
            return false;
        /* Noise only ever adds time, so a variant is judged by its best launch here. */
        if (series->count >= FEW_SAMPLES && least(series) > NEAR * rival)
            break;
    }
    return true;
}

static bool warm_up(const mb_sampler *sampler, size_t count, double until)
{
    double before = INFINITY;
    for (int round = 0; round < MAX_WARM_UP_ROUNDS; round++) {
        double level = 0;
        for (size_t which = 0; which < count; which++) {
            double ns = 0;
            if (!sampler->sample(sampler->context, which, &ns))
                return false;
            level += log(ns) / (double)count;
        }
        if (before - level < SETTLED || sampler->now(sampler->context) > until)
            break;
        before = level;
    }
    return true;
}

/* Stopping looks at the widths of intervals and never at where they lie, which would favour the
 * moments when chance makes variants look different. */
static bool all_tight(const mb_samples *series, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (mb_spread(mb_median(series[i].ns, series[i].count)) > TIGHT)
            return false;
    return true;
}

static bool any_coarse(const mb_samples *series, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (mb_spread(mb_paired_ratio(series[i].ns, series[0].ns, series[0].count)) > COARSE)
            return true;
    return false;
}

static void shuffle(size_t *order, size_t count, GRand *random)
{
    for (size_t i = 0; i < count; i++) {
        size_t j = (size_t)g_rand_int_range(random, 0, (gint32)i + 1);
        order[i] = order[j];
        order[j] = i;
    }
}

bool mb_race(const mb_sampler *sampler, size_t count, double seconds, uint32_t seed,
             mb_samples *series)
{
    double began = sampler->now(sampler->context);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autofree size_t *order = g_new0(size_t, count);
    for (size_t i = 0; i < count; i++)
        series[i].count = 0;
    if (!warm_up(sampler, count, began + seconds / 4))
        return false;
    for (size_t round = 1; round <= MB_MAX_SAMPLES; round++) {
        shuffle(order, count, random);
        for (size_t i = 0; i < count; i++)
            if (!take(sampler, order[i], &series[order[i]]))
                return false;
        if (round < MIN_ROUNDS)
            continue;
        double allowed = any_coarse(series, count) ? OVERTIME * seconds : seconds;
        if (sampler->now(sampler->context) - began >= allowed || all_tight(series, count))
            break;
    }
    return true;
}

bool mb_beats(const mb_samples *a, const mb_samples *b)
{
    mb_estimate ratio = mb_paired_ratio(b->ns, a->ns, MIN(a->count, b->count));
    return mb_differs(ratio) && ratio.value > 1 + LEAST_DIFFERENCE;
}

mb_disturbance mb_diagnose(const mb_samples *series, size_t count)
{
    size_t rounds = series[0].count;
    size_t third = rounds / 3;
    g_autofree double *changes = g_new(double, count *rounds);
    g_autofree double *steps = g_new(double, count *rounds);
    size_t change_count = 0;
    size_t step_count = 0;
    for (const mb_samples *one = series; one < series + count; one++) {
        for (size_t i = 0; i < third; i++)
            changes[change_count++] = one->ns[rounds - third + i] / one->ns[i];
        for (size_t i = 1; i < rounds; i++)
            steps[step_count++] = exp(fabs(log(one->ns[i] / one->ns[i - 1])));
    }
    mb_estimate change = mb_median(changes, change_count);
    bool clear = change.low > 1 + CLEAR_DRIFT || change.high < 1 - CLEAR_DRIFT;
    double scatter = mb_median(steps, step_count).value - 1;
    return (mb_disturbance){clear ? change.value - 1 : 0, scatter, scatter > BUSY_SCATTER};
}
