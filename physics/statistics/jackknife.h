/* Jackknife errors over groups of walkers, which are independent however short the run is. */
#ifndef MB_STATISTICS_JACKKNIFE_H
#define MB_STATISTICS_JACKKNIFE_H

#include <stddef.h>
#include <stdint.h>

/* Groups of `size` walkers; the last may be smaller. */
typedef struct {
    uint64_t walkers, size;
} mb_groups;

enum { MB_MAX_GROUPS = 100 };

size_t mb_group_count(mb_groups groups);
uint64_t mb_group_walkers(mb_groups groups, size_t group);

/* The default size: a power of two, as the kernels' widths are, that gives 16 to 100 groups. */
uint64_t mb_default_group_size(uint64_t walkers);

/* Fill `values` from the data of all groups but one. If `omitted` is no group, from all. */
typedef void mb_estimator(const void *data, size_t omitted, double *values);

/* Errors from a few groups are often far too small by chance. Those from fewer than ten grow by
 * this factor, so that a value is five errors off no more often than with ten. */
double mb_error_widening(size_t groups);

/* The squared error is the sum over the groups of this factor times the squared shift. */
double mb_jackknife_factor(mb_groups groups, size_t group);

/* Estimate `count` values and their standard errors, so widened. They are NaN with one group. */
void mb_jackknife(mb_groups groups, mb_estimator *estimator, const void *data, size_t count,
                  double *values, double *errors);

/* For `count` values that should vanish: the RMS of each over its error; NaN if none is known. */
double mb_rms_sigmas(mb_groups groups, mb_estimator *estimator, const void *data, size_t count);

/* The same for the differences between the estimates from two parts of the groups' data. */
double mb_drift_sigmas(mb_groups groups, mb_estimator *estimator, const void *early,
                       const void *late, size_t count);

#endif
