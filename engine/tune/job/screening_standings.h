/* Ranks a job's variants by their screening times. */
#ifndef MB_JOB_SCREENING_STANDINGS_H
#define MB_JOB_SCREENING_STANDINGS_H

#include "engine/tune/job/job.h"

/* A control launch times a known variant beside the screened one, and is recorded as `gauge`. If it
 * takes this many times its usual time, the machine is in a slow period. */
#define MB_SLOW_PERIOD 1.25

typedef enum {
    MB_CONTENDERS, /* the variants within the space */
    MB_AS_TIMED, /* the same, by their own launches alone, whatever their control launches showed */
    MB_BASELINES,
    MB_STARTING_VARIANTS, /* those of the phase "start" */
} mb_ranking_set;

/* Add a candidate record, which has its id, to the job's results. */
void mb_job_add_result(mb_tuner_job *job, json_t *record);

/* Noise only ever adds time, so a screened variant is judged by its fastest launch. */
double mb_fastest_sample(const json_t *record);

/* The time by which a screened candidate is ranked: that of its fastest launch, less what its
 * control launch shows to be the machine's doing. */
double mb_screened_time(const mb_tuner_job *job, const json_t *record);

/* The screening records of up to `count` different variants that are not excluded, fastest first: a
 * new reference. */
json_t *mb_job_ranking(const mb_tuner_job *job, mb_ranking_set among, size_t count);

/* The first of those, or NULL. */
const json_t *mb_job_best(const mb_tuner_job *job, mb_ranking_set among);

/* {"knobs": …, "ns": …} for the first `count` contenders, as the store keeps them: a new array. */
json_t *mb_job_tried(const mb_tuner_job *job, size_t count);

#endif
