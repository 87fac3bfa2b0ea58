#ifndef MB_FUZZ_H
#define MB_FUZZ_H

#include "engine/base/error.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Input is either accepted, or refused with a message. */
static inline void mb_fuzz_check(bool accepted, const mb_error *error)
{
    g_assert(accepted || (error->fault == MB_BAD_INPUT && error->text[0]));
}

#endif
