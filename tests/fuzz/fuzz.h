/* What the fuzzers share: their entry point, and the check that a refusal has a message. */
#ifndef MB_FUZZ_FUZZ_H
#define MB_FUZZ_FUZZ_H

#include "engine/base/text.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Input is either accepted, or refused with a message. */
static inline void mb_fuzz_check(bool accepted, const mb_error *error)
{
    g_assert(accepted || (error->fault == MB_BAD_INPUT && error->text[0]));
}

/* The bytes as a reader gets them; empty if they are no text. Release with g_free. */
static inline char *mb_fuzz_text(const uint8_t *bytes, size_t size)
{
    char *text = mb_decode_text((const char *)bytes, size, NULL);
    return text ? text : g_strdup("");
}

#endif
