/* What the default method reaches, and at what cost. cudamuca's run on a Tesla K20m took 2.2e10
 * flips to an RMS error of 0.022 in ln g at L=16. */
#include "physics/methods/multicanonical/muca.h"
#include "tests/support/simulate.h"
#include "tests/support/testing.h"

enum { SEEDS = 9 };

typedef struct {
    double deviation, sigma, flips;
} outcome;

static outcome simulate(int L, int walkers, int seed)
{
    g_autofree char *problem =
        g_strdup_printf("{'L': %d, 'walkers': %d, 'seed': %d}", L, walkers, seed);
    g_autoptr(mb_run) run = mb_test_run(problem, "{}");
    g_autoptr(mb_findings) findings = mb_test_finish(run);
    assert_ok(!findings->failure.fault, findings->failure);
    outcome found = {mb_real(findings->summary, "rms_deviation"),
                     mb_real(findings->summary, "rms_sigma"), walkers * (double)run->steps};
    print_message("L=%d, %d walkers, seed %d: RMS deviation %.4f, error %.4f, %.3g flips, %.1f s\n",
                  L, walkers, seed, found.deviation, mb_real(findings->summary, "rms_error"),
                  found.flips, run->wall_s);
    return found;
}

static void a_tenth_of_the_flips_suffice(G_GNUC_UNUSED void **state)
{
    int met = 0;
    for (int seed = 1; seed <= SEEDS; seed++) {
        outcome found = simulate(16, MB_MUCA_WALKERS, seed);
        met += found.deviation <= 0.022 && found.flips <= 2.2e9;
    }
    assert_true(met > SEEDS / 2);
}

static void a_gpus_walkers_need_under_half(G_GNUC_UNUSED void **state)
{
    outcome found = simulate(16, 26624, 1000);
    assert_true(found.deviation <= 0.022 && found.flips < 1.1e10);
}

static void a_larger_lattice_is_right_within_its_errors(G_GNUC_UNUSED void **state)
{
    outcome found = simulate(32, MB_MUCA_WALKERS, 1000);
    assert_true(found.deviation < 0.05 && found.sigma < 2.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tenth_of_the_flips_suffice),
        cmocka_unit_test(a_gpus_walkers_need_under_half),
        cmocka_unit_test(a_larger_lattice_is_right_within_its_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
