/* Fuzzes the reader of files of starting weights. */
#include "physics/density_of_states/weights_file.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autofree char *text = mb_fuzz_text(bytes, size);
    const mb_spectrum spectrum = {4, 2, -8, 4, 4, (bool[]){true, false, true, true}};
    double ln_w[4] = {0};
    mb_error error = {0};
    mb_fuzz_check(mb_weights_parse(&spectrum, text, ln_w, &error), &error);
    g_assert(isfinite(ln_w[0] + ln_w[2] + ln_w[3]) && ln_w[1] == 0);
    return 0;
}
