/* An error's fields, and the message that is made of them. */
#include "engine/base/error.h"
#include "tests/support/testing.h"

#include <string.h>

static mb_error error;

static void assert_fields(const char *place, const char *key, const char *cause, const char *remedy)
{
    assert_string_equal(error.place, place);
    assert_string_equal(error.key, key);
    assert_string_equal(error.cause, cause);
    assert_string_equal(error.remedy, remedy);
}

static void the_format_marks_the_fields(G_GNUC_UNUSED void **state)
{
    mb_refuse(&error, "%s" MB_CAUSE "%d is odd" MB_REMEDY "Use %d", "L", 5, 6);
    assert_fields("", "L", "5 is odd", "Use 6");
    mb_error_in_section(&error, "problem");
    mb_error_prefix(&error, "run.yaml:%d: ", 3);
    mb_error_add_remedy(&error, "Or use %d", 4);
    assert_fields("run.yaml:3: ", "problem.L", "5 is odd", "Use 6. Or use 4");
    assert_string_equal(error.text, "run.yaml:3: problem.L: 5 is odd. Use 6. Or use 4");
    assert_int_equal(error.fault, MB_BAD_INPUT);

    mb_fail(&error, "it broke");
    assert_fields("", "", "it broke", "");
    assert_string_equal(error.text, "it broke");
}

static void what_users_wrote_stays_in_its_field(G_GNUC_UNUSED void **state)
{
    const char *typed = "a: b. C"
                        "d" MB_CAUSE MB_REMEDY "e";
    mb_refuse(&error, "%s" MB_CAUSE "%s" MB_REMEDY "%s", typed, typed, typed);
    assert_fields("", typed, typed, typed);
    mb_refuse(&error, "%s", typed);
    assert_fields("", "", typed, "");
}

static void a_new_key_makes_the_old_one_part_of_the_cause(G_GNUC_UNUSED void **state)
{
    mb_refuse(&error, "x" MB_CAUSE "no number" MB_REMEDY "Give one");
    mb_error_prefix(&error, "data.csv:2: ");
    mb_error_blame(&error, "kernel.%s", "file");
    assert_fields("", "kernel.file", "data.csv:2: x: no number", "Give one");
}

static void fields_survive_json(G_GNUC_UNUSED void **state)
{
    mb_error sent;
    mb_refuse(&sent, "L" MB_CAUSE "%s" MB_REMEDY "Use 6", "bad \xff byte");
    mb_error_prefix(&sent, "rank 1: ");
    json_auto_t *fields = mb_error_json(&sent);
    mb_error_from_json(&error, fields);
    assert_fields("rank 1: ", "L", "bad � byte", "Use 6");
    assert_int_equal(error.fault, MB_BAD_INPUT);
}

static void a_long_cause_is_cut_between_characters(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) cause = g_string_new("");
    while (cause->len < 2 * sizeof error.cause)
        g_string_append(cause, "β");
    mb_fail(&error, "%s" MB_REMEDY "Shorten it", cause->str);
    assert_true(g_utf8_validate(error.cause, -1, NULL) && g_utf8_validate(error.text, -1, NULL));
    assert_string_equal(error.remedy, "Shorten it");
}

static void a_remedy_may_fill_the_message(G_GNUC_UNUSED void **state)
{
    g_autofree char *choices = g_strnfill(sizeof error.text - 100, 'x');
    mb_refuse(&error, "nothing matches" MB_REMEDY "Choose among %s", choices);
    assert_contains(error.text, choices);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_format_marks_the_fields),
        cmocka_unit_test(what_users_wrote_stays_in_its_field),
        cmocka_unit_test(a_new_key_makes_the_old_one_part_of_the_cause),
        cmocka_unit_test(fields_survive_json),
        cmocka_unit_test(a_long_cause_is_cut_between_characters),
        cmocka_unit_test(a_remedy_may_fill_the_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
