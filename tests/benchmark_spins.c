/* Ising and Potts against their random-number floors, side by side on a CPU device. */
#include "bench/config/config.h"
#include "bench/workloads.h"
#include "engine/base/clock.h"
#include "engine/tune/space.h"
#include "tests/support/side_by_side.h"
#include "tests/support/testing.h"

#include <stdio.h>

enum { RAMP_LAUNCHES = 8, UPDATES_PER_STEP = 1 << 23, FLOOR_STREAMS = 4096 };

enum { NEEDED, ALL, FLOOR, RUNNERS };

typedef struct {
    mb_instance *instance;
    uint64_t steps;
    double flips; /* per step */
} runner;

static runner start(mb_queue *queue, const mb_workload *workload, const json_t *problem,
                    const json_t *partial, double scale)
{
    mb_error error = {0};
    json_auto_t *description = mb_variants_read(workload, &error);
    json_auto_t *knobs = mb_space_complete(description, partial);
    g_autoptr(mb_state) state = workload->typical(problem, &error);
    runner made = {.instance = mb_instance_new(queue, NULL, workload, problem, knobs, &error)};
    assert_ok(state && made.instance &&
                  mb_instance_load(made.instance, state, MB_EVERYTHING, &error),
              error);
    for (int launch = 0; launch < RAMP_LAUNCHES; launch++) {
        made.steps = mb_instance_pace(made.instance);
        assert_ok(mb_instance_launch(made.instance, made.steps, NULL, &error), error);
    }
    made.flips = (double)(state->walkers * mb_workload_work(workload, problem)) / scale;
    return made;
}

static bool sample(void *context, size_t which, double *ns)
{
    const runner *chosen = (const runner *)context + which;
    mb_timing timing = {0};
    mb_error error = {0};
    assert_ok(mb_instance_launch(chosen->instance, chosen->steps, &timing, &error), error);
    *ns = 1e9 * timing.seconds / ((double)chosen->steps * chosen->flips);
    return true;
}

static double now(G_GNUC_UNUSED void *context)
{
    return mb_now();
}

static void race_floor(const char *name, int L, double target)
{
    const mb_device *device = mb_test_device();
    if (device->type != MB_CPU)
        skip();
    const mb_workload *workload = mb_workload_named(name);
    mb_error error = {0};
    json_auto_t *given = json_pack("{si}", "L", L);
    json_auto_t *problem = mb_settings_complete(workload->settings, given, &error);
    uint64_t walkers = UPDATES_PER_STEP / mb_workload_work(workload, problem);
    json_object_set_new(problem, "walkers", json_integer((json_int_t)walkers));
    mb_floor floors[MB_MAX_FLOORS];
    size_t floor_count = workload->floors(problem, device, floors);
    json_object_set_new(floors[0].problem, "walkers", json_integer(FLOOR_STREAMS));

    int lanes = device->cpu_features & MB_AVX512 ? 16 : device->cpu_features & MB_AVX2 ? 8 : 4;
    json_auto_t *needed = json_pack("{si si}", "lanes", lanes, "depth", 64);
    json_auto_t *all = mb_json_with(needed, "draws", json_string("all"));
    json_auto_t *drawing = mb_json_with(needed, "depth", json_integer(2));
    g_autoptr(mb_queue) queue = mb_test_queue();
    runner runners[RUNNERS] = {
        [NEEDED] = start(queue, workload, problem, needed, 1),
        [ALL] = start(queue, workload, problem, all, 1),
        [FLOOR] = start(queue, floors[0].workload, floors[0].problem, drawing, floors[0].scale),
    };
    mb_series times[RUNNERS];
    mb_race(&(mb_sampler){sample, now, runners}, RUNNERS, 2, 1, times);

    double ratios[FLOOR];
    for (size_t i = 0; i < FLOOR; i++) {
        ratios[i] = mb_paired_ratio(times[i].ns, times[FLOOR].ns, times[i].count).value;
        printf("%s, L=%d, draws=%s: %.4f ns per flip, %.2f times the floor of %.4f; target %g\n",
               name, L, i == ALL ? "all" : "needed", mb_median(times[i].ns, times[i].count).value,
               ratios[i], mb_median(times[FLOOR].ns, times[FLOOR].count).value, target);
    }
    for (size_t i = 0; i < RUNNERS; i++)
        mb_instance_free(runners[i].instance);
    for (size_t i = 0; i < floor_count; i++)
        json_decref(floors[i].problem);
    assert_true(ratios[NEEDED] <= target && ratios[ALL] <= target);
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
