/* Fuzzes the reader of variants files, and the space that is built from one. */
#include "bench/config/variants.h"
#include "engine/base/text.h"
#include "engine/tune/space/space.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    mb_error error = {0};
    g_autofree char *text = mb_decode_text((const char *)bytes, size, &error);
    json_auto_t *description = text ? mb_variants_parse("v", text, &(mb_setting){0}, &error) : NULL;
    json_auto_t *facts = json_pack("{siss}", "L", 16, "device", "cpu");
    g_autoptr(mb_space) space = description ? mb_space_new(description, facts, &error) : NULL;
    mb_fuzz_check(space, &error);
    if (space) {
        size_t last = mb_space_size(space) - 1;
        g_assert(mb_space_find_indices(space, mb_space_indices(space, last)) == (int64_t)last);
    }
    return 0;
}
