/* The hash of text.h. */
#include "engine/base/text.h"

char *mb_text_hash(const char *text)
{
    char *digits = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    digits[MB_HASH_DIGITS] = '\0';
    return digits;
}
