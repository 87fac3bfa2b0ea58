/* In single precision a CPU device makes at least 4 times the C reference's updates for each core.
 * The reference is as this program was compiled, so use -O2, and it tracks no near ties. */
#include "bench/config/config.h"
#include "kernels/heisenberg2d/model.h"
#include "tests/support/side_by_side.h"
#include "tests/support/testing.h"

static void test_single_precision_against_the_reference(G_GNUC_UNUSED void **state)
{
    mb_test_need_cpu();
    json_auto_t *given =
        json_pack("{si si}", "L", 1024, "walkers", 1 + (int)mb_test_device()->units / 8);
    json_auto_t *problem = mb_settings_complete(mb_heisenberg2d.settings, given, NULL);
    mb_error error = {0};
    g_autoptr(mb_problem) typed = mb_problem_new(&mb_heisenberg2d, problem);
    g_autoptr(mb_state) lattices = mb_blank_state(typed, MB_EVERYTHING, &error);
    assert_ok(lattices, error);
    mb_heisenberg_first_state(typed, lattices);
    assert_true(mb_test_lead_per_core(&mb_heisenberg2d, problem, lattices) >= 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_single_precision_against_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
