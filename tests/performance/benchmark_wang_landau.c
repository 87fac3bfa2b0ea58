/* On a CPU device a Wang-Landau flip costs at most three of muca's. Each side is the fastest of its
 * starting variants. */
#include "bench/config/config.h"
#include "kernels/muca-ising2d/workload.h"
#include "kernels/wang-landau/workload.h"
#include "tests/support/side_by_side.h"
#include "tests/support/testing.h"

enum { WALKERS_PER_UNIT = 1024, RACE_SECONDS = 5, TARGET = 3 };

static mb_runner_range enter(mb_contest *contest, const mb_workload *workload, int L)
{
    json_auto_t *given =
        json_pack("{si si}", "L", L, "walkers", WALKERS_PER_UNIT * (int)mb_test_device()->units);
    json_auto_t *problem = mb_settings_complete(workload->settings, given, NULL);
    return mb_contest_enter_starts(contest, workload, problem, NULL);
}

static void race_muca(int L)
{
    mb_test_need_cpu();
    g_auto(mb_contest) contest = {0};
    const mb_runner_range wang_landau = enter(&contest, &mb_wang_landau, L);
    const mb_runner_range muca = enter(&contest, &mb_muca_ising2d, L);
    mb_contest_race(&contest, RACE_SECONDS, 1);
    const double ratio = mb_contest_ratio(&contest, wang_landau, muca);
    print_message("%s, L=%d, in ns per flip: muca %.3f, Wang-Landau %.3f (%.2f times); the target "
                  "is %d times\n",
                  mb_test_device()->label, L, mb_contest_ns(&contest, muca),
                  mb_contest_ns(&contest, wang_landau), ratio, TARGET);
    assert_true(ratio <= TARGET);
}

static void on_a_small_lattice(G_GNUC_UNUSED void **state)
{
    race_muca(16);
}

static void on_a_large_lattice(G_GNUC_UNUSED void **state)
{
    race_muca(64);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_a_small_lattice),
        cmocka_unit_test(on_a_large_lattice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
