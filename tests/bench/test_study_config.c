/* A study's config gives each run its own settings, and its runs keep their subfolders. */
#include "bench/session/study_listing.h"
#include "tests/support/testing.h"

#include <string.h>

#define HEAD "workload: ising2d\nproblem: {L: [8, 16]}\nsimulation: {measurements: 50}\n"
#define SIZED \
  HEAD "by_size:\n  16:\n    problem: {walkers: 24}\n    simulation: {measurements: 70}\n"

static mb_error error;

static mb_config *parse(const char *text, const char *set)
{
    char *sets[] = {(char *)set, NULL};
    return mb_config_parse("a.yaml", text, strlen(text), &(mb_arguments){.sets = sets},
                           mb_simulation_keys, &error);
}

static int64_t measurements(const mb_config *config)
{
    return mb_int(json_object_get(config->values, "simulation"), "measurements");
}

/* `expected` has "L:walkers:measurements " for each run. */
static void assert_runs(const char *set, const char *expected)
{
    g_autoptr(mb_config) config = parse(SIZED, set);
    assert_ok(config, error);
    g_autoptr(GString) found = g_string_new("");
    for (size_t i = 0; i < json_array_size(config->problems); i++) {
        g_autoptr(mb_config) run = mb_config_of_problem(config, i, &error);
        assert_ok(run, error);
        const json_t *problem = json_array_get(run->problems, 0);
        g_string_append_printf(found, "%d:%d:%d ", (int)mb_int(problem, "L"),
                               (int)mb_int(problem, "walkers"), (int)measurements(run));
    }
    assert_string_equal(found->str, expected);
}

static void a_size_has_its_own_settings(G_GNUC_UNUSED void **state)
{
    assert_runs(NULL, "8:0:50 16:24:70 ");
    assert_runs("by_size.8.simulation.measurements=60", "8:0:60 16:24:70 ");
    assert_runs("by_size.16.problem.walkers=40", "8:0:50 16:40:70 ");
    assert_runs("simulation.measurements=90", "8:0:90 16:24:90 ");
    assert_runs("problem.walkers=4,6", "8:4:50 8:6:50 16:4:70 16:6:70 ");
    assert_runs("problem.L=8", "8:0:50 ");

    g_autoptr(mb_config) single = parse(SIZED, "problem.L=16");
    assert_int_equal(measurements(single), 70);
    g_autoptr(mb_config) tuned = mb_config_parse("a", SIZED, strlen(SIZED), NULL, NULL, &error);
    assert_ok(mb_config_as_simulated(tuned, &error), error);
    assert_int_equal(mb_int(json_array_get(tuned->problems, 1), "walkers"), 24);
}

static void mistakes_name_their_line(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {HEAD "by_size: [16]", "a.yaml:4: by_size: expected lattice sizes as keys"},
        {HEAD "by_size:\n  big: {}", "a.yaml:5: by_size: 'big' is not a lattice size"},
        {HEAD "by_size:\n  32: {}", "a.yaml:5: by_size: problem.L does not have the size 32"},
        {HEAD "by_size:\n  16: {}\n  2^4: {}", "a.yaml:6: by_size: the size 16 comes twice"},
        {HEAD "by_size:\n  16: 100", "a.yaml:5: by_size: expected settings for this size"},
        {HEAD "by_size:\n  16: {betas: 1}", "a.yaml:5: unknown key 'betas'. It belongs under 'sim"},
        {HEAD "by_size:\n  16: {simulation: {btas: 1}}", "Did you mean 'betas'?"},
        {HEAD "by_size:\n  16: {simulation: {betas: -1}}", "a.yaml:5: betas: -1.0 is out of range"},
        {HEAD "by_size:\n  16: {simulation: {walltime: 1h}}", "a.yaml:5: walltime: it cannot be"},
        {HEAD "by_size:\n  16: {problem: {L: 8}}", "a.yaml:5: L: it cannot be set for one size"},
        {HEAD "by_size:\n  16: {problem: {seed: [1, 2]}}", "a.yaml:5: seed: expected one value"},
        {HEAD "by_size:\n  16: {problem: {rounds: 8}}", "a.yaml:5: rounds: "},
        {"workload: ising2d\nproblem: {L: 8, seed: [1, 2]}\nby_size:\n  8: {problem: {seed: 3}}",
         "a.yaml:4: seed: every size runs all the values"},
        {"workload: floor-random\nby_size: {8: {}}", "a.yaml:2: by_size: it is only for"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(mb_config) config = parse(cases[i][0], NULL);
        assert_null(config);
        assert_int_equal(error.fault, MB_BAD_INPUT);
        assert_contains(error.text, cases[i][1]);
    }
}

static void subfolders_keep_their_names(G_GNUC_UNUSED void **state)
{
    /* Each resumes the study of those before it. */
    static const char *const steps[][2] = {
        {"L: [16, 8]", "L16 L8 "},
        {"L: 8..16 step 4, beta: 0.3", "L8 L12 L16 "},
        {"L: 8, beta: 0.1..0.3 step 0.1", "L8-beta0.1 L8-beta0.2 L8 "},
        {"L: [8, 12], beta: 0.2", "L8-beta0.2 L12-beta0.2 "},
        {"L: 16, beta: 0.3, update: [heat_bath, metropolis]", "L16-beta0.3-update-heat_bath L16 "},
    };
    json_auto_t *listing = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autofree char *text = g_strdup_printf("workload: ising2d\nproblem: {%s}", steps[i][0]);
        g_autoptr(mb_config) config = parse(text, NULL);
        assert_ok(config, error);
        json_auto_t *earlier = listing;
        listing = mb_study_listing(config, earlier);
        g_autoptr(GString) names = g_string_new("");
        for (size_t j = 0; j < json_array_size(config->problems); j++)
            g_string_append_printf(
                names, "%s ", mb_study_listing_enter(listing, json_array_get(config->problems, j)));
        assert_string_equal(names->str, steps[i][1]);
    }
    g_autofree char *runs = mb_json_text(json_object_get(listing, "runs"));
    assert_string_equal(runs,
                        "[\"L8\",\"L8-beta0.1\",\"L8-beta0.2\",\"L12\",\"L12-beta0.2\",\"L16\","
                        "\"L16-beta0.3-update-heat_bath\"]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_size_has_its_own_settings),
        cmocka_unit_test(mistakes_name_their_line),
        cmocka_unit_test(subfolders_keep_their_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
