/* The error bars are honest: over 40 seeds, deviations from the exact results are of their size. */
#include "tests/support/simulate.h"
#include "tests/support/testing.h"

#include <math.h>

enum { SEEDS = 40, ROUND_TRIP_STEPS = 20000 /* at L=8, at least */ };

static void assert_honest(int walkers, const char *method, int steps)
{
    double density = 0;
    double heat = 0;
    size_t warnings = 0;
    g_autofree char *settings =
        g_strdup_printf("{'method': '%s', 'production': %lld}", method, (long long)walkers * steps);
    for (int seed = 1; seed <= SEEDS; seed++) {
        g_autofree char *problem =
            g_strdup_printf("{'L': 8, 'walkers': %d, 'seed': %d}", walkers, seed);
        g_autoptr(mb_run) run = mb_test_run(problem, settings);
        g_autoptr(mb_findings) findings = mb_test_finish(run);
        density += mb_test_chi_square(findings, "dos", "ln_g") / SEEDS;
        heat += mb_test_chi_square(findings, "thermo", "specific_heat") / SEEDS;
        warnings += json_array_size(findings->warnings);
    }
    print_message("%s, %d walkers of %d steps: RMS of deviation / error is %.2f for ln g and %.2f "
                  "for C; %zu warnings\n",
                  method, walkers, steps, sqrt(density), sqrt(heat), warnings);
    assert_in_range(100 * sqrt(density), 70, 129);
    assert_in_range(100 * sqrt(heat), 70, 129);
    assert_true(warnings <= 2);
}

static void with_few_long_walkers(G_GNUC_UNUSED void **state)
{
    assert_honest(32, "transitions", 25 * ROUND_TRIP_STEPS);
}

static void with_thousands_that_make_no_round_trip(G_GNUC_UNUSED void **state)
{
    assert_honest(8192, "transitions", ROUND_TRIP_STEPS / 20);
}

static void with_cudamucas_method(G_GNUC_UNUSED void **state)
{
    assert_honest(4096, "cudamuca", ROUND_TRIP_STEPS / 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_few_long_walkers),
        cmocka_unit_test(with_thousands_that_make_no_round_trip),
        cmocka_unit_test(with_cudamucas_method),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
