/* xy-hmc against known values to a few parts in 10⁴, and its ΔH on a million sites. */
#include "kernels/xy-hmc/model.h"
#include "tests/support/simulate.h"
#include "tests/support/testing.h"

#include <math.h>

static const double CRITICAL_BETA = 1.1199;

static void holds(const mb_findings *findings, size_t row, const char *column, double expected,
                  double uncertainty, double largest_error)
{
    const double *cell = mb_test_cell(findings, "thermo", row, column);
    print_message("beta %g: %s %.6f +- %.6f, expected %.6f\n",
                  mb_test_thermo(findings, row, "beta"), column, cell[0], cell[1], expected);
    mb_test_within_errors(findings, row, column, expected, uncertainty, largest_error);
}

/* The series at β = 0.3, and the values of Hasenbusch, cond-mat/0502556. */
static void known_values(const char *problem, int measurements, double stiffness,
                         double structure_factor, double largest_error)
{
    g_autofree char *settings = g_strdup_printf(
        "{'betas': [0.3, 1.1199], 'thermalisation': 1000, 'measurements': %d}", measurements);
    g_autoptr(mb_run) run = mb_test_run_of(&mb_xy_hmc, problem, settings);
    g_autoptr(mb_findings) findings = mb_test_finish(run);
    print_message("%s\n", problem);
    holds(findings, 0, "energy", -2 * 0.155087, 1e-6, largest_error / 2);
    holds(findings, 1, "helicity", stiffness / CRITICAL_BETA, 7e-5, largest_error);
    holds(findings, 1, "structure_factor", structure_factor, 1e-4 * structure_factor,
          largest_error * structure_factor);
    for (size_t row = 0; row < 2; row++)
        holds(findings, row, "exp_minus_dh", 1, 0, 3 * largest_error);
    assert_int_equal(json_array_size(findings->warnings), 0);
}

static void test_single_precision(G_GNUC_UNUSED void **state)
{
    known_values("{'L': 16, 'walkers': 128, 'measure_every': 2}", 8000, 0.72536, 133.011, 3e-4);
    known_values("{'L': 32, 'walkers': 64, 'measure_every': 2}", 4000, 0.70883, 452.114, 9e-4);
}

static void test_other_precisions(G_GNUC_UNUSED void **state)
{
    known_values("{'L': 16, 'walkers': 64, 'measure_every': 2, 'precision': 'fast'}", 2000, 0.72536,
                 133.011, 9e-4);
    if (mb_test_device()->fp64)
        known_values("{'L': 16, 'walkers': 64, 'measure_every': 2, 'precision': 'double'}", 2000,
                     0.72536, 133.011, 9e-4);
}

enum { SETTLING = 400, WATCHED = 400 };

/* Adds each trajectory's share of the mean acceptance and of the mean of exp(−ΔH). */
static bool watch(const mb_run *run, void *data)
{
    double *means = data;
    const double weight = exp(-mb_xy_delta_h(run->checkpoint.state, 0));
    if (run->checkpoint.state->step > SETTLING) {
        means[0] += fmin(weight, 1) / WATCHED;
        means[1] += weight / WATCHED;
    }
    return true;
}

/* H is about 10⁶ here, so a single-precision sum would be off by 0.1 or more. The run is too short
 * for the long waves, so it has no row to read. */
static void test_a_million_sites(G_GNUC_UNUSED void **state)
{
    g_autofree char *settings =
        g_strdup_printf("{'thermalisation': %d, 'measurements': %d}", SETTLING, WATCHED);
    g_autoptr(mb_run) run = mb_test_run_of(
        &mb_xy_hmc, "{'L': 1024, 'walkers': 1, 'measure_every': 1, 'leapfrog_steps': 20}",
        settings);
    g_autoptr(mb_instance) instance = mb_test_instance(run);
    double means[2] = {0};
    mb_error error = {0};
    const mb_run_control control = {.should_continue = watch, .data = means};
    assert_ok(mb_run_continue(run, instance, &control, &error), error);
    print_message("acceptance %.3f, exp(-dH) %.3f\n", means[0], means[1]);
    assert_true(fabs(means[0] - 0.8) < 0.1 && fabs(means[1] - 1) < 0.12);

    mb_state *got = run->checkpoint.state;
    for (int i = 0; i < 3; i++) {
        g_autoptr(mb_state) expected = mb_state_slice(got, 0, 1, &error);
        assert_ok(expected && mb_instance_load(instance, got, MB_EVERYTHING, &error) &&
                      mb_instance_advance(instance, 1, NULL, &error) &&
                      mb_instance_save(instance, got, MB_LATTICE | MB_SUMMARY, &error),
                  error);
        mb_reference(run->typed_problem, expected, 1);
        print_message("change %.5f, and the reference's %.5f\n", mb_xy_delta_h(got, 0),
                      mb_xy_delta_h(expected, 0));
        assert_true(fabs(mb_xy_delta_h(got, 0) - mb_xy_delta_h(expected, 0)) < 2e-3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_single_precision),
        cmocka_unit_test(test_other_precisions),
        cmocka_unit_test(test_a_million_sites),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
