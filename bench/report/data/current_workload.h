/* What a result's workload has become since it was measured. */
#ifndef MB_DATA_CURRENT_WORKLOAD_H
#define MB_DATA_CURRENT_WORKLOAD_H

#include "bench/report/data/results.h"
#include "engine/workload/workload.h"

/* The job's workload, if its source is still the one that the job ran; else NULL, and why not. A
 * user's kernel is read again from its config, once for the life of the process. */
const mb_workload *mb_current_workload(const mb_recorded_job *job, mb_error *reason);

/* The config file and --set options of a user's kernel, or NULL for a built-in workload. */
const json_t *mb_recorded_job_kernel_config(const mb_recorded_job *job);

/* Whether the job's workload is defined by a program that uses the library. Only that program
 * knows its source. */
bool mb_recorded_job_from_library(const mb_recorded_job *job);

/* The job's workload as it is now, whatever its source has become; or NULL. */
const mb_workload *mb_recorded_job_workload(const mb_recorded_job *job);

/* The description of that workload's space, which must exist: a new reference. */
json_t *mb_current_space(const mb_recorded_job *job, mb_error *error);

#endif
