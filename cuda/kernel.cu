/* Multicanonical sampling of the 2D Ising model in CUDA, with a walker in each thread and a byte
 * for each spin.
 *
 * It is timed against the plain layout of kernels/muca-ising2d/kernel.cl, so it must do the same
 * work in the same way. What is a -D option there is a template argument here. The README beside
 * that kernel has the maths and the layout of the arguments. */
#include "cuda/kernel.h"
#include "physics/random/stream.h"

#include <Random123/philox.h>

static __device__ __forceinline__ philox4x32_ctr_t draw(const mb_cuda_steps &run, uint32_t block,
                                                        uint32_t walker)
{
    const philox4x32_ctr_t counter = {
        {run.counter[0] + block, run.counter[1], run.counter[2], run.counter[3]}};
    const philox4x32_key_t key = {{walker, MB_STREAM_KEY}};
    return philox4x32_R(MB_CUDA_ROUNDS, counter, key);
}

static __device__ __forceinline__ float uniform(uint32_t word)
{
    return (float)(1 | word >> 8) * (1.0F / (1 << 24));
}

template <bool TEXTURE>
static __device__ __forceinline__ int entry(const int *table, cudaTextureObject_t texture,
                                            int index)
{
    return TEXTURE ? tex1Dfetch<int>(texture, index) : table[(uint32_t)index];
}

template <bool THRESHOLDS, bool TEXTURE>
static __device__ __forceinline__ bool accepts(const int *table, cudaTextureObject_t texture,
                                               int bin, int move, uint32_t word)
{
    if (THRESHOLDS) {
        const uint32_t threshold = (uint32_t)entry<TEXTURE>(table, texture, bin + bin + move);
        return (word >> 2 < (threshold ^ ((uint32_t)move & 0x80000000U))) | (move == 0);
    }
    return uniform(word) < expf(__int_as_float(entry<TEXTURE>(table, texture, bin + move)) -
                                __int_as_float(entry<TEXTURE>(table, texture, bin)));
}

/* A total is two words, low then high. A global histogram needs only the low one, because the host
 * collects it after each launch. */
template <bool SHARED>
static __device__ __forceinline__ void add_total(uint32_t *totals, uint32_t bin, int count)
{
    const uint32_t before = atomicAdd(totals + 2 * bin, (uint32_t)count);
    const int carry = SHARED ? (before + (uint32_t)count < before) - (count < 0) : 0;
    if (carry)
        atomicAdd(totals + 2 * bin + 1, (uint32_t)carry);
}

/* The threads of a block interleave their lattices, so that they reach the shared site in one
 * coalesced access. A block of random words serves four steps. Those of them that lie outside the
 * launch are idle: they flip nothing, and their counts are taken back. */
template <uint32_t L, bool THRESHOLDS, bool TEXTURE, bool SHARED>
__global__ void __launch_bounds__(MB_CUDA_BLOCK)
    muca(uint8_t *__restrict__ lattices, int *__restrict__ bins, const int *__restrict__ table,
         cudaTextureObject_t texture, uint32_t *__restrict__ totals, mb_cuda_steps run)
{
    const uint32_t N = L * L;
    __shared__ uint32_t histogram[N + 1];
    if (SHARED) {
        for (uint32_t i = threadIdx.x; i <= N; i += MB_CUDA_BLOCK)
            histogram[i] = 0;
        __syncthreads();
    }
    const uint32_t walker = blockIdx.x * MB_CUDA_BLOCK + threadIdx.x;
    uint8_t *spins = lattices + (size_t)blockIdx.x * MB_CUDA_BLOCK * N + threadIdx.x;
    int bin = bins[walker];
    if (run.begin)
        add_total<SHARED>(totals, bin, -(int)run.begin);

    for (uint32_t block = 0; block < (run.end + 3) / 4; block++) {
        const philox4x32_ctr_t sites = draw(run, block, MB_SHARED_WALKER);
        const philox4x32_ctr_t own = draw(run, block, run.first_walker + walker);
#pragma unroll
        for (uint32_t phase = 0; phase < 4; phase++) {
            const bool live = 4 * block + phase - run.begin < run.end - run.begin;
            const uint32_t site = run.float_sites ? (uint32_t)(uniform(sites.v[phase]) * (float)N)
                                                  : (uint32_t)((uint64_t)sites.v[phase] * N >> 32);
            const uint32_t left = site % L == 0 ? site + L - 1 : site - 1;
            const uint32_t right = site % L == L - 1 ? site + 1 - L : site + 1;
            const uint8_t spin = spins[site * MB_CUDA_BLOCK];
            const int unlike = (spin ^ spins[left * MB_CUDA_BLOCK]) +
                               (spin ^ spins[right * MB_CUDA_BLOCK]) +
                               (spin ^ spins[(site + N - L) % N * MB_CUDA_BLOCK]) +
                               (spin ^ spins[(site + L) % N * MB_CUDA_BLOCK]);
            const int move = live ? 2 - unlike : 0;
            const bool accepted =
                accepts<THRESHOLDS, TEXTURE>(table, texture, bin, move, own.v[phase]);
            spins[site * MB_CUDA_BLOCK] = spin ^ (accepted & live);
            bin = accepted ? bin + move : bin;
            if (SHARED)
                atomicAdd(&histogram[bin], 1U);
            else
                add_total<false>(totals, bin, 1);
        }
    }

    bins[walker] = bin;
    if (run.end % 4)
        add_total<SHARED>(totals, bin, (int)(run.end % 4) - 4);
    if (SHARED) {
        __syncthreads();
        for (uint32_t i = threadIdx.x; i <= N; i += MB_CUDA_BLOCK)
            if (histogram[i])
                add_total<true>(totals, i, (int)histogram[i]);
    }
}

/* clang-format off */
#define KERNEL(L, thresholds, texture, shared) \
    {L, thresholds, texture, shared, (const void *)muca<L, thresholds, texture, shared>}
#define VARIANTS(L, thresholds) \
    KERNEL(L, thresholds, false, false), KERNEL(L, thresholds, false, true), \
    KERNEL(L, thresholds, true, false), KERNEL(L, thresholds, true, true)

const mb_cuda_kernel mb_cuda_kernels[] = {
    VARIANTS(8, false), VARIANTS(16, false), VARIANTS(32, false),
    VARIANTS(8, true), VARIANTS(16, true), VARIANTS(32, true),
    {0, false, false, false, 0},
};
/* clang-format on */
