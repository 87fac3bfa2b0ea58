/* The CUDA runtime: its errors, and the choice of a card. */
#ifndef MB_CUDA_CARD_H
#define MB_CUDA_CARD_H

#include "engine/base/error.h"
#include "engine/base/json.h"

#include <cuda_runtime_api.h>

/* Whether a call has succeeded. `doing` follows "while". */
bool mb_cuda_ok(cudaError_t status, const char *doing, mb_error *error);

/* Use the card that `wanted` describes by its `uuid`, `pci` and `units`, or the first card if that
 * is NULL. Returns its `name`, the versions `driver` and `toolkit`, and whether it is `exclusive`
 * to one process. Fails if the program has no code for the card. */
json_t *mb_cuda_open(const json_t *wanted, mb_error *error);

#endif
