/* The Potts model at its first-order transition. Every run is seeded. */
#include "kernels/potts2d/workload.h"
#include "kernels/swendsen-wang/workload.h"
#include "physics/exact/baxter.h"
#include "tests/support/home.h"
#include "tests/support/simulate.h"
#include "tests/support/testing.h"

#include <math.h>

/* The values are multicanonical, from the whole density of states of this lattice. */
static void phases_that_stay_apart_get_their_weights(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) found = mb_test_simulate(
        &mb_swendsen_wang, "{'L': 12, 'q': 50, 'walkers': 64}", "{'betas': [2.088286, 2.1]}");
    assert_string_equal(mb_test_status(found, 0), "both phases weighted by their free energies");
    mb_test_within_errors(found, 0, "energy", -1.8941, 8e-4, 6e-3);
    mb_test_within_errors(found, 0, "specific_heat", 32.1, 0.8, 1);
    mb_test_within_errors(found, 1, "energy", -1.9283, 2e-4, 6e-3);
    mb_test_within_errors(found, 1, "specific_heat", 4.15, 0.06, 0.6);
}

static void one_walker_cannot_give_both_phases(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) one =
        mb_test_simulate(&mb_swendsen_wang, "{'L': 32, 'q': 50, 'walkers': 1}", "{}");
    assert_true(isnan(mb_test_thermo(one, 0, "energy")) && one->failure.fault);
    assert_contains(json_string_value(json_array_get(one->warnings, 0)), "problem.walkers to 2");

    g_autoptr(mb_findings) two =
        mb_test_simulate(&mb_swendsen_wang, "{'L': 32, 'q': 50, 'walkers': 2}", "{}");
    const mb_potts_transition exact = mb_potts_transition_of(50);
    mb_test_within_errors(two, 0, "energy",
                          (50 * exact.ordered_energy + exact.disordered_energy) / 51, 0, 4e-3);
}

/* With this seed both walkers fall into the disordered phase, and e is −1.332(14). */
static void walkers_that_agree_on_one_phase_give_no_result(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) found =
        mb_test_simulate(&mb_potts2d, "{'L': 12, 'q': 20, 'walkers': 2, 'seed': 7}",
                         "{'betas': [1.685], 'max_steps': 12000}");
    assert_string_equal(mb_test_status(found, 0), "no walker was in the other phase");
    assert_true(isnan(mb_test_thermo(found, 0, "energy")) && found->failure.fault);
}

int main(void)
{
    mb_test_private_home();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(phases_that_stay_apart_get_their_weights),
        cmocka_unit_test(one_walker_cannot_give_both_phases),
        cmocka_unit_test(walkers_that_agree_on_one_phase_give_no_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
