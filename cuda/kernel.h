/* What kernel.cu and the host code, which is C, know of each other. */
#ifndef MB_CUDA_KERNEL_H
#define MB_CUDA_KERNEL_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The threads of a block and the rounds of Philox are cudamuca's. */
enum { MB_CUDA_BLOCK = 256, MB_CUDA_ROUNDS = 7 };

/* A launch covers steps begin … end − 1, counted from the start of the block with this counter. */
typedef struct {
    uint32_t counter[4];
    uint32_t first_walker, begin, end, float_sites;
} mb_cuda_steps;

/* `function` is for cudaLaunchKernel. Its arguments are the lattices, the bins, the table as a
 * buffer and as a texture object, the totals, and an mb_cuda_steps. */
typedef struct {
    unsigned L;
    bool thresholds; /* or else it accepts by expf */
    bool texture, shared_histogram;
    const void *function;
} mb_cuda_kernel;

/* All that are compiled in, ending with an L of 0. */
extern const mb_cuda_kernel mb_cuda_kernels[];

#ifdef __cplusplus
}
#endif

#endif
