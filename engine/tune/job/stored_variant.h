/* Chooses a variant for a job from the store of winners, without tuning. */
#ifndef MB_JOB_STORED_VARIANT_H
#define MB_JOB_STORED_VARIANT_H

#include "engine/tune/job/job.h"
#include "engine/tune/worker/client.h"

typedef struct {
    json_t *knobs; /* verified for the job; NULL if nothing stored passed */
    char *date;    /* the day when it was tuned */

    /* NULL for the job's own winner. Otherwise what the variant was borrowed from, such as "the
     * winner for L=16 with 4096 walkers", and whether it had to be changed. */
    char *origin;

    json_t *timed;       /* the store's entry if its time is this very job's, or else NULL */
    GPtrArray *failures; /* a sentence for each stored variant that did not pass */
} mb_stored_choice;

/* Verify the job's own winner or, failing that, the winners of the nearest problems, each as
 * mb_fitted_winner makes it. The job's number of walkers is fixed, and nothing is stored. */
mb_stored_choice mb_stored_variant(const mb_worker_setup *setup, const mb_tuner_job *job);
void mb_stored_choice_clear(mb_stored_choice *stored);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_stored_choice, mb_stored_choice_clear)

/* The variant nearest to an entry's that lies in the job's space and that the device accepts, or
 * NULL. Where the job has fewer walkers than the entry, its work-groups are narrowed until they
 * keep as many compute units busy, as far as the space allows. Calls no driver. */
json_t *mb_fitted_winner(const mb_tuner_job *job, const json_t *entry);

#endif
