/* Fuzzes the reader of CSV files. The input is a file that needs a column `t`. */
#include "engine/base/table.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    mb_error error = {0};
    g_autofree char *text = mb_fuzz_text(bytes, size);
    g_autoptr(mb_csv) csv = mb_csv_parse("a.csv", text, "t", &error);
    mb_fuzz_check(csv, &error);
    g_assert(!csv || mb_csv_column(csv, "t") >= 0);
    for (size_t column = 0; csv && column < mb_csv_columns(csv); column++) {
        g_autofree double *numbers = mb_csv_numbers(csv, column, &error);
        mb_fuzz_check(numbers, &error);
    }
    return 0;
}
