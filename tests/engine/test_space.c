/* A space of variants has the points that its knobs and constraints allow. */
#include "engine/tune/space/space.h"
#include "tests/support/testing.h"

static mb_error error;

/* JSON with ' for " and ` for '. */
static json_t *parse(const char *text)
{
    g_autofree char *proper = g_strdelimit(g_strdelimit(g_strdup(text), "'", '"'), "`", '\'');
    json_t *value = json_loads(proper, 0, NULL);
    assert_non_null(value);
    return value;
}

static mb_space *space_with(const char *members)
{
    g_autofree char *text = g_strdup_printf(
        "{'knobs': {'weights': ['global', 'local'], 'histogram': ['global', 'local', 'private'],"
        "           'group': [4, 1, 2, 8]},"
        " 'words': {'measure': ['histogram', 'transitions'], 'walkers': ['auto']}, %s}",
        members);
    json_auto_t *description = parse(text);
    json_auto_t *facts = parse("{'L': 16, 'walkers': 'auto', 'measure': 'histogram',"
                               " 'device': 'cpu', 'exact': true}");
    return mb_space_new(description, facts, &error);
}

static void assert_refused(const char *members, const char *cause)
{
    assert_null(space_with(members));
    assert_int_equal(error.fault, MB_BAD_INPUT);
    assert_contains(error.text, cause);
}

static void constraints_allow_the_right_points(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *constraint;
        size_t size;
    } cases[] = {
        {"1", 24},
        {"histogram == private || weights != local", 16},
        {"private == histogram", 8},
        {"histogram == `local` && weights == (local)", 4},
        {"weights == histogram", 8},
        {"measure == histogram && histogram != global", 16},
        {"histogram == measure && group == 1", 6},
        {"measure == transitions || group > 2", 12},
        {"device == gpu || group * L <= 32", 12},
        {"walkers == auto || walkers % group == 0", 24},
        {"exact && !(group - 1)", 6},
        {"2 <= group <= 4", 12},
        {"(2 <= group) <= 4", 24},
        {"1 < group > 2", 12},
        {"1 < group < 8 < L", 12},
        {"group == 2 == L / 8", 6},
        {"2 < group == 8", 6},
        {"(2 < group) == 1", 12},
        {"weights == histogram == local", 4},
        {"weights == local != histogram", 8},
        {"!(1 < group < 8 / (group - 1))", 18},
        {"8 / (group - 1) >= 0", 18},
        {"group * 4611686018427387904 != 0", 6},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *members = g_strdup_printf("'constraints': ['%s']", cases[i].constraint);
        g_autoptr(mb_space) space = space_with(members);
        if (!space || mb_space_size(space) != cases[i].size)
            fail_msg("%s: %s", cases[i].constraint, space ? "wrong size" : error.text);
    }
}

static void mistakes_are_named(G_GNUC_UNUSED void **state)
{
    assert_refused("'constraints': ['gruop > 1']", "name 'gruop'. Did you mean 'group'?");
    assert_refused("'constraints': ['histgram == local']", "Did you mean 'histogram'?");
    assert_refused("'constraints': ['histogram == privat']", "Did you mean 'private'?");
    assert_refused("'constraints': ['measure == `transition`']", "Did you mean 'transitions'?");
    assert_refused("'constraints': ['device == gpus']", "Did you mean 'gpu'?");
    assert_refused("'constraints': ['weights == private']", "unknown value of weights");
    assert_refused("'constraints': ['weights < 2']", "'weights' is not a number");
    assert_refused("'constraints': ['weights == 2']", "'weights' is not a number");
    assert_refused("'constraints': ['weights == local < 2']", "'local' is not a number");
    assert_refused("'constraints': ['group = 2']", "expected an operator");
    assert_refused("'constraints': ['(group']", "')' at the end");
    assert_refused("'constraints': ['']", "expected a number");
    assert_refused("'only': {'weight': ['local']}", "Did you mean 'weights'?");
    assert_refused("'only': {'weights': ['private']}", "no value 'private'");
}

static void an_empty_space_names_its_constraints(G_GNUC_UNUSED void **state)
{
    assert_refused("'only': {'group': [8]}, 'constraints': ['L > 2', 'group < 8', 'group > 1']",
                   "the constraint 'group < 8'.");
    assert_refused("'only': {'group': [8]},"
                   "'constraints': ['weights == local || group < 8', 'L > 2', 'weights == global']",
                   "constraints 'weights == local || group < 8' and 'weights == global'.");
}

static void points_can_be_found_again(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_space) space =
        space_with("'only': {'group': [48, 2, 2], 'histogram': ['private', 'local']},"
                   "'constraints': ['histogram != global', 'group < 9 || weights == local']");
    json_auto_t *groups = parse("[2, 48]"), *rows = json_array();
    assert_true(json_equal(mb_space_knob_values(space, 2), groups));
    assert_int_equal(mb_space_size(space), 6);
    for (size_t point = 0; point < 6; point++) {
        json_array_insert_new(rows, 0, mb_space_knobs(space, point));
        assert_int_equal(mb_space_find(space, json_array_get(rows, 0)), point);
    }
    g_autoptr(mb_space) listed = mb_space_from_rows(rows, &error);
    for (size_t row = 0; row < 6; row++)
        assert_int_equal(mb_space_find(listed, json_array_get(rows, row)), row);
    json_auto_t *excluded = parse("{'weights': 'global', 'histogram': 'local', 'group': 48}");
    assert_int_equal(mb_space_find(space, excluded), -1);
    assert_int_equal(mb_space_find(listed, excluded), -1);
    json_array_append(rows, json_array_get(rows, 1));
    assert_null(mb_space_from_rows(rows, &error));
    assert_contains(error.text, "rows 2 and 7");
}

static void defaults_are_the_first_declared_values(G_GNUC_UNUSED void **state)
{
    json_auto_t *description =
        parse("{'knobs': {'a': [4, 1], 'b': ['x', 'y']}, 'only': {'a': [1]}}");
    json_auto_t *partial = parse("{'b': 'y'}"), *expected = parse("{'a': 4, 'b': 'y'}");
    json_auto_t *complete = mb_space_complete(description, partial);
    assert_true(json_equal(complete, expected));
}

/* Twelve knobs of ten values. */
static mb_space *huge_space(const char *constraints)
{
    json_auto_t *description = json_pack("{s{}so}", "knobs", "constraints", parse(constraints));
    for (char name[] = "a"; name[0] <= 'l'; name[0]++)
        json_object_set_new(json_object_get(description, "knobs"), name,
                            parse("[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]"));
    return mb_space_new(description, NULL, &error);
}

static void size_is_limited_after_pruning(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_space) space = huge_space("['a == b', 'b == c', 'c == d', 'd == e', 'e == f',"
                                           " 'f == g']");
    assert_non_null(space);
    assert_int_equal(mb_space_size(space), 1000000);
    assert_null(huge_space("[]"));
    assert_contains(error.text, "more variants than the limit of 2000000");
    assert_null(huge_space("['l > 9']"));
    assert_contains(error.text, "more combinations");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constraints_allow_the_right_points),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(an_empty_space_names_its_constraints),
        cmocka_unit_test(points_can_be_found_again),
        cmocka_unit_test(defaults_are_the_first_declared_values),
        cmocka_unit_test(size_is_limited_after_pruning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
