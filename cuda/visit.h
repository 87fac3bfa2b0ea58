/* The CUDA program's answer to a worker's `visit`: verify a variant if it is new, load its walkers,
 * warm them up, and time one launch. */
#ifndef MB_CUDA_VISIT_H
#define MB_CUDA_VISIT_H

#include "cuda/kernel.h"
#include "engine/verify/status.h"

/* The settings and the knobs of muca-ising2d that a kernel stands for, less those that are not
 * compiled in: new references. */
json_t *mb_cuda_settings(const mb_cuda_kernel *kernel);
json_t *mb_cuda_knobs(const mb_cuda_kernel *kernel);

/* It keeps the problems' states, and knows which kernels have been verified on each. */
typedef struct mb_cuda_timer mb_cuda_timer;

/* `announce` hears of each stage, as engine/tune/worker/worker.h names them. */
mb_cuda_timer *mb_cuda_timer_new(void (*announce)(const char *stage));
void mb_cuda_timer_free(mb_cuda_timer *timer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_cuda_timer, mb_cuda_timer_free)

/* The launch has the request's `steps`, if there are any and they do not take far too long.
 * Otherwise it takes as long as an OpenCL launch would. */
mb_status mb_cuda_visit(mb_cuda_timer *timer, const json_t *request, json_t *answer,
                        mb_error *reason);

#endif
