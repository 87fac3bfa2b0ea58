#include "engine/tune/timing/estimates.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RANKED = 500 }; /* ranking pairs takes quadratic time */

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* How many samples may be cut from each end while the rest still cover the median 95% of the time:
 * the largest k with P(Binomial(count, ½) ≤ k) ≤ 2.5%. `count` is at least 6. */
static size_t cut_per_side(size_t count)
{
    double log_term = -(double)count * G_LN2;
    double tail = 0;
    for (size_t k = 0;; k++) {
        tail += exp(log_term);
        if (tail > 0.025)
            return k - 1;
        log_term += log((double)(count - k) / (double)(k + 1));
    }
}

static double student_factor(const double *samples, size_t count)
{
    static const double quantile[] = {NAN, NAN, 12.706, 4.303, 3.182, 2.776};
    double mean = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        mean += log(samples[i]) / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += pow(log(samples[i]) - mean, 2);
    return exp(quantile[count] * sqrt(squares / (double)(count * (count - 1))));
}

mb_estimate mb_median(const double *samples, size_t count)
{
    if (count < 2)
        return (mb_estimate){count ? samples[0] : NAN, NAN, NAN};
    g_autofree double *sorted = g_new(double, count);
    memcpy(sorted, samples, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, ascending);
    double median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    if (count < 6) {
        double factor = student_factor(sorted, count);
        return (mb_estimate){median, median / factor, median * factor};
    }
    size_t cut = cut_per_side(count);
    return (mb_estimate){median, sorted[cut], sorted[count - 1 - cut]};
}

double mb_relative_half_width(mb_estimate estimate)
{
    return (estimate.high - estimate.low) / (2 * estimate.value);
}

mb_estimate mb_hodges_lehmann(const double *samples, size_t count)
{
    if (count < 6 || count > MAX_RANKED)
        return mb_median(samples, count);
    size_t total = count * (count + 1) / 2;
    g_autofree double *means = g_new(double, total);
    for (size_t i = 0, at = 0; i < count; i++)
        for (size_t j = 0; j <= i; j++)
            means[at++] = sqrt(samples[i] * samples[j]);
    qsort(means, total, sizeof *means, ascending);
    double deviation = sqrt((double)total * (double)(2 * count + 1) / 12);
    size_t cut = (size_t)((double)(total - 1) / 2 - 1.96 * deviation);
    return (mb_estimate){(means[(total - 1) / 2] + means[total / 2]) / 2, means[cut],
                         means[total - 1 - cut]};
}

mb_estimate mb_paired_ratio(const double *a, const double *b, size_t count)
{
    g_autofree double *ratios = g_new(double, count + 1);
    for (size_t i = 0; i < count; i++)
        ratios[i] = a[i] / b[i];
    return mb_hodges_lehmann(ratios, count);
}

mb_estimate mb_ratio(mb_estimate a, mb_estimate b, double noise)
{
    double ratio = a.value / b.value;
    double down = hypot(hypot(log(a.value / a.low), log(b.high / b.value)), log1p(noise));
    double up = hypot(hypot(log(a.high / a.value), log(b.value / b.low)), log1p(noise));
    return (mb_estimate){ratio, ratio * exp(-down), ratio * exp(up)};
}

bool mb_differs(mb_estimate ratio)
{
    return ratio.low > 1 || ratio.high < 1;
}
