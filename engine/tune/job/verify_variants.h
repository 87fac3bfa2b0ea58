/* Verifying variants in a worker, without timing them. */
#ifndef MB_JOB_VERIFY_VARIANTS_H
#define MB_JOB_VERIFY_VARIANTS_H

#include "engine/tune/job/job.h"
#include "engine/tune/worker/client.h"

/* `answer` has a `status` and, unless that is "ok", a `reason` and perhaps a `log`. */
typedef void mb_verify_listener(void *context, const json_t *knobs, const json_t *answer);

/* Check each variant of the array `list` at the job's walker count. `long_launches` goes on to
 * launches of the length that is timed. The list is cut short if no worker can reach the device. */
void mb_verify_variants(const mb_worker_setup *setup, const mb_tuner_job *job, const json_t *list,
                        bool long_launches, mb_verify_listener *listener, void *context);

/* Whether one variant passes, without the long launches. */
bool mb_verify_variant(const mb_worker_setup *setup, const mb_tuner_job *job, json_t *knobs,
                       mb_error *error);

#endif
