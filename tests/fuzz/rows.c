/* Fuzzes the reader of tables without a known header, such as the data of users' kernels. */
#include "engine/base/table_reader.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autofree char *text = mb_fuzz_text(bytes, size);
    g_autoptr(mb_table_reader) rows =
        mb_table_reader_open(text, (mb_table_form){.numeric = true, .decimal_points = size % 2});
    mb_error error = {0};
    while (mb_table_reader_next(rows, &error)) {
        for (size_t column = 0; column < rows->row.count; column++) {
            double value = 0;
            mb_fuzz_check(mb_table_reader_real(rows, column, &value, &error), &error);
            g_assert(isfinite(value));
        }
    }
    mb_fuzz_check(!rows->failed, &error);
    return 0;
}
