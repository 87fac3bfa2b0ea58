/* In single precision a CPU device makes at least 4 times the C reference's updates for each core.
 * The reference is as this program was compiled, so use -O2, and it tracks no doubt. */
#include "bench/config/config.h"
#include "engine/base/clock.h"
#include "engine/tune/job.h"
#include "engine/tune/stats.h"
#include "engine/tune/verify.h"
#include "kernels/heisenberg2d/model.h"
#include "tests/support/testing.h"

enum { ROUNDS = 11, REFERENCE_STEPS = 5, DEVICE_STEPS = 100 };

static void test_single_precision_against_the_reference(G_GNUC_UNUSED void **state)
{
    const mb_workload *workload = &mb_heisenberg2d;
    const mb_device *device = mb_test_device();
    if (device->type != MB_CPU)
        skip();
    mb_error error = {0};
    json_auto_t *given = json_pack("{si si}", "L", 1024, "walkers", 1 + (int)device->units / 8);
    json_auto_t *problem = mb_settings_complete(workload->settings, given, &error);
    json_auto_t *space = mb_variants_read(workload, &error);
    g_autoptr(mb_tuner_job) job = mb_job_new(workload, problem, space, device, &error);
    g_autoptr(mb_state) lattices = mb_heisenberg_state(problem, &error);
    assert_ok(job && lattices, error);
    g_autoptr(mb_queue) queue = mb_test_queue();
    const json_t *knobs = json_array_get(job->starts, 0);
    g_autoptr(mb_verifier) verifier = mb_verifier_new(workload, problem, &error);
    assert_ok(verifier && mb_verify(verifier, queue, knobs, &error) == MB_STATUS_OK, error);
    g_autoptr(mb_instance) instance =
        mb_instance_new(queue, NULL, workload, problem, knobs, &error);
    assert_ok(instance && mb_instance_load(instance, lattices, MB_EVERYTHING, &error) &&
                  mb_instance_advance(instance, DEVICE_STEPS, NULL, &error),
              error);

    const double updates = (double)(lattices->walkers * workload->work(problem));
    double plain[ROUNDS];
    double tuned[ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        double began = mb_now();
        workload->reference(problem, lattices, REFERENCE_STEPS);
        plain[round] = 1e9 * (mb_now() - began) / (REFERENCE_STEPS * updates);
        began = mb_now();
        assert_ok(mb_instance_advance(instance, DEVICE_STEPS, NULL, &error), error);
        tuned[round] = 1e9 * (mb_now() - began) / (DEVICE_STEPS * updates);
    }
    double per_core = mb_paired_ratio(plain, tuned, ROUNDS).value / device->units;
    print_message("%s: %.2f ns/update, and the reference %.1f: %.1f times for each of %u cores\n",
                  device->label, mb_median(tuned, ROUNDS).value, mb_median(plain, ROUNDS).value,
                  per_core, device->units);
    assert_true(per_core >= 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_single_precision_against_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
