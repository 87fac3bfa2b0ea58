/* On the real device: the multi-spin glass with shared random numbers is at least 30 times as fast
 * as the best variant that has one spin to a word and shares none. All are verified, and timed in
 * one race. The other degrees of sharing are only shown. */
#include "bench/config/config.h"
#include "bench/workloads.h"
#include "engine/base/clock.h"
#include "engine/tune/measure.h"
#include "engine/tune/verify.h"
#include "tests/support/testing.h"

#include <math.h>

enum { SAMPLES = 512, RAMP_LAUNCHES = 6, ROUND = 10, RACE_SECONDS = 5, TARGET = 30 };

/* Work-groups and tiles gain a CPU nothing here: there are more lattices than cores. */
static const struct {
    int share, word, lanes;
    const char *home;
} contestants[] = {
    {1, 1, 16, "global"},   {1, 1, 16, "local"},     {1, 1, 8, "global"},    {1, 32, 16, "global"},
    {32, 32, 16, "global"}, {512, 32, 16, "global"}, {512, 64, 8, "global"}, {512, 32, 8, "global"},
};
enum { COUNT = G_N_ELEMENTS(contestants) };

typedef struct {
    mb_program *program;
    mb_instance *instance;
    uint64_t steps; /* whole rounds of tempering */
    double flips;
} entry;

static entry enter(mb_queue *queue, int dimensions, int L, size_t which)
{
    const mb_workload *workload = mb_workload_named("spinglass");
    mb_error error = {0};
    json_auto_t *given = json_pack("{si si si si si}", "dimensions", dimensions, "L", L, "walkers",
                                   SAMPLES, "share", contestants[which].share, "swap_every", ROUND);
    json_auto_t *problem = mb_settings_complete(workload->settings, given, &error);
    json_auto_t *knobs = json_pack("{si si si ss si ss}", "word", contestants[which].word, "lanes",
                                   contestants[which].lanes, "work_group", 1, "home",
                                   contestants[which].home, "tiles", 1, "order", "rows");
    g_autoptr(mb_verifier) verifier = mb_verifier_new(workload, problem, &error);
    entry made = {mb_instance_build(queue, workload, problem, knobs, NULL, &error), NULL, 0, 0};
    assert_ok(verifier && made.program &&
                  mb_verify_program(verifier, queue, made.program, knobs, &made.instance, &error) ==
                      MB_STATUS_OK,
              error);
    for (int launch = 0; launch < RAMP_LAUNCHES; launch++) {
        made.steps = mb_instance_pace(made.instance);
        assert_ok(mb_instance_launch(made.instance, made.steps, NULL, &error), error);
    }
    made.steps = MAX(made.steps / ROUND, 1) * ROUND;
    made.flips = (double)(made.steps * SAMPLES * workload->work(problem));
    return made;
}

static bool sample(void *context, size_t which, double *ns)
{
    const entry *timed = (const entry *)context + which;
    mb_timing timing = {0};
    mb_error error = {0};
    assert_ok(mb_instance_launch(timed->instance, timed->steps, &timing, &error), error);
    *ns = 1e9 * timing.seconds / timed->flips;
    return true;
}

static double now(G_GNUC_UNUSED void *context)
{
    return mb_now();
}

static void race(int dimensions, int L)
{
    if (mb_test_device()->type != MB_CPU)
        skip();
    g_autoptr(mb_queue) queue = mb_test_queue();
    entry entries[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        entries[i] = enter(queue, dimensions, L, i);
    mb_series series[COUNT];
    mb_race(&(mb_sampler){sample, now, entries}, COUNT, RACE_SECONDS, 1, series);

    double one_spin = INFINITY;
    double shared = INFINITY;
    for (size_t i = 0; i < COUNT; i++) {
        double ns = mb_median(series[i].ns, series[i].count).value;
        print_message("share=%-3d word=%-2d lanes=%-2d home=%-6s %.4g ns per flip\n",
                      contestants[i].share, contestants[i].word, contestants[i].lanes,
                      contestants[i].home, ns);
        one_spin = contestants[i].word == 1 ? fmin(one_spin, ns) : one_spin;
        shared = contestants[i].share > 1 ? fmin(shared, ns) : shared;
        mb_instance_free(entries[i].instance);
        mb_program_free(entries[i].program);
    }
    print_message("%s, %dD, L=%d: %.1f times as fast\n", mb_test_device()->label, dimensions, L,
                  one_spin / shared);
    assert_true(one_spin >= TARGET * shared);
}

static void test_two_dimensions(void **state)
{
    (void)state;
    race(2, 32);
}

static void test_three_dimensions(void **state)
{
    (void)state;
    race(3, 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_two_dimensions),
        cmocka_unit_test(test_three_dimensions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
