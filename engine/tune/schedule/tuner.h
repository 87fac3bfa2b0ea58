/* Tuning: for each device and problem, find the fastest variant that is right. All that it learns
 * comes out as the records of docs/journal.md; docs/verification-and-timing.md says how it goes
 * about it. */
#ifndef MB_SCHEDULE_TUNER_H
#define MB_SCHEDULE_TUNER_H

#include "engine/tune/job/job.h"
#include "engine/tune/search/search.h"
#include "engine/tune/worker/client.h"

typedef struct {
    const mb_tuner_job *job;
    const char *phase;
    double seconds_left; /* of the whole run */
} mb_progress;

typedef struct {
    const mb_workload *workload;
    const json_t *problems; /* an array */
    const json_t *space;    /* its description */

    /* These replace the three above. If there is a goal, each winner is timed to it. */
    const mb_ranked_workload *methods;
    size_t method_count;
    const char *goal;
    double target;

    /* Each of the methods has one problem and one variant, which is verified and timed again. The
     * budget then starts after the builds, and nothing is stored. */
    bool retime;
    const json_t *skipped; /* an array of sentences on what the caller has left out, or NULL */

    const mb_device *const *devices;
    size_t device_count;
    const char *notice; /* why these stand in for the devices asked for, or NULL */

    double budget;      /* seconds for the whole run */
    size_t evaluations; /* per job; 0 for no limit */
    mb_strategy strategy;
    uint32_t seed;
    bool baseline, coverage;
    bool minimise_energy; /* and not time. Such winners are not stored */
    bool skip_energy;     /* leave the winners' energy unmeasured, even where there is a counter */
    /* The description of a floor's space. If this is NULL, no floors are measured. */
    json_t *(*floor_space)(const mb_workload *workload, mb_error *error);
    mb_worker_setup worker;

    /* Takes each record as it is made, with its job or NULL. If it fails, the run ends. With
     * several devices, these two may be called on other threads, but never at once. */
    bool (*record)(void *context, json_t *record, const mb_tuner_job *job, mb_error *error);
    void (*progress)(void *context, const mb_progress *progress);
    void *context;
} mb_tuning;

typedef struct mb_tuner mb_tuner;

/* Plan every job; calls no driver. `tuning` is borrowed. */
mb_tuner *mb_tuner_new(const mb_tuning *tuning, mb_error *error);
void mb_tuner_free(mb_tuner *tuner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_tuner, mb_tuner_free)

/* Every mb_tuner_job, device by device. A device's floors come after its other jobs. */
const GPtrArray *mb_tuner_jobs(const mb_tuner *tuner);

/* An array with a sentence for each problem that a device does not support, and so has no job. */
const json_t *mb_tuner_skipped(const mb_tuner *tuner);

/* Restore the records of an interrupted run, and charge its time to the budget. Refused, with
 * nothing taken, if they come from another device, driver, kernel source, problem or space. */
bool mb_tuner_resume(mb_tuner *tuner, const json_t *records, mb_error *error);

/* Work until every job has a verdict or the worker setup's `stop` is set, and store the winners.
 * Fails only if a record could not be taken. */
bool mb_tuner_run(mb_tuner *tuner, mb_error *error);

#endif
