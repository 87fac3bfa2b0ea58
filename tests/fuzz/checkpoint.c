/* Fuzzes the reader of checkpoints.
 * The input is a checkpoint without its checksum, which is added so that the parser gets past it.
 */
#include "engine/simulate/checkpoint.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, bytes, (gssize)size);
    guint8 digest[32];
    g_checksum_get_digest(checksum, digest, &(gsize){sizeof digest});
    g_autoptr(GByteArray) file = g_byte_array_append(g_byte_array_new(), bytes, (guint)size);
    g_byte_array_append(file, digest, sizeof digest);

    g_auto(mb_checkpoint) checkpoint = {json_pack("{si}", "L", 4), .state = mb_state_new(0, 2)};
    mb_state_add(checkpoint.state, "bin", MB_SUMMARY, 4, 1, NULL);
    const GArray *list = mb_checkpoint_list(&checkpoint, "list", 8);
    FILE *stream = fmemopen(file->data, file->len, "rb");
    mb_error error = {0};
    mb_fuzz_check(mb_checkpoint_parse(&checkpoint, stream, &error), &error);
    (void)fclose(stream);
    g_assert(list->len <= size / 8);
    return 0;
}
