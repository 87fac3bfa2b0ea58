/* The checks at the head of an exported source, under the C preprocessor. test_ship.sh has those of
 * the built-in workloads. */
#include "bench/report/export/option_checks.h"
#include "engine/device/source_hash.h"
#include "tests/support/testing.h"

static bool preprocesses(const char *checks, const char *options, const char *more)
{
    g_autofree char *hash = mb_source_hash("");
    g_autofree char *sealed = mb_sealed_options(options, hash);
    g_autofree char *script = g_strdup_printf(
        "printf %%s \"$0\" | ${CC:-cc} -E -w -x c - %s -DMUCA_BENCH_EXPORT=1 %s >/dev/null 2>&1",
        sealed, more);
    char *words[] = {"/bin/sh", "-c", script, (char *)checks, NULL};
    int status = 0;
    assert_true(g_spawn_sync(NULL, words, NULL, 0, NULL, NULL, NULL, NULL, &status, NULL));
    return status == 0;
}

static void a_macro_of_several_kinds_leaves_the_others_checked(void **unused)
{
    (void)unused;
    char *const lines[] = {"-DL=32 -DSHIFT=8", "-DL=48 -DSHIFT=-8", "-DL=64 -DSHIFT=none"};
    g_autoptr(GPtrArray) options = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        g_ptr_array_add(options, lines[i]);
    g_autoptr(GString) checks = g_string_new("");
    mb_append_option_checks(checks, options, "", "1");
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        assert_true(preprocesses(checks->str, lines[i], ""));
        assert_false(preprocesses(checks->str, lines[i], "-DL=16"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_macro_of_several_kinds_leaves_the_others_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
