#include "tests/support/side_by_side.h"

#include "engine/base/clock.h"
#include "engine/tune/verify.h"
#include "tests/support/testing.h"

enum { RAMP_LAUNCHES = 12 };

void mb_pair_init(mb_pair *pair, const mb_workload *workload, const json_t *problem,
                  const json_t *first, const json_t *second)
{
    *pair = (mb_pair){.queue = mb_test_queue(),
                      .units = (uint64_t)mb_int(problem, "walkers") *
                               mb_workload_work(workload, problem)};
    mb_error error = {0};
    g_autoptr(mb_verifier) verifier = mb_verifier_new(workload, problem, &error);
    assert_ok(verifier, error);
    for (size_t i = 0; i < 2; i++) {
        const json_t *knobs = i == 0 ? first : second;
        pair->programs[i] = mb_instance_build(pair->queue, workload, problem, knobs, NULL, &error);
        assert_ok(pair->programs[i], error);
        assert_ok(mb_verify_program(verifier, pair->queue, pair->programs[i], knobs,
                                    &pair->instances[i], &error) == MB_STATUS_OK,
                  error);
        for (int launch = 0; launch < RAMP_LAUNCHES; launch++) {
            pair->steps[i] = mb_instance_pace(pair->instances[i]);
            assert_ok(mb_instance_launch(pair->instances[i], pair->steps[i], NULL, &error), error);
        }
    }
}

void mb_pair_clear(mb_pair *pair)
{
    for (size_t i = 0; i < 2; i++) {
        mb_instance_free(pair->instances[i]);
        mb_program_free(pair->programs[i]);
    }
    mb_queue_close(pair->queue);
}

static bool sample(void *context, size_t which, double *ns)
{
    const mb_pair *pair = context;
    double credited = (double)pair->steps[which] / (which == 1 ? 1 + pair->handicap : 1);
    mb_timing timing = {0};
    mb_error error = {0};
    assert_ok(mb_instance_launch(pair->instances[which], pair->steps[which], &timing, &error),
              error);
    *ns = 1e9 * timing.seconds / (credited * (double)pair->units);
    return true;
}

static double now(G_GNUC_UNUSED void *context)
{
    return mb_now();
}

void mb_pair_race(mb_pair *pair, double seconds, uint32_t seed, mb_series series[2])
{
    mb_race(&(mb_sampler){sample, now, pair}, 2, seconds, seed, series);
}

double mb_test_setting(const char *variable, double fallback)
{
    const char *text = g_getenv(variable);
    return text ? g_ascii_strtod(text, NULL) : fallback;
}
