/* Verifying and timing the variants of a user's kernel, in this process. A reason with the fault
 * MB_BAD_INPUT points to a mistake in the description, so it holds for every variant. */
#ifndef MB_CUSTOM_KERNEL_VERIFY_AND_TIME_H
#define MB_CUSTOM_KERNEL_VERIFY_AND_TIME_H

#include "engine/custom_kernel/custom.h"
#include "engine/verify/status.h"

/* Keeps the inputs and the expected results of the last few problems. No more than these are raced
 * together. */
typedef struct mb_kernel_verifier mb_kernel_verifier;
enum { MB_KEPT_PROBLEMS = 4 };

/* One verified variant, ready to be timed. */
typedef struct mb_verified_kernel mb_verified_kernel;

/* `description` is of a sealed mb_custom. `queue` is borrowed. */
mb_kernel_verifier *mb_kernel_verifier_new(const json_t *description, mb_queue *queue,
                                           mb_error *error);
void mb_kernel_verifier_free(mb_kernel_verifier *verifier);
const mb_workload *mb_kernel_verifier_workload(const mb_kernel_verifier *verifier);

/* Whether a program has the kernel, with the described arguments. The calls below rely on it. */
bool mb_kernel_verifier_check_signature(const mb_kernel_verifier *verifier, mb_program *program,
                                        mb_error *reason);

/* One unchecked launch, for drivers that compile at the first launch. Large problems are
 * skipped. */
void mb_kernel_verifier_warm(mb_kernel_verifier *verifier, mb_program *program,
                             const json_t *problem, const json_t *knobs);

/* Check a built variant. If it is right, `kernel` is set; it borrows `verifier` and `program`. */
mb_status mb_kernel_verifier_verify(mb_kernel_verifier *verifier, mb_program *program,
                                    const json_t *problem, const json_t *knobs,
                                    mb_verified_kernel **kernel, mb_error *reason);
void mb_verified_kernel_free(mb_verified_kernel *kernel);

/* The launches that take about 75 ms, with the copies between them. */
uint64_t mb_verified_kernel_launches_per_sample(const mb_verified_kernel *kernel);

/* Launch it so many times, each from the buffers' initial contents, and check the last. `timing` is
 * of the launches alone. */
mb_status mb_verified_kernel_run(mb_verified_kernel *kernel, uint64_t launches, mb_timing *timing,
                                 mb_error *reason);

#endif
