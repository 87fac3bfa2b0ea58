/* Integrated autocorrelation times by logarithmic binning, without keeping the series. */
#ifndef MB_STATISTICS_BINNING_H
#define MB_STATISTICS_BINNING_H

#include <stddef.h>
#include <stdint.h>

enum { MB_MAX_LEVELS = 41 };

/* The levels that a series of this length fills. Level l holds bins of 2^l values. */
size_t mb_binning_levels(uint64_t length);

/* Take in value number `index` of a chain. Both arrays have an entry per level, `stride` apart.
 * `pending` is the chain's own; `squares` starts at zero, and chains may share it. */
void mb_binning_add(double *pending, double *squares, size_t stride, uint64_t index, double value);

typedef struct {
    double value, error; /* in measurements; ½ if they are independent. NaN for constant series */
    double at_least; /* if the series are too short, the above are NaN and this is a lower bound */
} mb_tau;

/* `squares` is the sum over the chains. */
mb_tau mb_binning_tau(const double *squares, uint64_t length, size_t chains);

#endif
