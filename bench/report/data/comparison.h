/* What two sets of jobs share, and how their times compare. */
#ifndef MB_DATA_COMPARISON_H
#define MB_DATA_COMPARISON_H

#include "bench/report/data/results.h"

typedef struct {
    const mb_recorded_job *a, *b;
    /* Between runs: the 95% half-width of a ratio, as a fraction. */
    double noise, baseline_noise;
    double least_noise; /* what is assumed where the machine is not disturbed */
} mb_pairing;

/* An array of mb_pairing: jobs with the same problem, but for walkers and seed, or the same L and
 * method if one is cudamuca's. A device is compared with itself where both sides have it, and
 * otherwise with each device that only the other side has. `noise` is NaN to estimate it. */
GArray *mb_pair_jobs(const GPtrArray *a, const GPtrArray *b, double noise);

/* Whether the jobs have the same problem, as for mb_pair_jobs. */
bool mb_same_problem(const mb_recorded_job *a, const mb_recorded_job *b);

/* The time of the candidate b over that of a, each as mb_time_against gives it. */
mb_estimate mb_ratio_between_runs(const json_t *a, const json_t *b, double noise);

/* Add to `lines`, an array of strings, each thing that differs. */
void mb_pairing_differences(const mb_pairing *pairing, GPtrArray *lines);

/* How alike two devices' `info` is. From MB_SAME_RUNTIME on, the model and the runtime agree. */
typedef enum {
    MB_OTHER_MODEL,
    MB_SAME_MODEL,
    MB_SAME_RUNTIME,
    MB_SAME_LABEL,
    MB_SAME_CARD,
    MB_SAME_CARD_AND_LABEL
} mb_likeness;

mb_likeness mb_device_likeness(const json_t *a, const json_t *b);

bool mb_is_cudamuca(const mb_recorded_job *job);

#endif
