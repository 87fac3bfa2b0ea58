/* Pools the jackknife samples of independent runs into those of one. docs/merging.md derives it.
 *
 * The pooled value is the weighted mean of the runs' values, each less its jackknife bias. The
 * runs' groups are dealt to the pooled groups in turn, and their shifts are scaled so that the
 * pooled samples are those of equal groups, without a bias. */
#ifndef MB_MERGING_POOL_H
#define MB_MERGING_POOL_H

#include "physics/statistics/jackknife.h"

#include <glib.h>

/* What one run brings to a pool. */
typedef struct {
    double weight;         /* its amount of production, in any unit that all runs share */
    size_t groups;         /* from 2 to MB_MAX_GROUPS */
    size_t first_group;    /* the pooled group that its first goes to */
    const double *factors; /* of its groups, each positive; a common widening is ignored */
    const double *samples; /* [1 + groups][value] */
} mb_run_samples;

/* Set each run's `first_group`, from all `weight`s and `groups`, and return the pooled groups. They
 * are few if the errors rest on few groups, so that mb_jackknife widens them. A run that is never
 * added may be zeroed. */
mb_groups mb_pool_plan(mb_run_samples *runs, size_t count);

typedef struct {
    mb_groups groups;
    size_t values;
    double weight;
    double *samples; /* [1 + groups][value], once the pool is closed */
} mb_pool;

mb_pool mb_pool_of(mb_groups groups, size_t values);
void mb_pool_clear(mb_pool *pool);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_pool, mb_pool_clear)

/* `values` receives the run's own without their bias, and `errors` theirs without any widening. */
void mb_pool_add(mb_pool *pool, const mb_run_samples *run, double *values, double *errors);

/* After the last run. */
void mb_pool_close(mb_pool *pool);

/* The mb_estimator of a closed pool. */
void mb_pooled(const void *pool, size_t omitted, double *values);

#endif
