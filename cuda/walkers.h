/* One kernel's walkers on the card: their buffers, and timed launches. */
#ifndef MB_CUDA_WALKERS_H
#define MB_CUDA_WALKERS_H

#include "cuda/kernel.h"
#include "engine/device/queue.h"
#include "engine/workload/problem.h"

/* A problem's typical state. Its lattices and bins are on the card too, in the kernel's layout,
 * which fills up the last block. */
typedef struct {
    mb_problem *problem;
    mb_state *state;
    size_t threads;
    void *lattices, *bins;
} mb_cuda_start;

mb_cuda_start *mb_cuda_start_new(const json_t *problem, mb_error *error);
void mb_cuda_start_free(mb_cuda_start *start);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_cuda_start, mb_cuda_start_free)

typedef struct mb_cuda_walkers mb_cuda_walkers;

/* A copy of `start`, which is borrowed. */
mb_cuda_walkers *mb_cuda_walkers_new(const mb_cuda_kernel *kernel, const mb_cuda_start *start,
                                     mb_error *error);
void mb_cuda_walkers_free(mb_cuda_walkers *walkers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_cuda_walkers, mb_cuda_walkers_free)

/* The longest launch in which no 32-bit count can wrap. */
uint64_t mb_cuda_max_steps(const mb_cuda_kernel *kernel, const mb_cuda_start *start);

/* One launch of at most so many steps. Waits for it, and adds its counts to the tally of `into`. */
bool mb_cuda_launch(mb_cuda_walkers *walkers, uint64_t steps, mb_state *into, mb_timing *timing,
                    mb_error *error);

/* Copy the spins and the bins from the card. */
bool mb_cuda_save(const mb_cuda_walkers *walkers, mb_state *into, mb_error *error);

#endif
