/* Potts lattices that are too large to leave the phase they start in. Every run is seeded. */
#include "kernels/potts2d/workload.h"
#include "kernels/swendsen-wang/workload.h"
#include "tests/support/simulate.h"
#include "tests/support/testing.h"

#define LARGE "{'L': 32, 'q': 50, 'walkers': 4}"

/* The transition is at β = 2.08829. The disordered phase has e = −0.3456(3) at 2.07. */
static void a_run_begins_in_the_stable_phase(G_GNUC_UNUSED void **state)
{
    const mb_workload *both[] = {&mb_potts2d, &mb_swendsen_wang};
    for (size_t i = 0; i < G_N_ELEMENTS(both); i++) {
        g_autoptr(mb_findings) found = mb_test_simulate(both[i], LARGE, "{'betas': [2.07, 2.11]}");
        mb_test_within_errors(found, 0, "energy", -0.3456, 3e-4, 4e-3);
        assert_near(mb_test_thermo(found, 1, "energy"), -1.94, 0.02);
        assert_string_equal(mb_test_status(found, 0), MB_ROW_OK);
    }
}

static void a_given_start_follows_its_branch(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) heated =
        mb_test_simulate(&mb_swendsen_wang, LARGE, "{'betas': [2.08], 'start': 'ordered'}");
    assert_near(mb_test_thermo(heated, 0, "energy"), -1.92, 0.02);
    assert_string_equal(mb_test_status(heated, 0), "ordered branch only");

    g_autoptr(mb_findings) loop =
        mb_test_simulate(&mb_swendsen_wang, LARGE, "{'betas': [2.05, 2.1], 'restart': false}");
    assert_near(mb_test_thermo(loop, 1, "energy"), -0.36, 0.02);
    assert_string_equal(mb_test_status(loop, 1), "disordered branch only");
    assert_false(loop->failure.fault);
}

/* Baxter's energies of the two phases at the transition, which a large lattice does not leave. */
static void twenty_states_keep_the_phase_they_start_in(G_GNUC_UNUSED void **state)
{
    const char *problem = "{'L': 64, 'q': 20, 'walkers': 16}";
    g_autoptr(mb_findings) cold = mb_test_simulate(&mb_potts2d, problem, "{'start': 'ordered'}");
    g_autoptr(mb_findings) hot = mb_test_simulate(&mb_potts2d, problem, "{'start': 'random'}");
    mb_test_within_errors(cold, 0, "energy", -1.820684, 0, 2e-3);
    mb_test_within_errors(hot, 0, "energy", -0.626529, 0, 2e-3);
    assert_true(mb_test_thermo(cold, 0, "abs_m") > 0.8 && mb_test_thermo(hot, 0, "abs_m") < 0.1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_begins_in_the_stable_phase),
        cmocka_unit_test(a_given_start_follows_its_branch),
        cmocka_unit_test(twenty_states_keep_the_phase_they_start_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
