/* In single precision a CPU device makes at least 4 times the C reference's updates for each core,
 * on small lattices and on large. The reference is as this program was compiled, so use -O2. */
#include "bench/config/config.h"
#include "kernels/xy-hmc/model.h"
#include "tests/support/side_by_side.h"
#include "tests/support/testing.h"

static void assert_lead(int L, int walkers)
{
    mb_test_need_cpu();
    json_auto_t *given = json_pack("{si si}", "L", L, "walkers", walkers);
    json_auto_t *problem = mb_settings_complete(mb_xy_hmc.settings, given, NULL);
    mb_error error = {0};
    g_autoptr(mb_problem) typed = mb_problem_new(&mb_xy_hmc, problem);
    g_autoptr(mb_state) lattices = mb_blank_state(typed, MB_EVERYTHING, &error);
    assert_ok(lattices, error);
    mb_xy_first_state(typed, lattices);
    assert_true(mb_test_lead_per_core(&mb_xy_hmc, problem, lattices) >= 4);
}

static void test_small_lattices(G_GNUC_UNUSED void **state)
{
    assert_lead(32, 32 * (int)mb_test_device()->units);
}

static void test_a_large_lattice(G_GNUC_UNUSED void **state)
{
    assert_lead(1024, 1 + (int)mb_test_device()->units / 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_small_lattices),
        cmocka_unit_test(test_a_large_lattice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
