/* Wang-Landau against the exact density of states: how its error falls, and whether it is honest.
 */
#include "kernels/wang-landau/workload.h"
#include "physics/methods/wang-landau/wang_landau.h"
#include "tests/support/simulate.h"
#include "tests/support/testing.h"

#include <math.h>

static mb_findings *simulate(int L, int window, int seed, const char *settings)
{
    g_autofree char *problem =
        g_strdup_printf("{'L': %d, 'window': %d, 'seed': %d}", L, window, seed);
    g_autoptr(mb_run) run = mb_test_run_of(&mb_wang_landau, problem, settings);
    mb_findings *findings = mb_test_finish(run);
    assert_ok(!findings->failure.fault, findings->failure);
    mb_wang_landau_accuracy(findings);
    return findings;
}

/* The last row of `accuracy` within this fraction of the run. */
static const double *accuracy_at(const mb_findings *findings, double fraction)
{
    const mb_result_table *accuracy = mb_findings_find(findings, "accuracy");
    size_t row = mb_result_table_rows(accuracy) - 1;
    const double updates = fraction * mb_result_table_row(accuracy, row)[0];
    while (mb_result_table_row(accuracy, row)[0] > updates)
        row--;
    return mb_result_table_row(accuracy, row);
}

/* One seed's deviation is nearly one random number, so it falls only on average. */
static void the_deviation_keeps_falling_under_inverse_time(G_GNUC_UNUSED void **state)
{
    enum { SEEDS = 2, LOOKS = 3 };
    static const double fractions[LOOKS] = {0.25, 0.5, 1};
    double updates[LOOKS] = {0};
    double errors[LOOKS] = {0};
    double deviations[LOOKS] = {0};
    for (int seed = 1; seed <= SEEDS; seed++) {
        g_autoptr(mb_findings) findings = simulate(16, 64, seed, "{}");
        assert_int_equal(json_array_size(findings->warnings), 0);
        assert_true(mb_real(findings->summary, "rms_deviation") < 0.02);
        for (int look = 0; look < LOOKS; look++) {
            const double *row = accuracy_at(findings, fractions[look]);
            updates[look] += row[0] / SEEDS;
            errors[look] += row[1] * row[1] / SEEDS;
            deviations[look] += row[2] * row[2] / SEEDS;
        }
    }
    for (int look = 0; look < LOOKS; look++)
        print_message("L=16, after %.2g flips: deviation %.4f, stated error %.4f\n", updates[look],
                      sqrt(deviations[look]), sqrt(errors[look]));
    for (int look = 1; look < LOOKS; look++)
        assert_true(deviations[look] < deviations[look - 1] && errors[look] < errors[look - 1]);
}

static void assert_honest(const char *settings)
{
    enum { SEEDS = 30 };
    double density = 0;
    double heat = 0;
    double deviation = 0;
    size_t warnings = 0;
    for (int seed = 1; seed <= SEEDS; seed++) {
        g_autoptr(mb_findings) findings = simulate(8, 24, seed, settings);
        density += mb_test_chi_square(findings, "dos", "ln_g") / SEEDS;
        heat += mb_test_chi_square(findings, "thermo", "specific_heat") / SEEDS;
        deviation += pow(mb_real(findings->summary, "rms_deviation"), 2) / SEEDS;
        warnings += json_array_size(findings->warnings);
    }
    print_message("L=8, %s: deviation %.4f; RMS of deviation / error is %.2f for ln g and %.2f for "
                  "C; %zu warnings\n",
                  settings, sqrt(deviation), sqrt(density), sqrt(heat), warnings);
    assert_in_range(100 * sqrt(density), 70, 139);
    assert_in_range(100 * sqrt(heat), 70, 139);
    assert_true(warnings <= 2);
}

static void errors_are_honest_under_inverse_time(G_GNUC_UNUSED void **state)
{
    assert_honest("{'final_ln_f': 4e-5}");
}

static void errors_are_honest_under_flatness(G_GNUC_UNUSED void **state)
{
    assert_honest("{'schedule': 'flatness'}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_deviation_keeps_falling_under_inverse_time),
        cmocka_unit_test(errors_are_honest_under_inverse_time),
        cmocka_unit_test(errors_are_honest_under_flatness),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
