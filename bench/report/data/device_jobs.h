/* Groups the jobs of one device and workload, which share a verdict and a figure's panel. */
#ifndef MB_DATA_DEVICE_JOBS_H
#define MB_DATA_DEVICE_JOBS_H

#include "bench/report/data/results.h"

typedef struct {
    GPtrArray *jobs;              /* one at least, in the results' order */
    const mb_recorded_job *first; /* they share its device, workload, unit and method */
    char *name;                   /* the start of their series that they share */
} mb_device_jobs;

/* The results' jobs as an array of mb_device_jobs, each split so that it has at most `most_jobs`.
 * A stats.dat has no variants, and is left out. */
GPtrArray *mb_jobs_by_device(const mb_results *results, size_t most_jobs);

/* What tells a job from the others of its group: "rounds=7, L=16", or "". Release with g_free. */
char *mb_device_jobs_label(const mb_device_jobs *device_jobs, const mb_recorded_job *job);

/* The same for a list, so without commas and never "". */
char *mb_device_jobs_list_label(const mb_device_jobs *device_jobs, const mb_recorded_job *job);

/* "<name>, 2 cores". Release with g_free. */
char *mb_device_jobs_title(const mb_device_jobs *device_jobs);

#endif
