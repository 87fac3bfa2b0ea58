/* With the starting variants removed, three minutes at L=16 end within 10% of the best start, the
 * two timed side by side, in three runs of four. Every run has the default config, cold caches and
 * an empty store. Takes about 13 minutes; BUDGET sets other seconds. */
#include "bench/session/tuning.h"
#include "engine/base/files.h"
#include "tests/support/home.h"
#include "tests/support/side_by_side.h"
#include "tests/support/testing.h"

enum { RUNS = 4 };
static const double RACE_SECONDS = 8;

static bool drop(G_GNUC_UNUSED void *context, G_GNUC_UNUSED json_t *record,
                 G_GNUC_UNUSED const mb_tuner_job *job, G_GNUC_UNUSED mb_error *error)
{
    return true;
}

static void stay_silent(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const mb_progress *progress)
{
}

static void start_cold(uint32_t seed)
{
    g_autofree char *name = g_strdup_printf("cache-%u", seed);
    g_autofree char *folder = mb_absolute_path(name, NULL);
    g_setenv("XDG_CACHE_HOME", folder, TRUE);
    g_setenv("POCL_CACHE_DIR", folder, TRUE);
    mb_test_empty_store();
}

/* With at least the walkers that the starts would have had, or else they would be starved. */
static double over_best_start(const mb_tuner_job *job, const json_t *winner, uint32_t seed)
{
    mb_error error = {0};
    json_auto_t *space = mb_variants_read(job->workload, &error);
    g_autoptr(mb_tuner_job) usual =
        mb_job_new(job->workload, job->problem, space, job->device, &error);
    assert_ok(usual, error);
    json_auto_t *problem = mb_job_problem(job, MAX(job->walkers, usual->walkers));
    g_auto(mb_contest) contest = {0};
    mb_runner_range found = mb_contest_enter(&contest, job->workload, problem, mb_knobs_of(winner));
    mb_runner_range starts = mb_contest_enter_starts(&contest, job->workload, problem, NULL);
    mb_contest_race(&contest, RACE_SECONDS, seed);
    return mb_contest_ratio(&contest, found, starts);
}

static double search(uint32_t seed)
{
    static const char text[] = "workload: muca-ising2d\nproblem: {L: 16}\n";
    mb_error error = {0};
    g_autoptr(mb_config) config =
        mb_config_parse("search.yaml", text, sizeof text - 1, NULL, NULL, &error);
    assert_ok(config, error);
    assert_int_equal(json_object_del(config->space, "start"), 0);
    g_autoptr(GPtrArray) devices = g_ptr_array_new();
    g_ptr_array_add(devices, (void *)mb_test_device());
    mb_tuning tuning = mb_tuning_of(config, &(mb_hardware){.chosen.devices = devices});
    tuning.budget = mb_test_setting("BUDGET", 180);
    tuning.seed = seed;
    tuning.worker.program = g_getenv("MUCA_BENCH");
    tuning.record = drop;
    tuning.progress = stay_silent;
    start_cold(seed);
    g_autoptr(mb_tuner) tuner = mb_tuner_new(&tuning, &error);
    assert_ok(tuner && mb_tuner_run(tuner, &error), error);

    const mb_tuner_job *job = mb_tuner_jobs(tuner)->pdata[0];
    const json_t *winner = mb_job_verdict_candidate(job, "winner");
    assert_non_null(winner);
    double ratio = over_best_start(job, winner, seed);
    print_message("search %u: after %zu candidates, %s takes %.3f of the best start's time\n", seed,
                  json_array_size(job->results), mb_text(winner, "variant"), ratio);
    return ratio;
}

static void test_the_search_finds_its_own_way(void **state)
{
    (void)state;
    int near = 0;
    for (uint32_t seed = 1; seed <= RUNS; seed++)
        near += search(seed) <= 1.1;
    assert_true(near >= 3);
}

int main(void)
{
    mb_test_private_home();
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_the_search_finds_its_own_way)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
