/* Estimates that carry their jackknife samples along, so that whatever is computed from several of
 * them gets an error that allows for their correlation. */
#ifndef MB_STATISTICS_PROPAGATED_H
#define MB_STATISTICS_PROPAGATED_H

#include "physics/statistics/jackknife.h"

/* Shift k is how far the value moves without group k, scaled so that the squares of all add up to
 * the squared error. Group k of every run has the same place. That is right for runs that are
 * independent, and also for those whose groups share random numbers. */
typedef struct {
    double value; /* NaN if unknown */
    double shift[MB_MAX_GROUPS];
} mb_propagated;

double mb_propagated_error(const mb_propagated *x);

/* a · x + b · y */
mb_propagated mb_combined(double a, const mb_propagated *x, double b, const mb_propagated *y);

/* A function of x that has this value and derivative. */
mb_propagated mb_function_of(const mb_propagated *x, double value, double derivative);

/* An estimate that is independent of those with another `place`. */
mb_propagated mb_independent(double value, double error, size_t place);

/* The value in units of its error. */
double mb_significance(const mb_propagated *x);

#endif
