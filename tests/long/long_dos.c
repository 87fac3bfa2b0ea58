/* The ladder method's errors are honest, and it has no bias, in two and three dimensions. */
#include "kernels/dos-ising/workload.h"
#include "kernels/ising/workload.h"
#include "tests/support/lowest_levels.h"
#include "tests/support/oracle.h"

#define CUBIC_CRITICAL "0.221654626"

static mb_findings *simulate(const mb_workload *workload, const char *problem, const char *settings)
{
    g_autoptr(mb_run) run = mb_test_run_of(workload, problem, settings);
    mb_findings *findings = mb_test_finish(run);
    assert_ok(!findings->failure.fault, findings->failure);
    return findings;
}

static void assert_honest(int L, const char *walkers, int seeds, double target)
{
    double density = 0;
    double heat = 0;
    g_autofree char *settings = g_strdup_printf("{'target_error': %g}", target);
    for (int seed = 1; seed <= seeds; seed++) {
        g_autofree char *problem =
            g_strdup_printf("{'L': %d, 'walkers': %s, 'seed': %d}", L, walkers, seed);
        g_autoptr(mb_findings) findings = simulate(&mb_dos_ising2d, problem, settings);
        density += mb_test_chi_square(findings, "dos", "ln_g") / seeds;
        heat += mb_test_chi_square(findings, "thermo", "specific_heat") / seeds;
    }
    print_message("L=%d, %s walkers, %d seeds: RMS of deviation / error is %.2f for ln g and %.2f "
                  "for C\n",
                  L, walkers, seeds, sqrt(density), sqrt(heat));
    assert_in_range(100 * sqrt(density), 70, 129);
    assert_in_range(100 * sqrt(heat), 70, 129);
}

static void errors_are_honest(G_GNUC_UNUSED void **state)
{
    assert_honest(8, "'auto'", 40, 0.01);
    assert_honest(8, "16384", 40, 0.01);
    assert_honest(20, "'auto'", 20, 0.01);
    assert_honest(20, "16384", 20, 0.01);
    assert_honest(20, "161", 20, 0.02); /* about the fewest allowed, with a smaller last group */
}

static void assert_as_census(const mb_findings *findings, const mb_census *census)
{
    for (size_t row = 0; row < mb_result_table_rows(mb_findings_find(findings, "thermo")); row++) {
        const mb_oracle oracle = mb_oracle_of_census(census, mb_test_thermo(findings, row, "beta"));
        for (const mb_known *known = oracle.known; known < oracle.known + oracle.count; known++)
            mb_test_within_errors(findings, row, known->column, known->value, known->rounding,
                                  0.001 * fabs(known->value) + 0.001);
    }
}

static void precise_runs_show_no_bias(G_GNUC_UNUSED void **state)
{
    const char *settings = "{'target_error': 0.0002, 'beta_points': 10}";
    g_autoptr(mb_findings) square = simulate(&mb_dos_ising2d, "{'L': 8}", settings);
    print_message("L=8: the RMS error is %.5f, and the RMS deviation %.5f\n",
                  mb_real(square->summary, "rms_error"), mb_real(square->summary, "rms_deviation"));
    assert_true(mb_test_chi_square(square, "dos", "ln_g") < 6);
    g_autofree mb_census *census = mb_census_ising(8);
    assert_as_census(square, census);

    g_autoptr(mb_findings) cubic = simulate(&mb_dos_ising3d, "{'L': 4}", settings);
    g_autofree mb_census *cube = mb_census_cube();
    assert_as_census(cubic, cube);
}

static void a_large_lattice_agrees_with_kaufman(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_run) run = mb_test_run_of(
        &mb_dos_ising2d, "{'L': 128}",
        "{'target_error': 0.1, 'beta_min': 0.42, 'beta_max': 0.46, 'beta_points': 21}");
    mb_error error = {0};
    g_autoptr(mb_instance) instance = mb_test_instance(run);
    assert_ok(mb_run_continue(run, instance, &(mb_run_control){0}, &error), error);
    g_autoptr(mb_findings) findings = mb_run_analyse(run, (mb_notice_sink){0}, &error);
    g_assert_nonnull(findings);
    assert_ok(!findings->failure.fault, findings->failure);
    assert_true(mb_test_chi_square(findings, "thermo", "energy") < 4);
    assert_true(mb_test_chi_square(findings, "thermo", "specific_heat") < 4);
}

static void cubic_lattices_agree_with_counts_and_canonical_runs(G_GNUC_UNUSED void **state)
{
    for (int L = 4; L <= 16; L *= 2) {
        const double target = L * L / 10000.0;
        g_autofree char *problem = g_strdup_printf("{'L': %d}", L);
        g_autofree char *settings = g_strdup_printf(
            "{'target_error': %g, 'beta_points': 1, 'beta_min': " CUBIC_CRITICAL "}", target);
        g_autoptr(mb_findings) ladder = simulate(&mb_dos_ising3d, problem, settings);
        mb_test_lowest_levels(ladder, L, 4 * target);

        g_autoptr(mb_findings) canonical = simulate(
            &mb_ising3d, problem, "{'betas': [" CUBIC_CRITICAL "], 'measurements': 20000}");
        const double *found = mb_test_cell(ladder, "thermo", 0, "energy");
        const double *expected = mb_test_cell(canonical, "thermo", 0, "energy");
        print_message("L=%d: the critical energy is %.5f ± %.5f, and canonically %.5f ± %.5f\n", L,
                      found[0], found[1], expected[0], expected[1]);
        assert_true(expected[1] < 0.002);
        mb_test_within_errors(ladder, 0, "energy", expected[0], expected[1], 0.001);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_are_honest),
        cmocka_unit_test(precise_runs_show_no_bias),
        cmocka_unit_test(a_large_lattice_agrees_with_kaufman),
        cmocka_unit_test(cubic_lattices_agree_with_counts_and_canonical_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
