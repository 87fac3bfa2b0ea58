/* Estimates from timing samples, which are positive and skewed, and have outliers. */
#ifndef MB_TIMING_ESTIMATES_H
#define MB_TIMING_ESTIMATES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double value, low, high; /* with its 95% confidence interval */
} mb_estimate;

/* The median. From six samples on, the interval lies between two order statistics and assumes no
 * distribution; for fewer it is Student's, on the logarithms. One sample gives NaN bounds, and none
 * a NaN value. */
mb_estimate mb_median(const double *samples, size_t count);

/* Hodges and Lehmann's estimate on the logarithms, with Wilcoxon's interval. It is affected by
 * outliers almost as little as the median, needs a third fewer samples, and does not jump between
 * the two speeds of a core that is shared now and then. Below six samples it is the median. */
mb_estimate mb_hodges_lehmann(const double *samples, size_t count);

/* Half the interval's width, as a fraction of the value. */
double mb_relative_half_width(mb_estimate estimate);

/* a/b from samples taken in pairs, side by side, so that drift cancels. */
mb_estimate mb_paired_ratio(const double *a, const double *b, size_t count);

/* a/b from independent estimates. `noise` widens the interval: it is the 95% half-width, as a
 * fraction, of what their own intervals cannot see, such as the change between runs; or 0. */
mb_estimate mb_ratio(mb_estimate a, mb_estimate b, double noise);

/* Whether a ratio's interval excludes 1. If not, the two are a tie. */
bool mb_differs(mb_estimate ratio);

#endif
