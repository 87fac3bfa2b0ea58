/* On the real device: a variant timed against itself is called different at most 9 times in 100,
 * and a slow-down of a tenth is found at least 90 times in 100. Takes up to a quarter of an hour;
 * TRIALS sets the number of each. */
#include "bench/config/config.h"
#include "engine/tune/job/variant_lists.h"
#include "kernels/muca-ising2d/model.h"
#include "tests/support/side_by_side.h"
#include "tests/support/testing.h"

static const double RACE_SECONDS = 3; /* 13 rounds of two variants */

/* How often, in 100, the first start is called faster and slower than a handicapped copy. */
static void rates(double handicap, double *faster, double *slower)
{
    const mb_workload *workload = &mb_muca_ising2d;
    mb_error error = {0};
    json_auto_t *given = json_pack("{si}", "L", 16);
    json_auto_t *open = mb_settings_complete(workload->settings, given, &error);
    json_auto_t *space = mb_variants_read(workload, &error);
    g_autoptr(mb_tuner_job) job = mb_job_new(workload, open, space, mb_test_device(), &error);
    assert_ok(job, error);
    json_auto_t *problem = mb_job_problem(job, job->walkers);
    json_auto_t *knobs = mb_variant_runnable(job, json_array_get(job->starts, 0));
    g_auto(mb_contest) contest = {0};
    mb_contest_enter(&contest, workload, problem, knobs);
    mb_contest_enter(&contest, workload, problem, knobs);
    contest.runners[1].units /= 1 + handicap;

    double trials = mb_test_setting("TRIALS", 100);
    *faster = *slower = 0;
    for (uint32_t trial = 0; trial < trials; trial++) {
        mb_contest_race(&contest, RACE_SECONDS, trial);
        *faster += mb_beats(&contest.series[0], &contest.series[1]);
        *slower += mb_beats(&contest.series[1], &contest.series[0]);
    }
    print_message("%s, handicap %g: called faster %g and slower %g times in %g\n",
                  job->device->label, handicap, *faster, *slower, trials);
    *faster *= 100 / trials;
    *slower *= 100 / trials;
}

static void test_a_variant_ties_with_itself(void **state)
{
    (void)state;
    double faster = 0;
    double slower = 0;
    rates(0, &faster, &slower);
    assert_true(faster + slower <= 9);
}

static void test_a_tenth_slower_is_found(void **state)
{
    (void)state;
    double faster = 0;
    double slower = 0;
    rates(0.1, &faster, &slower);
    assert_true(faster >= 90);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_variant_ties_with_itself),
        cmocka_unit_test(test_a_tenth_slower_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
