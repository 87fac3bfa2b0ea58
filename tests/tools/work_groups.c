/* A few steps of muca-ising2d at every work-group size, with all that a group shares in local
 * memory: short enough for Oclgrind. */
#include "tests/support/ising.h"
#include "tests/support/testing.h"

#include <stdio.h>

static bool matches_reference(mb_queue *queue, int work_group, mb_error *error)
{
    const uint64_t steps = work_group <= 32 ? 67 : 3; /* 64 steps are a batch of sites */
    json_auto_t *problem = mb_test_problem("{'L': 4}");
    json_object_set_new(problem, "walkers", json_integer(work_group + 1));
    json_auto_t *knobs = mb_test_knobs("{'weights': 'local', 'histogram': 'local', 'copies': 4, "
                                       "'lattice': 'bits', 'home': 'local', 'sites': 'shared'}");
    json_object_set_new(knobs, "work_group", json_integer(work_group));
    g_autoptr(mb_problem) typed = mb_problem_new(&mb_muca_ising2d, problem);
    g_autoptr(mb_state) expected = mb_typical_state(typed, error);
    g_autoptr(mb_state) got = mb_typical_state(typed, error);
    g_autoptr(mb_instance) instance = mb_test_walkers(queue, problem, knobs, got);
    mb_reference(typed, expected, steps);
    return mb_instance_launch(instance, steps, NULL, error) &&
           mb_instance_save(instance, got, MB_EVERYTHING, error) &&
           mb_state_equal(expected, got, MB_EVERYTHING, error);
}

int main(void)
{
    g_autoptr(mb_queue) queue = mb_test_queue();
    for (int work_group = 1; work_group <= 1024; work_group *= 2) {
        mb_error error = {0};
        if (!matches_reference(queue, work_group, &error)) {
            fprintf(stderr, "work_group %d: %s\n", work_group, error.text);
            return 1;
        }
    }
    return 0;
}
