/* On a CPU device, Swendsen-Wang makes at least 1.5 times the C reference's updates for each core,
 * at the critical point. The reference is as this program was compiled, so use -O2. */
#include "bench/config/config.h"
#include "engine/tune/space/space.h"
#include "engine/tune/timing/step_phases.h"
#include "kernels/swendsen-wang/workload.h"
#include "tests/support/side_by_side.h"
#include "tests/support/testing.h"

static void print_phases(const mb_problem *problem)
{
    mb_error error = {0};
    json_auto_t *space = mb_variants_read(&mb_swendsen_wang, &error);
    const json_t *starts = json_object_get(json_object_get(space, "start"), "cpu");
    json_auto_t *knobs = mb_space_complete(space, json_array_get(starts, 0));
    g_autoptr(mb_queue) queue = mb_test_queue();
    json_auto_t *times = mb_time_phases(&(mb_task){problem, knobs, queue, .seconds = 1}, &error);
    assert_ok(times, error);
    const char *phase = NULL;
    const json_t *ns = NULL;
    json_object_foreach (times, phase, ns)
        print_message("  %s: %.3f ns\n", phase, json_number_value(ns));
}

static void assert_lead(json_t *q)
{
    json_auto_t *given = json_pack("{si so si}", "L", (int)mb_test_setting("SIDE", 1024), "q", q,
                                   "walkers", (int)mb_test_device()->units);
    json_auto_t *problem = mb_settings_complete(mb_swendsen_wang.settings, given, NULL);
    mb_error error = {0};
    g_autoptr(mb_problem) typed = mb_problem_new(&mb_swendsen_wang, problem);
    g_autoptr(mb_state) lattices = mb_typical_state(typed, &error);
    assert_ok(lattices, error);
    const double lead = mb_test_lead_per_core(&mb_swendsen_wang, problem, lattices);
    print_phases(typed);
    assert_true(lead >= 1.5);
}

static void ising_against_the_reference(G_GNUC_UNUSED void **state)
{
    mb_test_need_cpu();
    assert_lead(json_string("ising"));
}

static void three_states_against_the_reference(G_GNUC_UNUSED void **state)
{
    mb_test_need_cpu();
    assert_lead(json_integer(3));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ising_against_the_reference),
        cmocka_unit_test(three_states_against_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
