/* How soon the chains of two OpenCL implementations part, for each kind of acceptance. Needs two
 * devices: name a folder with both drivers' .icd files in OCL_ICD_VENDORS. */
#include "tests/support/ising.h"
#include "tests/support/testing.h"

#include <string.h>

enum { WALKERS = 2048, MOST_STEPS = 1 << 18 };

static mb_devices devices;

/* Prints the walkers whose lattices differ after ever more steps, and returns the last count. */
static size_t follow(const char *acceptance)
{
    mb_error error = {0};
    json_auto_t *problem = mb_test_problem("{'L': 16}");
    json_object_set_new(problem, "walkers", json_integer(WALKERS));
    json_object_set_new(problem, "acceptance", json_string(acceptance));
    g_autoptr(mb_problem) typed = mb_problem_new(&mb_muca_ising2d, problem);
    const mb_walk *walk = mb_walk_of(typed);
    mb_queue *queues[2];
    mb_state *states[2];
    mb_instance *instances[2];
    for (size_t i = 0; i < 2; i++) {
        json_auto_t *knobs = mb_test_start(problem, &devices.items[i]);
        queues[i] = mb_queue_open(&devices.items[i], &error);
        states[i] = mb_typical_state(typed, &error);
        assert_ok(queues[i], error);
        assert_ok(states[i], error);
        instances[i] = mb_test_walkers(queues[i], problem, knobs, states[i]);
    }
    size_t parted = 0;
    for (uint64_t done = 0, steps = 1024; steps <= MOST_STEPS; done = steps, steps *= 4) {
        for (size_t i = 0; i < 2; i++)
            assert_ok(mb_instance_advance(instances[i], steps - done, NULL, &error) &&
                          mb_instance_save(instances[i], states[i], MB_LATTICE, &error),
                      error);
        parted = 0;
        for (size_t w = 0; w < WALKERS; w++)
            parted += memcmp(mb_walk_spins(walk, states[0], w), mb_walk_spins(walk, states[1], w),
                             4 * walk->words) != 0;
        print_message("%s: %zu of %d walkers apart after %d steps\n", acceptance, parted, WALKERS,
                      (int)steps);
    }
    for (size_t i = 0; i < 2; i++) {
        mb_instance_free(instances[i]);
        mb_state_free(states[i]);
        mb_queue_close(queues[i]);
    }
    return parted;
}

static void thresholds_never_part(G_GNUC_UNUSED void **state)
{
    assert_int_equal(follow("threshold"), 0);
}

static void exponentials_part_rarely(G_GNUC_UNUSED void **state)
{
    assert_in_range(follow("exp"), 0, WALKERS / 10);
    assert_in_range(follow("native_exp"), 0, WALKERS - 1);
}

int main(void)
{
    if (!mb_devices_find(&devices, NULL) || devices.count < 2) {
        print_message("skipped: this needs two OpenCL devices\n");
        return 77;
    }
    print_message("%s against %s\n", devices.items[0].label, devices.items[1].label);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thresholds_never_part),
        cmocka_unit_test(exponentials_part_rarely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
