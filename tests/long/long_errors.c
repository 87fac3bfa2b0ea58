/* The error bars are honest: over 40 seeds, deviations from the exact results are of their size. */
#include "tests/support/simulate.h"
#include "tests/support/testing.h"

#include <math.h>

enum { SEEDS = 40 };

/* `keys` are those of the problem, without the seed. */
static void assert_honest(const char *keys, const char *settings)
{
    double density = 0;
    double heat = 0;
    size_t warnings = 0;
    for (int seed = 1; seed <= SEEDS; seed++) {
        g_autofree char *problem = g_strdup_printf("{%s, 'seed': %d}", keys, seed);
        g_autoptr(mb_run) run = mb_test_run(problem, settings);
        g_autoptr(mb_findings) findings = mb_test_finish(run);
        density += mb_test_chi_square(findings, "dos", "ln_g") / SEEDS;
        heat += mb_test_chi_square(findings, "thermo", "specific_heat") / SEEDS;
        warnings += json_array_size(findings->warnings);
    }
    print_message("%s, %s: RMS of deviation / error is %.2f for ln g and %.2f "
                  "for C; %zu warnings\n",
                  keys, settings, sqrt(density), sqrt(heat), warnings);
    assert_in_range(100 * sqrt(density), 70, 129);
    assert_in_range(100 * sqrt(heat), 70, 129);
    assert_true(warnings <= 2);
}

static void with_few_long_walkers(G_GNUC_UNUSED void **state)
{
    assert_honest("'L': 8, 'walkers': 32", "{'production': 16000000}");
}

/* A round trip takes about 20,000 steps. */
static void with_thousands_that_make_no_round_trip(G_GNUC_UNUSED void **state)
{
    assert_honest("'L': 8, 'walkers': 8192", "{'production': 8192000}");
}

static void with_the_walkers_and_lengths_for_a_target(G_GNUC_UNUSED void **state)
{
    assert_honest("'L': 8", "{'target_error': 0.01}");
    assert_honest("'L': 16", "{'target_error': 0.04}");
}

static void with_cudamucas_method(G_GNUC_UNUSED void **state)
{
    assert_honest("'L': 8, 'walkers': 4096", "{'method': 'cudamuca', 'production': 4096000}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_few_long_walkers),
        cmocka_unit_test(with_thousands_that_make_no_round_trip),
        cmocka_unit_test(with_the_walkers_and_lengths_for_a_target),
        cmocka_unit_test(with_cudamucas_method),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
