/* Numbers, durations and paths are parsed exactly, and words are matched and replaced. */
#include "engine/base/files.h"
#include "engine/base/text.h"
#include "tests/support/testing.h"

#include <inttypes.h>
#include <math.h>

static mb_error error;

static void assert_integer(const char *text, int64_t expected)
{
    int64_t value = 0;
    assert_ok(mb_parse_integer(text, &value, &error), error);
    assert_int_equal(value, expected);
}

static void assert_seconds(const char *text, double expected)
{
    double value = 0;
    assert_ok(mb_parse_duration(text, &value, &error), error);
    assert_near(value, expected, 1e-9);
}

static void integers_are_exact(G_GNUC_UNUSED void **state)
{
    assert_integer("9_223_372_036_854_775_807", INT64_MAX);
    assert_integer("9.007199254740993e15", 9007199254740993);
    assert_integer(" -2.50E+1 ", -25);
    assert_integer("1600e-2", 16);
    assert_integer("16,0", 16);
    assert_integer("0e99999999999999999999", 0);
    assert_integer("2^62", INT64_C(1) << 62);
    assert_integer("0xFf", 255);
    assert_integer("08", 8);
    static const char *const bad[][2] = {
        {"", "not a whole"},      {"1e-1", "not a whole"},
        {"1e", "not a whole"},    {"_1", "not a whole"},
        {"1__0", "not a whole"},  {"0x", "not a whole"},
        {"1 000", "not a whole"}, {"16k", "not a whole"},
        {"2^63", "too large"},    {"9223372036854775808", "too large"},
        {"1e19", "too large"},    {"1,000,000", "ambiguous"},
        {"26.624", "ambiguous"},  {"010", "ambiguous"},
    };
    int64_t value = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        assert_false(mb_parse_integer(bad[i][0], &value, &error));
        assert_contains(error.text, bad[i][1]);
    }
}

static void any_integer_survives_any_spelling(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 5000; trial++) {
        uint64_t high = g_rand_int(random), bits = high << 32 | g_rand_int(random);
        int64_t number = (int64_t)(bits >> g_rand_int_range(random, 1, 64));
        g_autoptr(GString) text = g_string_new("");
        g_string_printf(text, "%" PRId64, number);
        int shift = g_rand_int_range(random, 0, (int)text->len);
        g_autofree char *scientific = g_strdup_printf(
            "-%.*s.%se%d", (int)text->len - shift, text->str, text->str + text->len - shift, shift);
        assert_integer(scientific, -number);
        for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
            g_string_insert_c(text, at, '_');
        assert_integer(text->str, number);
    }
}

static void any_real_survives_either_decimal_mark(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    double value = 0;
    for (int trial = 0; trial < 5000; trial++) {
        double number = g_rand_double_range(random, -1, 1);
        number = ldexp(number, g_rand_int_range(random, -99, 99));
        g_autofree char *text = g_strdup_printf("%.17g", number);
        assert_ok(mb_parse_real(trial % 2 ? text : g_strdelimit(text, ".", ','), &value, &error),
                  error);
        assert_true(value == number);
    }
    static const char *const bad[] = {"1,500", "nan", "inf", "1e999", ".", "1.5.2", "0x1p3", "1,"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        assert_false(mb_parse_real(bad[i], &value, &error));
}

static void durations_add_up(G_GNUC_UNUSED void **state)
{
    assert_seconds("90", 90);
    assert_seconds("1e2 s", 100);
    assert_seconds("3 Minutes", 180);
    assert_seconds("0,5h", 1800);
    assert_seconds("1d 2h3m 4s 500ms", 93784.5);
    assert_seconds("48:00:01", 172801);
    assert_seconds("1-02:03:04", 93784);
    static const char *const bad[] = {"",     "m",       "1h30",    "30s1m",  "1m1m",     "-3m",
                                      "3 mo", "1:60:00", "1:2:3:4", "1,500s", "1:00-0:0", "1 2"};
    double seconds = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        if (mb_parse_duration(bad[i], &seconds, &error))
            fail_msg("accepted '%s'", bad[i]);
}

static void the_nearest_word_is_near(G_GNUC_UNUSED void **state)
{
    static const char *const known[] = {"L", "seed", "search", "search_seed", "budget", NULL};
    assert_string_equal(mb_nearest_word("serach", known), "search");
    assert_string_equal(mb_nearest_word("SearchSeed", known), "search_seed");
    assert_string_equal(mb_nearest_word("budget_seconds", known), "budget");
    assert_null(mb_nearest_word("N", known));
    assert_null(mb_nearest_word("temperature", known));
    assert_int_equal(mb_choose_word("key", "Search-Seed", known, &error), 3);
    assert_int_equal(mb_choose_word("key", "x", known, &error), -1);
    assert_contains(error.text, "unknown key 'x'. Choose from L, seed, search,");
}

static void paths_become_absolute(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][3] = {
        {"a.cl", "/k", "/k/a.cl"},    {"./a//b/", "/k/", "/k/a/b"},
        {"../a", "/k/l", "/k/a"},     {"/a/./b/..", "/k", "/a"},
        {"../../../a", "/k", "/a"},   {"..", "/k", "/"},
        {".../..a", "/", "/.../..a"}, {"", "/k", "/k"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = mb_absolute_path(cases[i][0], cases[i][1]);
        assert_string_equal(path, cases[i][2]);
    }
    g_autofree char *here = mb_absolute_path("absent/../Makefile", NULL);
    g_autofree char *below = mb_absolute_path("../Makefile", "tests");
    assert_true(g_path_is_absolute(here) && mb_same_file(here, "Makefile"));
    assert_string_equal(below, here);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_are_exact),
        cmocka_unit_test(any_integer_survives_any_spelling),
        cmocka_unit_test(any_real_survives_either_decimal_mark),
        cmocka_unit_test(durations_add_up),
        cmocka_unit_test(the_nearest_word_is_near),
        cmocka_unit_test(paths_become_absolute),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
