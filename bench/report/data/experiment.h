/* Controlled experiments: the timed candidates of a job that differ in one thing alone.
 * Only published times take part, except in format 1, which has too few of them. */
#ifndef MB_DATA_EXPERIMENT_H
#define MB_DATA_EXPERIMENT_H

#include "bench/report/data/results.h"

typedef struct {
    const mb_recorded_job *job;
    GPtrArray *points;       /* candidates, two at least */
    const json_t *reference; /* the one whose time the others are divided by */
    json_t *fixed;           /* the knobs that they share */
} mb_timing_experiment;

/* Each of these returns NULL if the job has no two candidates to compare. */

/* The anchor, which comes first, and the variants that differ from it in one knob. It is the
 * reference, and all its knobs count as fixed. */
mb_timing_experiment *mb_experiment_knobs(const mb_recorded_job *job);

/* The values of one knob, and those of two together. `knobs` ends with NULL. The reference is the
 * anchor if it takes part, or else the fastest. */
mb_timing_experiment *mb_experiment_sweep(const mb_recorded_job *job, const char *const *knobs);
mb_timing_experiment *mb_experiment_pairs(const mb_recorded_job *job, const char *const *knobs);

/* The anchor at each walker count, the fewest first. */
mb_timing_experiment *mb_experiment_walkers(const mb_recorded_job *job);

void mb_timing_experiment_free(mb_timing_experiment *experiment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_timing_experiment, mb_timing_experiment_free)

/* A point's time over the reference's. Its interval is that of its own time against the anchor. */
mb_estimate mb_experiment_ratio(const mb_timing_experiment *experiment, const json_t *point);

/* The candidate's knobs that differ from the other's, as a new object. */
json_t *mb_changed_knobs(const json_t *candidate, const json_t *other);

/* The knobs that had several values to choose from, but that no point of mb_experiment_knobs
 * changes. `experiment` may be NULL. The names belong to the job. */
GPtrArray *mb_unmeasured_knobs(const mb_recorded_job *job, const mb_timing_experiment *experiment);

#endif
