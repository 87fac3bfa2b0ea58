/* Counts beyond 32 bits, and large lattices. */
#include "engine/verify/verify.h"
#include "tests/support/ising.h"
#include "tests/support/testing.h"

#include <math.h>

static mb_error error;

/* Walled in at the ground state, all walkers count in one bin. */
static void count_past_32_bits(const json_t *problem, const json_t *knobs)
{
    g_autoptr(mb_problem) typed = mb_problem_new(&mb_muca_ising2d, problem);
    g_autoptr(mb_state) state = mb_test_ground_state(typed, (double[17]){0, 0, -INFINITY});
    g_autoptr(mb_queue) queue = mb_test_queue();
    g_autoptr(mb_instance) instance = mb_test_walkers(queue, problem, knobs, state);
    uint64_t steps = (UINT64_C(1) << 32) / state->walkers + 1001;
    assert_ok(mb_instance_advance(instance, steps, NULL, &error), error);
    assert_ok(mb_instance_save(instance, state, MB_TALLY, &error), error);
    assert_int_equal(*(uint64_t *)mb_data(state, MB_WALK_TALLY), steps * state->walkers);
}

static void totals_carry(G_GNUC_UNUSED void **unused)
{
    json_auto_t *problem = mb_test_problem("{'L': 4, 'walkers': 4001}");
    json_auto_t *start = mb_test_start(problem, mb_test_device());
    count_past_32_bits(problem, start);
    json_auto_t *global = mb_test_knobs("{'counting': 'runs', 'lanes': 4, 'work_group': 16}");
    count_past_32_bits(problem, global);
}

static void large_lattices_follow_the_reference(G_GNUC_UNUSED void **unused)
{
    const char *const problems[] = {
        "{'L': 128, 'walkers': 300}",
        "{'L': 254, 'walkers': 300, 'measure': 'transitions'}",
        "{'L': 256, 'walkers': 300}",
        "{'L': 1024, 'walkers': 70}",
    };
    g_autoptr(mb_queue) queue = mb_test_queue();
    for (size_t i = 0; i < G_N_ELEMENTS(problems); i++) {
        json_auto_t *problem = mb_test_problem(problems[i]);
        json_auto_t *knobs = mb_test_start(problem, mb_test_device());
        g_autoptr(mb_verifier) verifier = mb_verifier_new(&mb_muca_ising2d, problem, &error);
        assert_ok(verifier && mb_verify(verifier, queue, knobs, &error) == MB_STATUS_OK, error);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(totals_carry),
        cmocka_unit_test(large_lattices_follow_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
