/* The ladder method and its demons, against exact results. */
#include "kernels/dos-ising/model.h"
#include "kernels/dos-ising/workload.h"
#include "tests/support/lowest_levels.h"
#include "tests/support/oracle.h"

#include <gmp.h>

static mb_findings *simulate(const mb_workload *workload, const char *problem, const char *settings)
{
    g_autoptr(mb_run) run = mb_test_run_of(workload, problem, settings);
    return mb_test_finish(run);
}

static void a_square_lattice_is_right_from_hot_to_cold(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) findings =
        simulate(&mb_dos_ising2d, "{'L': 6}",
                 "{'target_error': 0.004, 'beta_min': 0.001, 'beta_max': 1.76, 'beta_points': 5}");
    assert_ok(!findings->failure.fault, findings->failure);
    assert_int_equal(json_array_size(findings->warnings), 0);
    assert_true(mb_real(findings->summary, "rms_error") <= 0.004);
    assert_true(mb_test_chi_square(findings, "dos", "ln_g") < 6);
    g_autofree mb_census *census = mb_census_ising(6);
    for (size_t row = 0; row < 5; row++) {
        const mb_oracle oracle = mb_oracle_of_census(census, mb_test_thermo(findings, row, "beta"));
        assert_non_null(mb_oracle_find(&oracle, "binder"));
        for (const mb_known *known = oracle.known; known < oracle.known + oracle.count; known++)
            mb_test_within_errors(findings, row, known->column, known->value, known->rounding,
                                  0.03 * fabs(known->value) + 0.02);
    }
}

static void a_cubic_lattice_has_its_lowest_levels(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) findings =
        simulate(&mb_dos_ising3d, "{'L': 4}", "{'target_error': 0.01}");
    assert_ok(!findings->failure.fault, findings->failure);
    mb_test_lowest_levels(findings, 4, 0.02);
}

static void walkers_that_still_warm_up_give_no_results(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) findings = simulate(&mb_dos_ising3d, "{'L': 4, 'walkers': 16384}",
                                               "{'thermalisation': 1, 'production': 300000000}");
    mb_test_withheld(findings, "not in equilibrium");
    assert_contains(findings->failure.text, "Raise simulation.thermalisation above 1");
}

/* A lattice that demons of the wrong sign melt first would be quenched, and keep domain walls. */
static void cold_walkers_of_both_signs_never_melt(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_run) run = mb_test_run_of(&mb_dos_ising2d, "{'L': 16}", "{}");
    const mb_dos_model *model = run->typed_problem->values;
    mb_error error = {0};
    g_autoptr(mb_state) two = mb_state_slice(run->checkpoint.state, 0, 2, &error);
    assert_ok(two, error);
    uint32_t *rungs = mb_data(two, MB_DOS_RUNG);
    rungs[0] = 60;
    rungs[1] = (1 << MB_DOS_DIGITS) - 60;
    mb_dos_order_lattices(run->typed_problem, two);
    mb_reference(run->typed_problem, two, 4);
    const uint64_t *moves = mb_data(two, MB_DOS_MOVES);
    for (size_t bin = 20; bin < model->bins - 20; bin++)
        assert_int_equal(moves[bin * model->moves] + moves[(bin + 1) * model->moves - 1], 0);
    const uint32_t *bins = mb_data(two, MB_DOS_BIN);
    assert_true(bins[0] < 20 && bins[1] >= model->bins - 20);
}

static void fourth_powers_are_exact_on_the_largest_lattice(G_GNUC_UNUSED void **state)
{
    enum { BITS = 17 };
    mpz_t sum;
    mpz_t power;
    mpz_inits(sum, power, NULL);
    for (uint64_t order = 1 << BITS; order > 0; order = order * 6 / 7) {
        const uint64_t upper = order * order >> BITS;
        const uint64_t lower = order * order % (1 << BITS);
        mpz_set_ui(sum, MB_DOS_SQUARE_HIGH(upper, lower, BITS));
        mpz_mul_2exp(sum, sum, 2UL * BITS);
        mpz_add_ui(sum, sum, MB_DOS_SQUARE_LOW(upper, lower, BITS));
        mpz_ui_pow_ui(power, order, 4);
        assert_int_equal(mpz_cmp(sum, power), 0);
    }
    mpz_clears(sum, power, NULL);
}

static void a_smaller_last_group_spans_the_ladder(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_run) run =
        mb_test_run_of(&mb_dos_ising2d, "{'L': 8, 'walkers': 210, 'group_size': 20}", "{}");
    run->method->next(run->method_data);
    const uint32_t *rungs = mb_data(run->checkpoint.state, MB_DOS_RUNG);
    assert_true(rungs[200] < 400);
    assert_int_equal(rungs[209], (1 << MB_DOS_DIGITS) - rungs[0]);
}

static uint64_t default_walkers(const char *problem, const char *settings)
{
    g_autoptr(mb_run) run = mb_test_run_of(&mb_dos_ising2d, problem, settings);
    return run->typed_problem->walkers;
}

static void default_walkers_grow_with_the_lattice_and_the_precision(G_GNUC_UNUSED void **state)
{
    assert_int_equal(default_walkers("{'L': 32}", "{}"), 512);
    assert_int_equal(default_walkers("{'L': 64}", "{'target_error': 0.1}"), 1024);
    assert_int_equal(default_walkers("{'L': 32}", "{'target_error': 0.003}"), 4096);
    assert_int_equal(default_walkers("{'L': 32}", "{'target_error': 1e-6}"), 32768);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_square_lattice_is_right_from_hot_to_cold),
        cmocka_unit_test(a_cubic_lattice_has_its_lowest_levels),
        cmocka_unit_test(walkers_that_still_warm_up_give_no_results),
        cmocka_unit_test(cold_walkers_of_both_signs_never_melt),
        cmocka_unit_test(fourth_powers_are_exact_on_the_largest_lattice),
        cmocka_unit_test(a_smaller_last_group_spans_the_ladder),
        cmocka_unit_test(default_walkers_grow_with_the_lattice_and_the_precision),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
