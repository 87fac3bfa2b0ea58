/* The Potts model at its first-order transition. Every run is seeded. */
#include "kernels/potts2d/workload.h"
#include "kernels/swendsen-wang/workload.h"
#include "physics/exact/baxter.h"
#include "tests/support/home.h"
#include "tests/support/simulate.h"
#include "tests/support/testing.h"

#include <math.h>

static mb_findings *simulate(const mb_workload *workload, const char *problem, const char *settings)
{
    g_autoptr(mb_run) run = mb_test_run_of(workload, problem, settings);
    return mb_test_finish(run);
}

static const char *status_of(const mb_findings *findings, size_t row)
{
    return mb_result_table_status(mb_findings_find(findings, "thermo"), row);
}

#define LARGE "{'L': 32, 'q': 50, 'walkers': 4}"

/* The transition is at β = 2.08829. The disordered phase has e = −0.3456(3) at 2.07. */
static void a_run_begins_in_the_stable_phase(G_GNUC_UNUSED void **state)
{
    const mb_workload *both[] = {&mb_potts2d, &mb_swendsen_wang};
    for (size_t i = 0; i < G_N_ELEMENTS(both); i++) {
        g_autoptr(mb_findings) found = simulate(both[i], LARGE, "{'betas': [2.07, 2.11]}");
        mb_test_within_errors(found, 0, "energy", -0.3456, 3e-4, 4e-3);
        assert_near(mb_test_thermo(found, 1, "energy"), -1.94, 0.02);
        assert_string_equal(status_of(found, 0), MB_ROW_OK);
    }
}

static void a_given_start_follows_its_branch(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) heated =
        simulate(&mb_swendsen_wang, LARGE, "{'betas': [2.08], 'start': 'ordered'}");
    assert_near(mb_test_thermo(heated, 0, "energy"), -1.92, 0.02);
    assert_string_equal(status_of(heated, 0), "ordered branch only");

    g_autoptr(mb_findings) loop =
        simulate(&mb_swendsen_wang, LARGE, "{'betas': [2.05, 2.1], 'restart': false}");
    assert_near(mb_test_thermo(loop, 1, "energy"), -0.36, 0.02);
    assert_string_equal(status_of(loop, 1), "disordered branch only");
    assert_false(loop->failure.fault);
}

/* The values are multicanonical, from the whole density of states of this lattice. */
static void phases_that_stay_apart_get_their_weights(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) found = simulate(&mb_swendsen_wang, "{'L': 12, 'q': 50, 'walkers': 64}",
                                            "{'betas': [2.088286, 2.1]}");
    assert_string_equal(status_of(found, 0), "both phases weighted by their free energies");
    mb_test_within_errors(found, 0, "energy", -1.8941, 8e-4, 6e-3);
    mb_test_within_errors(found, 0, "specific_heat", 32.1, 0.8, 1);
    mb_test_within_errors(found, 1, "energy", -1.9283, 2e-4, 6e-3);
    mb_test_within_errors(found, 1, "specific_heat", 4.15, 0.06, 0.6);
}

static void one_walker_cannot_give_both_phases(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) one =
        simulate(&mb_swendsen_wang, "{'L': 32, 'q': 50, 'walkers': 1}", "{}");
    assert_true(isnan(mb_test_thermo(one, 0, "energy")) && one->failure.fault);
    assert_contains(json_string_value(json_array_get(one->warnings, 0)), "problem.walkers to 2");

    g_autoptr(mb_findings) two =
        simulate(&mb_swendsen_wang, "{'L': 32, 'q': 50, 'walkers': 2}", "{}");
    const mb_potts_transition exact = mb_potts_transition_of(50);
    mb_test_within_errors(two, 0, "energy",
                          (50 * exact.ordered_energy + exact.disordered_energy) / 51, 0, 4e-3);
}

/* With this seed both walkers fall into the disordered phase, and e is −1.332(14). */
static void walkers_that_agree_on_one_phase_give_no_result(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) found =
        simulate(&mb_potts2d, "{'L': 12, 'q': 20, 'walkers': 2, 'seed': 7}",
                 "{'betas': [1.685], 'max_steps': 12000}");
    assert_string_equal(status_of(found, 0), "no walker was in the other phase");
    assert_true(isnan(mb_test_thermo(found, 0, "energy")) && found->failure.fault);
}

int main(void)
{
    mb_test_private_home();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_begins_in_the_stable_phase),
        cmocka_unit_test(a_given_start_follows_its_branch),
        cmocka_unit_test(phases_that_stay_apart_get_their_weights),
        cmocka_unit_test(one_walker_cannot_give_both_phases),
        cmocka_unit_test(walkers_that_agree_on_one_phase_give_no_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
