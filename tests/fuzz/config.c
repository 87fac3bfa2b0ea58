/* Fuzzes the reader of configs. The input is a config, and a --set after the first NUL. */
#include "bench/config/config.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static const mb_setting *simulation(G_GNUC_UNUSED const mb_workload *workload)
{
    static const mb_setting settings[] = {
        {"beta", MB_REAL, "0.5", -1e308, 1e308, .list = true},
        {"steps", MB_INTEGER, "1", -1e19, 1e19, .list = true},
        {0},
    };
    return settings;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *text = (const char *)bytes;
    size_t length = strnlen(text, size);
    g_autofree char *set = length < size ? g_strndup(text + length + 1, size - length - 1) : NULL;
    char *sets[] = {set, NULL};
    mb_error error = {0};
    g_autoptr(mb_config) config =
        mb_config_parse("a.yaml", text, length, &(mb_arguments){.sets = sets}, simulation, &error);
    mb_fuzz_check(config, &error);
    g_assert(!config || json_array_size(config->problems) > 0);
    return 0;
}
