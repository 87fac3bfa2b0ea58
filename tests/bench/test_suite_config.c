/* The shipped suite has every workload, and stays comparable with the runs that were made of it. */
#include "bench/config/config.h"
#include "bench/registry/workloads.h"
#include "bench/report/data/results.h"
#include "tests/support/testing.h"

#include <string.h>

static mb_error error;

static mb_config *shipped(void)
{
    mb_config *config = mb_config_read("configs/suite.yaml", NULL, NULL, &error);
    assert_ok(config, error);
    return config;
}

static void every_workload_has_an_entry(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_config) config = shipped();
    for (const mb_workload *const *workload = mb_workloads; *workload; workload++) {
        bool listed = g_str_has_prefix((*workload)->name, "floor-");
        for (guint i = 0; i < config->parts->len; i++)
            listed |= config->methods[i].workload == *workload;
        if (!listed)
            fail_msg("configs/suite.yaml lacks %s. Add it, and raise suite_version",
                     (*workload)->name);
        assert_true((*workload)->traffic || g_str_has_prefix((*workload)->name, "floor-"));
    }
    assert_true(mb_real(config->values, "budget") < 15 * 60);
}

static const json_t *problem_of(const mb_config *config, const mb_recorded_job *job)
{
    for (guint i = 0; i < config->parts->len; i++)
        if (g_str_equal(config->methods[i].name, job->method) &&
            g_str_equal(config->methods[i].workload->name, job->workload))
            return json_array_get(config->methods[i].problems, 0);
    return NULL;
}

/* A changed default would change the problem too. */
static void the_reference_runs_entries_are_unchanged(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_config) config = shipped();
    g_autoptr(mb_results) reference =
        mb_results_read((const char *[]){"results/reference-suite-pocl", NULL}, &error);
    assert_ok(reference, error);
    for (guint i = 0; i < reference->jobs->len; i++) {
        const mb_recorded_job *job = reference->jobs->pdata[i];
        assert_non_null(job->winner);
        json_auto_t *changed = mb_changed_members(job->problem, problem_of(config, job));
        if (json_object_size(changed))
            fail_msg("the entry %s has changed", job->method);
    }
    const mb_result_source *origin = reference->origins->pdata[0];
    const int64_t version = mb_int(json_object_get(origin->header, "config"), "suite_version");
    assert_int_equal(config->parts->len > reference->jobs->len,
                     mb_int(config->values, "suite_version") > version);
}

static void mistakes_are_named(G_GNUC_UNUSED void **state)
{
#define ENTRY "suite:\n  a: {workload: ising2d, problem: {L: 8}}\n"
    static const char *const cases[][2] = {
        {"suite: 1\n", "a.yaml:1: suite: expected a name for each entry"},
        {ENTRY "rank_by: ln_g_error\n", "a.yaml:3: rank_by: it has no use beside `suite`"},
        {ENTRY "methods: {b: {workload: ising2d}}\n", "a.yaml:1: suite: it has no use"},
        {ENTRY "workload: ising2d\n", "a.yaml:3: workload: with `suite`"},
        {ENTRY "  b: {workload: ising2d, L: 8}\n", "a.yaml:3: unknown entry key 'L'"},
        {"workload: ising2d\nproblem: {L: 8}\nsuite_version: 2\n", "a.yaml:3: suite_version"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_null(
            mb_config_parse("a.yaml", cases[i][0], strlen(cases[i][0]), NULL, NULL, &error));
        if (!g_str_has_prefix(error.text, cases[i][1]))
            fail_msg("expected '%s', got '%s'", cases[i][1], error.text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_workload_has_an_entry),
        cmocka_unit_test(the_reference_runs_entries_are_unchanged),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
