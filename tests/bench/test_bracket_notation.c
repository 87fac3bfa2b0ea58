/* Values with their errors in brackets, and their alignment in tables. */
#include "bench/report/tables/table.h"
#include "bench/text/bracket_notation.h"
#include "tests/support/testing.h"

#include <math.h>

static void errors_have_two_digits(G_GNUC_UNUSED void **state)
{
    static const struct {
        double value, error;
        const char *text;
    } cases[] = {
        {1.08553, 0.00549, "1.0855(55)"},
        {-1.08553, 0.00549, "-1.0855(55)"},
        {12.3456, 0.0996, "12.35(10)"},
        {12.3456, 0.0994, "12.346(99)"},
        {12.3456, 0.001, "12.3456(10)"},
        {5.43, 1.23, "5.4(12)"},
        {1234.6, 12.3, "1235(12)"},
        {1234.6, 99.6, "1230(100)"},
        {12345.6, 123, "12350(120)"},
        {123456789, 6700, "1.234568(67)e8"},
        {1.2345e-12, 6.7e-15, "1.2345(67)e-12"},
        {-0.00001, 0.012, "0.000(12)"},
        {0, 3e-7, "0.0(30)e-7"},
        {2.0 / 3, 1e-17, "0.6666666666667(1)"},
        {-2, 0, "-2"},
        {1.5, NAN, "1.5"},
        {NAN, 0.1, ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = mb_bracket_notation(cases[i].value, cases[i].error);
        assert_string_equal(text, cases[i].text);
    }
}

static void assert_form(const mb_table *table, mb_table_format format, const char *part)
{
    g_autoptr(GString) text = g_string_new("");
    mb_table_append(table, format, text);
    assert_contains(text->str, part);
}

static void decimal_points_line_up(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_table) table = mb_table_new("x", NULL);
    mb_table_estimate(table, -1.0855, 0.0055);
    mb_table_estimate(table, 12.35, 0.1);
    mb_table_estimate(table, 1235, 12);
    assert_form(table, MB_TERMINAL, "\n  -1.0855(55)\n  12.35(10)\n1235(12)\n");
    assert_form(table, MB_LATEX,
                "$-$1.0855(55) \\\\\n12.35(10)\\phantom{00} \\\\\n"
                "1235\\rlap{(12)}\\phantom{.0855(55)} \\\\\n");
    assert_form(table, MB_CSV, "\n'-1.0855(55)\n"); /* or a spreadsheet would evaluate it */
    mb_table_estimate(table, 1.5e-7, 2e-8);
    assert_form(table, MB_LATEX, "(20)$\\times$10\\textsuperscript{$-$}\\textsuperscript{7}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_have_two_digits),
        cmocka_unit_test(decimal_points_line_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
