/* Fuzzes the parsing and evaluation of integer expressions, such as constraints. */
#include "engine/base/expression.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autofree char *text = g_strndup((const char *)bytes, size);
    json_auto_t *words = json_pack("[ss]", "local", "n"), *none = json_array();
    const mb_variable variables[] = {{"n", none, false}, {"w", words, true}, {"any", NULL, false}};
    mb_error error = {0};
    g_autoptr(mb_expression) expression = mb_expression_new(text, variables, 3, &error);
    mb_fuzz_check(expression, &error);
    static const int64_t numbers[] = {0, -1, 16, INT64_MIN, INT64_MAX};
    for (size_t i = 0; expression && i < G_N_ELEMENTS(numbers); i++)
        mb_expression_holds(expression, (mb_operand[]){{NULL, numbers[i]}, {"local", 0}, {"x", 0}});
    return 0;
}
