/* The exported description of every workload, against a run on a device and the driver's view of
 * its kernels. */
#include "bench/registry/workloads.h"
#include "tests/support/described_program.h"
#include "tests/support/testing.h"

static void every_workload_runs_as_described(void **unused)
{
    (void)unused;
    g_autoptr(mb_queue) queue = mb_test_queue();
    for (const mb_workload *const *workload = mb_workloads; *workload; workload++) {
        json_auto_t *problem = mb_small_problem(*workload, 12, "{\"q\": 3}");
        json_auto_t *variants = mb_known_variants(*workload, "gpu");
        size_t i = 0, checked = 0;
        const json_t *knobs = NULL;
        print_message("%s\n", (*workload)->name);
        json_array_foreach (variants, i, knobs)
            checked += mb_check_description(queue, *workload, problem, knobs);
        assert_true(checked > 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_workload_runs_as_described)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
