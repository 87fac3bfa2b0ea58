#include "physics/statistics/jackknife.h"
#include "engine/base/integers.h"

#include <glib.h>
#include <math.h>

enum { FEWEST_GROUPS = 16, WIDEST_KERNEL = 128 };

size_t mb_group_count(mb_groups groups)
{
    return mb_divide_up(groups.walkers, groups.size);
}

uint64_t mb_group_walkers(mb_groups groups, size_t group)
{
    return MIN(groups.size, groups.walkers - group * groups.size);
}

uint64_t mb_default_group_size(uint64_t walkers)
{
    uint64_t size = 1;
    while (size * MB_MAX_GROUPS < walkers ||
           (size < WIDEST_KERNEL && 2 * size * FEWEST_GROUPS <= walkers))
        size *= 2;
    return size;
}

double mb_error_widening(size_t groups)
{
    /* A fifth of the |t| that Student's distribution exceeds as often as it does 5 with ten. */
    static const double factors[] = {1, 1, 172.3, 7.353, 2.863, 1.863, 1.467, 1.262, 1.139, 1.058};
    return groups < G_N_ELEMENTS(factors) ? factors[groups] : 1;
}

double mb_jackknife_factor(mb_groups groups, size_t group)
{
    const size_t n = mb_group_count(groups);
    return ((double)groups.walkers / (double)mb_group_walkers(groups, group) - 1) / (double)n *
           pow(mb_error_widening(n), 2);
}

void mb_jackknife(mb_groups groups, mb_estimator *estimator, const void *data, size_t count,
                  double *values, double *errors)
{
    size_t n = mb_group_count(groups);
    estimator(data, n, values);
    for (size_t i = 0; i < count; i++)
        errors[i] = n > 1 ? 0 : NAN;
    g_autofree double *without = g_new(double, count);
    for (size_t group = 0; n > 1 && group < n; group++) {
        estimator(data, group, without);
        /* Each group's shift gives one estimate of the variance; with equal groups this factor
         * is the familiar n − 1. */
        double factor = sqrt((double)groups.walkers / (double)mb_group_walkers(groups, group) - 1);
        for (size_t i = 0; i < count; i++) /* the squares of tiny shifts would underflow */
            errors[i] = hypot(errors[i], factor * (without[i] - values[i]));
    }
    for (size_t i = 0; i < count; i++)
        errors[i] /= sqrt((double)n) / mb_error_widening(n);
}

double mb_rms_sigmas(mb_groups groups, mb_estimator *estimator, const void *data, size_t count)
{
    g_autofree double *values = g_new(double, count);
    g_autofree double *errors = g_new(double, count);
    mb_jackknife(groups, estimator, data, count, values, errors);
    double squares = 0;
    double known = 0;
    for (size_t i = 0; i < count; i++) {
        if (errors[i] > 0) {
            squares += pow(values[i] / errors[i], 2);
            known++;
        }
    }
    return known > 0 ? sqrt(squares / known) : NAN;
}

typedef struct {
    mb_estimator *estimator;
    const void *early, *late;
    size_t count;
} two_samples;

static void estimate_drift(const void *data, size_t omitted, double *drift)
{
    const two_samples *both = data;
    g_autofree double *before = g_new(double, both->count);
    both->estimator(both->early, omitted, before);
    both->estimator(both->late, omitted, drift);
    for (size_t i = 0; i < both->count; i++)
        drift[i] -= before[i];
}

double mb_drift_sigmas(mb_groups groups, mb_estimator *estimator, const void *early,
                       const void *late, size_t count)
{
    return mb_rms_sigmas(groups, estimate_drift, &(two_samples){estimator, early, late, count},
                         count);
}
