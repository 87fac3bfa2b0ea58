/* Fuzzes the parsers of integers, real numbers and durations. */
#include "engine/base/text.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autofree char *text = g_strndup((const char *)bytes, size);
    mb_error errors[3] = {0};
    int64_t integer = 0;
    double real = 0, seconds = 0;
    bool whole = mb_parse_integer(text, &integer, &errors[0]);
    bool number = mb_parse_real(text, &real, &errors[1]);
    mb_fuzz_check(whole, &errors[0]);
    mb_fuzz_check(number, &errors[1]);
    mb_fuzz_check(mb_parse_duration(text, &seconds, &errors[2]), &errors[2]);
    g_assert(!whole || !number || (double)integer == real);
    g_assert(isfinite(real) && isfinite(seconds) && seconds >= 0);
    return 0;
}
