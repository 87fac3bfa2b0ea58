/* The hash of a kernel source changes with all that the compiler acts on, and with nothing else. */
#include "engine/device/source_hash.h"
#include "tests/support/testing.h"

#define GUARDED(hash) "#ifndef PASTED_" hash "\n#define PASTED_" hash "\nint a;\n#endif\n"

static void assert_pairs(const char *const pairs[][2], size_t count, bool alike)
{
    for (size_t i = 0; i < count; i++) {
        g_autofree char *left = mb_source_hash(pairs[i][0]);
        g_autofree char *right = mb_source_hash(pairs[i][1]);
        if (g_str_equal(left, right) != alike)
            fail_msg("'%s' and '%s' must hash %s", pairs[i][0], pairs[i][1],
                     alike ? "alike" : "apart");
    }
}

static void comments_layout_and_paths_do_not_count(G_GNUC_UNUSED void **state)
{
    static const char *const pairs[][2] = {
        {"int a;", "/* it's \"one\n */ int/**/a; // two /*\n\n"},
        {"f(a, b);", "f(\n    a,b\r\n) ;"},
        {"#define A a + b\nA", "  #define A a \\\n + /* and\n so on */ b // sum\n\nA"},
        {"int a;\nint b;", "#line 1 \"x.cl\"\nint a;\n#line 7 \"y.cl\"\nint b;"},
        {GUARDED("0123456789abcdef"), GUARDED("fedcba9876543210")},
        {"a;", "a; // no __LINE__ \\\n b;"},
    };
    assert_pairs(pairs, G_N_ELEMENTS(pairs), true);
}

static void all_else_counts(G_GNUC_UNUSED void **state)
{
    static const char *const pairs[][2] = {
        {"int a;", "int b;"},
        {"int a;", "inta;"},
        {"a - -b", "a --b"},
        {"#define A (x) x\n", "#define A(x) x\n"},
        {"#define A 1\n+ 2", "#define A 1 + 2"},
        {"#define A f();\ng();", "#define A f(); g();"},
        {"f(\"a /* b */\")", "f(\"a /* c */\")"},
        {"f(\"a  b\")", "f(\"a b\")"},
        {"f('\"', \"//\", 1)", "f('\"', \"//\", 2)"},
        {"f(\"\\\"//\", 1)", "f(\"\\\"//\", 2)"},
        {"a = __LINE__;", "\na = __LINE__;"},
        {GUARDED("0123456789abcdef") GUARDED("0123456789abcdef"),
         GUARDED("0123456789abcdef") GUARDED("fedcba9876543210")},
        {MB_HASHED_COMMENT "1 */", MB_HASHED_COMMENT "2 */"},
    };
    assert_pairs(pairs, G_N_ELEMENTS(pairs), false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(comments_layout_and_paths_do_not_count),
        cmocka_unit_test(all_else_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
