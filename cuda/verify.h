/* Checks a CUDA kernel against the C reference, as engine/verify/ checks an OpenCL variant. */
#ifndef MB_CUDA_VERIFY_H
#define MB_CUDA_VERIFY_H

#include "cuda/walkers.h"
#include "engine/verify/status.h"

/* Compare a few blocks of walkers whole, with their histogram, and then samples of `full`. */
mb_status mb_cuda_verify(const mb_cuda_kernel *kernel, const mb_cuda_start *full, mb_error *reason);

/* Whether a tally holds one possible count for each of so many steps of each walker. */
mb_status mb_cuda_audit(const mb_cuda_start *start, const mb_state *got, uint64_t steps,
                        mb_error *reason);

#endif
