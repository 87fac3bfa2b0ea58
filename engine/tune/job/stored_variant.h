/* Chooses a variant for a job from the store of winners, without tuning. */
#ifndef MB_JOB_STORED_VARIANT_H
#define MB_JOB_STORED_VARIANT_H

#include "engine/base/notice.h"
#include "engine/tune/job/job.h"
#include "engine/tune/worker/client.h"

/* Verify the job's own winner or, failing that, the winners of the nearest problems, each as
 * mb_fitted_winner makes it. Returns the knobs of the first that passes, or NULL. One that fails
 * gives a warning, and so does a borrowed one, which recommends the `tuning_command`. The job's
 * number of walkers is fixed, and nothing is stored. */
json_t *mb_stored_variant(const mb_worker_setup *setup, const mb_tuner_job *job,
                          const char *tuning_command, mb_notice_sink notices,
                          mb_notice_sink warnings);

/* The store's entry, if its time is that of these knobs in this very job; or else NULL. */
json_t *mb_stored_time(const mb_tuner_job *job, const json_t *knobs);

/* The variant nearest to an entry's that lies in the job's space and that the device accepts, or
 * NULL. Where the job has fewer walkers than the entry, its work-groups are narrowed until they
 * keep as many compute units busy, as far as the space allows. Calls no driver. */
json_t *mb_fitted_winner(const mb_tuner_job *job, const json_t *entry);

#endif
