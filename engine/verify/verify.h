/* Checks a variant against its workload's reference, in this process.
 * docs/verification-and-timing.md describes the checks. */
#ifndef MB_VERIFY_VERIFY_H
#define MB_VERIFY_VERIFY_H

#include "engine/verify/status.h"
#include "engine/workload/instance.h"

/* Keeps one problem's typical state and the reference's results, for any number of variants. An
 * operator's verifier serves one queue, and must be freed before it. */
typedef struct mb_verifier mb_verifier;

/* The problem's `walkers` must be a number. */
mb_verifier *mb_verifier_new(const mb_workload *workload, const json_t *problem, mb_error *error);

/* The same, but `announce` is called with "reference" before the host computes on its own, which
 * takes long for large walkers, and with "verify" afterwards. */
mb_verifier *mb_verifier_new_with_progress(const mb_workload *workload, const json_t *problem,
                                           void (*announce)(const char *stage, void *context),
                                           void *context, mb_error *error);
void mb_verifier_free(mb_verifier *verifier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_verifier, mb_verifier_free)

/* Plan, build and check one variant; `knobs` names every knob. Unless the status is MB_STATUS_OK,
 * `reason` says why. */
mb_status mb_verify(mb_verifier *verifier, mb_queue *queue, const json_t *knobs, mb_error *reason);

/* Check what only the built kernel shows: its arguments, and its needs against the device's limits.
 * mb_verify_program does so too. */
mb_status mb_verify_built(const mb_workload *workload, mb_program *program, const mb_plan *plan,
                          const mb_device *device, mb_error *reason);

/* Check a program that is already built. If it is right, `instance` receives the full-size instance
 * that was checked, holding typical walkers and no counts, ready to be timed. */
mb_status mb_verify_program(mb_verifier *verifier, mb_queue *queue, mb_program *program,
                            const json_t *knobs, mb_instance **instance, mb_error *reason);

/* Another such instance, of a program that has been checked; an operator's, by this verifier. */
mb_instance *mb_verified_instance(const mb_verifier *verifier, mb_queue *queue, mb_program *program,
                                  const json_t *knobs, mb_error *error);

/* The size of the problem's state on the host. */
uint64_t mb_verifier_bytes(const mb_verifier *verifier);

/* Collect and audit what such an instance has counted in its `steps` steps since the last audit.
 * Of an operator, compare the results of the last step. */
mb_status mb_verify_launch(mb_verifier *verifier, mb_instance *instance, uint64_t steps,
                           mb_error *reason);

/* Replay the last walkers of such an instance through every step that it has made, which checks
 * long launches against the reference too. Passes at once where that would take long, or where the
 * workload's chains may diverge from the reference's, and for an operator. */
mb_status mb_verify_replay(mb_verifier *verifier, mb_instance *instance, mb_error *reason);

#endif
