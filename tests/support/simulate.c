#include "tests/support/simulate.h"

#include "bench/config/config.h"
#include "engine/tune/space/space.h"
#include "kernels/dos-ising/workload.h"
#include "kernels/muca-ising2d/workload.h"
#include "kernels/wang-landau/workload.h"
#include "physics/exact/exact.h"
#include "tests/support/testing.h"

#include <math.h>

static json_t *complete(const mb_setting *settings, const char *text)
{
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    json_auto_t *given = json_loads(quoted, 0, NULL);
    assert_non_null(given);
    mb_error error = {0};
    json_t *values = mb_settings_complete(settings, given, &error);
    assert_ok(values, error);
    return values;
}

mb_run *mb_test_run_of(const mb_workload *workload, const char *problem, const char *settings)
{
    mb_error error = {0};
    json_auto_t *given = complete(workload->settings, problem);
    json_auto_t *chosen = complete(workload->simulation->settings, settings);
    json_auto_t *fixed = mb_simulated_problem(workload, given, chosen, &error);
    assert_ok(fixed, error);
    mb_run *run = mb_run_new(workload, fixed, chosen, &error);
    assert_ok(run, error);
    return run;
}

mb_run *mb_test_run(const char *problem, const char *settings)
{
    return mb_test_run_of(&mb_muca_ising2d, problem, settings);
}

/* The first that suits the problem. */
static json_t *starting_knobs(const mb_workload *workload, const json_t *problem, mb_plan *plan)
{
    mb_error error = {0};
    const mb_device *device = mb_test_device();
    const char *type = device->type == MB_CPU ? "cpu" : "gpu";
    json_auto_t *description = mb_variants_read(workload, &error);
    json_auto_t *facts = json_deep_copy(problem);
    json_object_set_new(facts, "device", json_string(type));
    g_autoptr(mb_space) space = mb_space_new(description, facts, &error);
    assert_ok(space, error);
    const json_t *starts = json_object_get(json_object_get(description, "start"), type);
    for (size_t i = 0; i < json_array_size(starts); i++) {
        json_auto_t *knobs = mb_space_complete(description, json_array_get(starts, i));
        if (mb_space_find(space, knobs) >= 0 &&
            mb_workload_plan(workload, problem, knobs, device, plan, &error))
            return json_incref(knobs);
    }
    fail_msg("no starting variant can run: %s", error.text);
    return NULL;
}

json_t *mb_test_starting_knobs(const mb_run *run)
{
    mb_plan plan;
    return starting_knobs(run->workload, run->problem, &plan);
}

mb_instance *mb_test_instance(const mb_run *run)
{
    const mb_workload *workload = run->workload;
    const json_t *problem = run->problem;
    static mb_queue *queue;
    static GHashTable *programs;
    if (!queue) {
        queue = mb_test_queue();
        programs = g_hash_table_new(g_str_hash, g_str_equal);
    }
    mb_error error = {0};
    mb_plan plan = {0};
    json_auto_t *knobs = starting_knobs(workload, problem, &plan);
    g_autofree char *key = g_strconcat(workload->name, plan.options, NULL);
    mb_program *program = g_hash_table_lookup(programs, key);
    if (!program) {
        program = mb_instance_build(queue, workload, problem, knobs, NULL, &error);
        assert_ok(program, error);
        g_hash_table_insert(programs, g_strdup(key), program);
    }
    mb_instance *instance = mb_instance_new(queue, program, workload, problem, knobs, &error);
    assert_ok(instance, error);
    return instance;
}

mb_findings *mb_test_finish(mb_run *run)
{
    mb_error error = {0};
    g_autoptr(mb_instance) instance = mb_test_instance(run);
    assert_ok(mb_run_continue(run, instance, &(mb_run_control){0}, &error), error);
    mb_findings *findings = mb_findings_new();
    run->method->analyse(run->method_data, findings);
    const mb_workload *workload = run->workload;
    if ((workload == &mb_muca_ising2d || workload == &mb_wang_landau ||
         workload == &mb_dos_ising2d) &&
        mb_findings_find(findings, "dos")) {
        g_autoptr(mb_exact_dos) exact = mb_beale((size_t)mb_int(run->problem, "L"));
        mb_exact_compare(exact->L, exact, findings);
    }
    return findings;
}

mb_findings *mb_test_simulate(const mb_workload *workload, const char *problem,
                              const char *settings)
{
    g_autoptr(mb_run) run = mb_test_run_of(workload, problem, settings);
    return mb_test_finish(run);
}

const char *mb_test_status(const mb_findings *findings, size_t row)
{
    return mb_result_table_status(mb_findings_find(findings, "thermo"), row);
}

static size_t column_of(const mb_result_table *series, const char *name)
{
    size_t column = 0;
    while (series->columns[column] && !g_str_equal(series->columns[column], name))
        column++;
    assert_non_null(series->columns[column]);
    return column;
}

const double *mb_test_cell(const mb_findings *findings, const char *table, size_t row,
                           const char *column)
{
    const mb_result_table *series = mb_findings_find(findings, table);
    assert_true(series && row < mb_result_table_rows(series));
    return mb_result_table_row(series, row) + column_of(series, column);
}

double mb_test_thermo(const mb_findings *findings, size_t row, const char *column)
{
    return *mb_test_cell(findings, "thermo", row, column);
}

void mb_test_within_errors(const mb_findings *findings, size_t row, const char *column,
                           double expected, double uncertainty, double largest_error)
{
    const double *cell = mb_test_cell(findings, "thermo", row, column);
    if (!(cell[1] <= largest_error && fabs(cell[0] - expected) <= 4 * hypot(cell[1], uncertainty)))
        fail_msg("%s at beta = %g is %.7g ± %.2g, and should be %.7g with an error below %g",
                 column, mb_test_thermo(findings, row, "beta"), cell[0], cell[1], expected,
                 largest_error);
}

double mb_test_chi_square(const mb_findings *findings, const char *table, const char *column)
{
    g_autofree char *exact_table = g_strconcat("exact_", table, NULL);
    const mb_result_table *found = mb_findings_find(findings, table);
    const mb_result_table *exact = mb_findings_find(findings, exact_table);
    assert_true(found && exact && mb_result_table_rows(found) > 0);
    double sum = 0;
    for (size_t i = 0; i < mb_result_table_rows(found); i++) {
        const double *value = mb_result_table_row(found, i) + column_of(found, column);
        double deviation = value[0] - mb_result_table_row(exact, i)[column_of(exact, column)];
        sum +=
            deviation == 0 ? 0 : pow(deviation / value[1], 2); /* a normalising bin has no error */
    }
    return sum / (double)mb_result_table_rows(found);
}

void mb_test_withheld(const mb_findings *findings, const char *status)
{
    const mb_result_table *thermo = mb_findings_find(findings, "thermo");
    assert_true(findings->failure.fault && thermo && mb_result_table_rows(thermo) > 0);
    for (size_t row = 0; row < mb_result_table_rows(thermo); row++) {
        assert_string_equal(mb_result_table_status(thermo, row), status);
        for (size_t column = 1; thermo->columns[column]; column++)
            assert_true(isnan(mb_result_table_row(thermo, row)[column]));
    }
    const mb_result_table *dos = mb_findings_find(findings, "dos");
    for (size_t row = 0; dos && row < mb_result_table_rows(dos); row++)
        assert_true(isnan(mb_result_table_row(dos, row)[1]));
    assert_null(mb_findings_find_array(findings, "jackknife"));
}
