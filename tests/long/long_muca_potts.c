/* muca-potts2d: its peaks extrapolate to the exact values, and its error bars are honest. */
#include "tests/support/potts.h"
#include "tests/support/simulate.h"
#include "tests/support/testing.h"

#include <math.h>

enum { SEEDS = 40, SIZES = 3 };

static const int sides[SIZES] = {12, 16, 20};

/* Where the least-squares line through the quantity against 1/L meets 1/L = 0. */
static double extrapolate(mb_findings *const *found, const char *quantity, double exact)
{
    double mean = 0;
    for (size_t i = 0; i < SIZES; i++)
        mean += 1.0 / sides[i] / SIZES;
    double sum_of_squares = 0;
    for (size_t i = 0; i < SIZES; i++)
        sum_of_squares += pow(1.0 / sides[i] - mean, 2);
    double limit = 0;
    double variance = 0;
    print_message("%s:", quantity);
    for (size_t i = 0; i < SIZES; i++) {
        const double *value = mb_test_coexistence(found[i], quantity);
        double weight = 1.0 / SIZES - mean * (1.0 / sides[i] - mean) / sum_of_squares;
        limit += weight * value[0];
        variance += pow(weight * value[1], 2);
        print_message(" %.5f ± %.5f,", value[0], value[1]);
    }
    print_message(" limit %.4f ± %.4f, which is %+.1f%% from %.5f\n", limit, sqrt(variance),
                  100 * (limit / exact - 1), exact);
    return limit / exact - 1;
}

static void the_peaks_tend_to_baxters_energies(G_GNUC_UNUSED void **state)
{
    mb_findings *found[SIZES];
    for (size_t i = 0; i < SIZES; i++) {
        g_autofree char *problem = g_strdup_printf("{'L': %d, 'walkers': 1024}", sides[i]);
        found[i] = mb_test_potts(problem, "{'target_error': 0.04}");
        assert_int_equal(json_array_size(found[i]->warnings), 0);
    }
    const mb_potts_transition exact = mb_potts_transition_of(10);
    assert_true(fabs(extrapolate(found, "ordered_peak", -1.66425)) < 0.03);
    assert_true(fabs(extrapolate(found, "disordered_peak", -0.96820)) < 0.03);
    assert_true(fabs(extrapolate(found, "interface_tension", exact.interface_tension)) < 0.2);
    /* These converge faster than any power of 1/L. */
    const mb_findings *largest = found[SIZES - 1];
    assert_true(fabs(*mb_test_coexistence(largest, "beta_equal_weight") / exact.beta - 1) < 0.002);
    assert_true(fabs(*mb_test_coexistence(largest, "latent_heat") / 0.69605 - 1) < 0.03);
    for (size_t i = 0; i < SIZES; i++)
        mb_findings_free(found[i]);
}

static void the_errors_of_ln_g_are_honest(G_GNUC_UNUSED void **state)
{
    g_autofree double *states = mb_test_potts_states(4, 3);
    double squares = 0;
    for (int seed = 1; seed <= SEEDS; seed++) {
        g_autofree char *problem = g_strdup_printf("{'L': 4, 'q': 3, 'seed': %d}", seed);
        g_autoptr(mb_findings) found = mb_test_potts(problem, "{}");
        mb_test_potts_compare(states, 4, found);
        squares += mb_test_chi_square(found, "dos", "ln_g") / SEEDS;
    }
    print_message("RMS of deviation / error of ln g: %.2f\n", sqrt(squares));
    assert_in_range(100 * sqrt(squares), 70, 129);
}

static void the_errors_of_the_coexistence_are_its_scatter(G_GNUC_UNUSED void **state)
{
    const char *const names[] = {"beta_equal_weight", "latent_heat", "disordered_peak",
                                 "interface_tension"};
    /* The error of a peak includes the width of a bin, which does not scatter. */
    const unsigned least_percent[] = {70, 70, 30, 70};
    double sums[G_N_ELEMENTS(names)][3] = {0};
    for (int seed = 1; seed <= SEEDS; seed++) {
        g_autofree char *problem = g_strdup_printf("{'L': 8, 'walkers': 1024, 'seed': %d}", seed);
        g_autoptr(mb_findings) found = mb_test_potts(problem, "{'production': 100000000}");
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            const double *value = mb_test_coexistence(found, names[i]);
            sums[i][0] += value[0] / SEEDS;
            sums[i][1] += value[0] * value[0] / SEEDS;
            sums[i][2] += value[1] * value[1] / SEEDS;
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        double ratio = sqrt((sums[i][1] - pow(sums[i][0], 2)) * SEEDS / (SEEDS - 1) / sums[i][2]);
        print_message("%s: scatter / error is %.2f\n", names[i], ratio);
        assert_in_range(100 * ratio, least_percent[i], 129);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_errors_of_ln_g_are_honest),
        cmocka_unit_test(the_errors_of_the_coexistence_are_its_scatter),
        cmocka_unit_test(the_peaks_tend_to_baxters_energies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
