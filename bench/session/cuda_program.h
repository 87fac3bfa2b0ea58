/* The CUDA program as a worker, on the card that OpenCL uses; see cuda/main.c. */
#ifndef MB_SESSION_CUDA_PROGRAM_H
#define MB_SESSION_CUDA_PROGRAM_H

#include "engine/tune/worker/client.h"

/* The `runtime` of a device under CUDA. */
#define MB_CUDA_RUNTIME "CUDA"

typedef struct {
    mb_worker_setup worker;
    mb_device device; /* the card under CUDA */
    json_t *card;     /* the program's answer to `describe` */
    char **argv;
} mb_cuda_program;

/* Start the program that lies beside this one, and have it find the OpenCL device among its cards.
 * `like` gives the deadlines and `stop`. The program has ended again when this returns. If CUDA
 * cannot be timed on that very device, `reason` says why. */
bool mb_cuda_program_find(const mb_device *opencl, const mb_worker_setup *like,
                          mb_cuda_program *program, mb_error *reason);
void mb_cuda_program_clear(mb_cuda_program *program);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_cuda_program, mb_cuda_program_clear)

#endif
