/* A multicanonical simulation's defaults reach an error at least twice as soon as random sites and
 * a flat histogram do, with as many walkers. */
#include "kernels/muca-ising2d/workload.h"
#include "kernels/muca-potts2d/workload.h"
#include "tests/support/side_by_side.h"
#include "tests/support/simulate.h"
#include "tests/support/testing.h"

#include <math.h>

enum { SEEDS = 3, TARGET = 2 };
#define TARGET_ERROR 0.04
#define AIMED "'target_error': " G_STRINGIFY(TARGET_ERROR)

/* Scaled to the target error. */
static double seconds_of(const mb_workload *workload, int L, int seed, const char *site_order,
                         const char *settings)
{
    g_autofree char *problem = g_strdup_printf(
        "{'L': %d, 'walkers': 256, 'seed': %d, 'site_order': '%s'}", L, seed, site_order);
    g_autoptr(mb_run) run = mb_test_run_of(workload, problem, settings);
    g_autoptr(mb_findings) findings = mb_test_finish(run);
    assert_ok(!findings->failure.fault, findings->failure);
    return run->wall_s * pow(mb_real(findings->summary, "rms_error") / TARGET_ERROR, 2);
}

static void assert_sooner(const mb_workload *workload, int L)
{
    mb_test_need_cpu();
    double plain = 0;
    double defaults = 0;
    for (int seed = 1; seed <= SEEDS; seed++) {
        plain += seconds_of(workload, L, seed, "random", "{" AIMED ", 'flatness': 0.2}") / SEEDS;
        defaults += seconds_of(workload, L, seed, "auto", "{" AIMED "}") / SEEDS;
    }
    print_message("%s, L=%d: %.1f s with random sites and a flat histogram, and %.1f s with the "
                  "defaults (%.1f times sooner); the target is %d times\n",
                  workload->name, L, plain, defaults, plain / defaults, TARGET);
    assert_true(plain / defaults >= TARGET);
}

static void for_the_ising_model(G_GNUC_UNUSED void **state)
{
    assert_sooner(&mb_muca_ising2d, 32);
}

static void for_the_potts_model(G_GNUC_UNUSED void **state)
{
    assert_sooner(&mb_muca_potts2d, 16);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(for_the_ising_model),
        cmocka_unit_test(for_the_potts_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
