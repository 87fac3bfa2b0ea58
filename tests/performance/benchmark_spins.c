/* Ising and Potts against their random-number floors, side by side on a CPU device. The targets
 * hold even for variants that draw every bit, as the floor does. */
#include "bench/config/config.h"
#include "bench/registry/workloads.h"
#include "tests/support/side_by_side.h"
#include "tests/support/testing.h"

enum { FLIPS_PER_UNIT = 1 << 22, RACE_SECONDS = 5 }; /* a step's, for each compute unit */

static void race_floor(const char *name, int L, double target)
{
    mb_test_need_cpu();
    const mb_workload *workload = mb_workload_named(name);
    json_auto_t *given = json_pack("{si}", "L", L);
    json_auto_t *problem = mb_settings_complete(workload->settings, given, NULL);
    uint64_t walkers =
        FLIPS_PER_UNIT / mb_workload_work(workload, problem) * mb_test_device()->units;
    json_object_set_new(problem, "walkers", json_integer((json_int_t)walkers));

    json_auto_t *every_bit = json_pack("{ss}", "draws", "all");
    g_auto(mb_contest) contest = {0};
    const mb_runner_range needed = mb_contest_enter_starts(&contest, workload, problem, NULL);
    const mb_runner_range all = mb_contest_enter_starts(&contest, workload, problem, every_bit);
    const mb_runner_range drawing = mb_contest_enter_floor(&contest, workload, problem);
    mb_contest_race(&contest, RACE_SECONDS, 1);

    double needed_ratio = mb_contest_ratio(&contest, needed, drawing);
    double all_ratio = mb_contest_ratio(&contest, all, drawing);
    print_message("%s, L=%d, in ns per flip: floor %.4f, draws=all %.4f (%.2f times), draws=needed "
                  "%.4f (%.2f times); the target is %g times\n",
                  name, L, mb_contest_ns(&contest, drawing), mb_contest_ns(&contest, all),
                  all_ratio, mb_contest_ns(&contest, needed), needed_ratio, target);
    assert_true(needed_ratio <= target && all_ratio <= target);
}

static void ising2d_takes_at_most_twice_its_floor(G_GNUC_UNUSED void **state)
{
    race_floor("ising2d", 1024, 2);
}

static void ising3d_takes_at_most_twice_its_floor(G_GNUC_UNUSED void **state)
{
    race_floor("ising3d", 128, 2);
}

static void potts_takes_at_most_three_times_its_floor(G_GNUC_UNUSED void **state)
{
    race_floor("potts2d", 1024, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ising2d_takes_at_most_twice_its_floor),
        cmocka_unit_test(ising3d_takes_at_most_twice_its_floor),
        cmocka_unit_test(potts_takes_at_most_three_times_its_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
