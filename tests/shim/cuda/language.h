/* What CUDA adds to C++, as far as cuda/kernel.cu uses it, so that a host compiler can build that
 * file as it is. Blocks run one after another, and their threads in turn, up to the next barrier.
 */
#ifndef MB_SHIM_CUDA_LANGUAGE_H
#define MB_SHIM_CUDA_LANGUAGE_H

#include "tests/shim/cuda/cuda_runtime_api.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif
extern dim3 threadIdx, blockIdx;
void imitated_barrier(void);
int imitated_fetch(cudaTextureObject_t texture, int index);
#ifdef __cplusplus
}

#  define __global__
#  define __device__
#  define __forceinline__ inline
#  define __launch_bounds__(threads)
#  define __shared__ static
#  define __syncthreads imitated_barrier

template <typename word> static inline word tex1Dfetch(cudaTextureObject_t texture, int index)
{
    return imitated_fetch(texture, index);
}

static inline uint32_t atomicAdd(uint32_t *counter, uint32_t count)
{
    return (*counter += count) - count;
}

static inline float __int_as_float(int bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
#endif

#endif
