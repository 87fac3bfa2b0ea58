/* The runs of a suite as a grid of problems against devices, and each device's score. */
#ifndef MB_DATA_SUITE_H
#define MB_DATA_SUITE_H

#include "bench/report/data/results.h"

/* As typed on the command line. Any may be NULL. */
typedef struct {
    char *reference;
    char **weights, **prices; /* NAME=NUMBER; each list ends with NULL */
} mb_score_options;

typedef struct {
    const mb_recorded_job *first; /* its `method` names the entry */
    double weight;                /* its share of the score; they add up to 1, or are all 0 */
} mb_suite_problem;

/* One device in one run. */
typedef struct {
    const mb_recorded_job *first;
    char *name;
    double price;      /* NaN if none was given */
    double noise;      /* between its run and the reference's, as in mb_pairing */
    mb_estimate score; /* NaN unless it and the reference have a time for all that is scored */
} mb_suite_device;

typedef struct {
    GArray *problems, *devices;
    const mb_recorded_job **jobs; /* by problem, then device; NULL where it was not run */
    guint reference;              /* a device */
    GPtrArray *notes;             /* sentences on what the scores leave out */
} mb_suite;

/* Whether the job is an entry of a suite. */
bool mb_in_suite(const mb_recorded_job *job);

/* It has no problems if the results hold no suite, and the options are then refused. */
mb_suite *mb_suite_new(const mb_results *results, const mb_score_options *options, mb_error *error);
void mb_suite_free(mb_suite *suite);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_suite, mb_suite_free)

static inline mb_suite_problem *mb_suite_problem_at(const mb_suite *suite, guint problem)
{
    return &g_array_index(suite->problems, mb_suite_problem, problem);
}

static inline mb_suite_device *mb_suite_device_at(const mb_suite *suite, guint device)
{
    return &g_array_index(suite->devices, mb_suite_device, device);
}

const mb_recorded_job *mb_suite_job(const mb_suite *suite, guint problem, guint device);

/* The reference's time over the device's, or NaN. The reference's own is 1, with NaN bounds. */
mb_estimate mb_suite_speed(const mb_suite *suite, guint problem, guint device);

#endif
