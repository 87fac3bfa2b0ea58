/* A search of a minute ends within 5% of the winner of a search of ten, the two timed side by side,
 * in four runs of five. Every run has cold caches and an empty store, and spends nothing on figures
 * or floors. Takes about 17 minutes; SHORT_BUDGET and LONG_BUDGET set other seconds. */
#include "bench/registry/workloads.h"
#include "engine/tune/records/journal.h"
#include "tests/support/home.h"
#include "tests/support/side_by_side.h"
#include "tests/support/testing.h"

enum { RUNS = 5, RACES = 3 };
static const double RACE_SECONDS = 6;

static const json_t *last_with(const json_t *records, const char *type, const json_t *id)
{
    const json_t *found = NULL;
    size_t i = 0;
    const json_t *record = NULL;
    json_array_foreach (records, i, record)
        if (mb_is(record, "type", type) && (!id || json_equal(json_object_get(record, "id"), id)))
            found = record;
    assert_non_null(found);
    return found;
}

/* The winner's record, with the `problem` that it was ranked on. */
static json_t *search(double budget, int seed)
{
    g_autofree char *command = g_strdup_printf(
        "mkdir %d && cd %d && export XDG_CACHE_HOME=$PWD XDG_DATA_HOME=$PWD "
        "POCL_CACHE_DIR=$PWD/pocl && echo 'workload: muca-ising2d' >search.yaml && "
        "\"$MUCA_BENCH\" search.yaml --out run --device %d --set problem.L=16 --set coverage=false "
        "--set floors=false --set budget=%g --set search_seed=%d >/dev/null",
        seed, seed, mb_test_device()->index, budget, seed);
    char *argv[] = {"/bin/sh", "-c", command, NULL};
    int status = 0;
    assert_true(g_spawn_sync(NULL, argv, NULL, 0, NULL, NULL, NULL, NULL, &status, NULL));
    assert_int_equal(status, 0);

    g_autofree char *folder = g_strdup_printf("%d/run", seed);
    json_auto_t *records = mb_journal_read(folder, NULL);
    const json_t *verdict = last_with(records, "verdict", NULL);
    const json_t *winner = last_with(records, "candidate", json_object_get(verdict, "winner"));
    return mb_json_with(winner, "problem",
                        mb_json_with(json_object_get(last_with(records, "job", NULL), "problem"),
                                     "walkers", json_integer(mb_int(winner, "walkers"))));
}

static double slow_down(const json_t *winner, const json_t *best)
{
    const mb_workload *workload = mb_workload_named("muca-ising2d");
    const json_t *problem = json_object_get(best, "problem");
    g_auto(mb_contest) contest = {0};
    mb_runner_range found =
        mb_contest_enter(&contest, workload, problem, json_object_get(winner, "knobs"));
    mb_runner_range known =
        mb_contest_enter(&contest, workload, problem, json_object_get(best, "knobs"));
    double ratios[RACES];
    for (uint32_t i = 0; i < RACES; i++) {
        mb_contest_race(&contest, RACE_SECONDS, i);
        ratios[i] = mb_contest_ratio(&contest, found, known);
    }
    return mb_median(ratios, RACES).value;
}

static void test_a_short_search_is_nearly_as_good(void **state)
{
    (void)state;
    json_auto_t *best = search(mb_test_setting("LONG_BUDGET", 600), 0);
    print_message("long search: %s\n", mb_text(best, "variant"));
    int near = 0;
    for (int seed = 1; seed <= RUNS; seed++) {
        json_auto_t *winner = search(mb_test_setting("SHORT_BUDGET", 60), seed);
        bool same = json_equal(json_object_get(winner, "knobs"), json_object_get(best, "knobs"));
        double ratio = same ? 1 : slow_down(winner, best);
        print_message("short search %d: %s takes %.3f of that time\n", seed,
                      mb_text(winner, "variant"), ratio);
        near += ratio <= 1.05;
    }
    assert_true(near >= 4);
}

int main(void)
{
    mb_test_private_home();
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_a_short_search_is_nearly_as_good)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
