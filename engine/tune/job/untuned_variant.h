/* A verified variant for a job that has no time to tune. */
#ifndef MB_JOB_UNTUNED_VARIANT_H
#define MB_JOB_UNTUNED_VARIANT_H

#include "engine/tune/job/job.h"
#include "engine/tune/worker/client.h"

/* The same workers, but they give up when half of their time has passed. */
mb_worker_setup mb_half_time(const mb_worker_setup *setup);

/* Whether the workers have so much time that a tuning with this budget is a small part of it. */
bool mb_has_time_to_tune(const mb_worker_setup *setup, double budget);

/* The knobs of the first of the job's starts that passes within half of the time, or else of the
 * plain layout, which compiles soonest. A new reference. Nothing is timed or stored. */
json_t *mb_starting_variant(const mb_worker_setup *setup, const mb_tuner_job *job, mb_error *error);

#endif
