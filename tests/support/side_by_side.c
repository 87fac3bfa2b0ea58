#include "tests/support/side_by_side.h"

#include "bench/config/config.h"
#include "engine/base/clock.h"
#include "engine/tune/job/job.h"
#include "engine/verify/verify.h"
#include "tests/support/testing.h"

enum { RAMP_LAUNCHES = 12, FLOOR_STREAMS_PER_UNIT = 2048 };

void mb_contest_clear(mb_contest *contest)
{
    for (size_t i = 0; i < contest->count; i++) {
        mb_instance_free(contest->runners[i].instance);
        mb_program_free(contest->runners[i].program);
    }
    g_clear_pointer(&contest->queue, mb_queue_close);
}

static void enter(mb_contest *contest, mb_verifier *verifier, const mb_workload *workload,
                  const json_t *problem, const json_t *knobs)
{
    assert_true(contest->count < MB_MAX_RUNNERS);
    if (!contest->queue)
        contest->queue = mb_test_queue();
    mb_runner *runner = &contest->runners[contest->count++];
    mb_error error = {0};
    runner->program = mb_instance_build(contest->queue, workload, problem, knobs, NULL, &error);
    assert_ok(runner->program && mb_verify_program(verifier, contest->queue, runner->program, knobs,
                                                   &runner->instance, &error) == MB_STATUS_OK,
              error);
    for (int launch = 0; launch < RAMP_LAUNCHES; launch++) {
        runner->steps = mb_instance_steps_per_launch(runner->instance);
        assert_ok(mb_instance_launch(runner->instance, runner->steps, NULL, &error), error);
    }
    uint64_t period = (uint64_t)MAX(mb_int(problem, "measure_every"), 1);
    runner->steps = MAX(runner->steps / period, 1) * period;
    runner->units = mb_real(problem, "walkers") * (double)mb_workload_work(workload, problem);
}

static mb_runner_range enter_all(mb_contest *contest, const mb_workload *workload,
                                 const json_t *problem, const json_t *variants)
{
    mb_error error = {0};
    json_auto_t *description = mb_variants_read(workload, &error);
    g_autoptr(mb_verifier) verifier = mb_verifier_new(workload, problem, &error);
    assert_ok(description && verifier, error);
    const mb_runner_range range = {contest->count, json_array_size(variants)};
    assert_true(range.count > 0);
    for (size_t i = 0; i < range.count; i++) {
        json_auto_t *knobs = mb_space_complete(description, json_array_get(variants, i));
        enter(contest, verifier, workload, problem, knobs);
    }
    return range;
}

mb_runner_range mb_contest_enter(mb_contest *contest, const mb_workload *workload,
                                 const json_t *problem, const json_t *knobs)
{
    json_auto_t *variants = json_pack("[O]", knobs);
    return enter_all(contest, workload, problem, variants);
}

/* Less those that the device declines. */
static json_t *starts_of(const mb_workload *workload, const json_t *problem)
{
    mb_error error = {0};
    json_auto_t *description = mb_variants_read(workload, &error);
    g_autoptr(mb_tuner_job) job =
        mb_job_new(workload, problem, description, mb_test_device(), &error);
    assert_ok(job, error);
    json_t *starts = json_array();
    for (size_t i = 0; i < json_array_size(job->starts); i++) {
        const json_t *knobs = json_array_get(job->starts, i);
        mb_plan plan;
        if (mb_workload_plan(workload, problem, knobs, mb_test_device(), &plan, &error))
            json_array_append_new(starts, json_deep_copy(knobs));
    }
    return starts;
}

mb_runner_range mb_contest_enter_starts(mb_contest *contest, const mb_workload *workload,
                                        const json_t *problem, const json_t *changes)
{
    json_auto_t *starts = starts_of(workload, problem);
    for (size_t i = 0; changes && i < json_array_size(starts); i++)
        json_object_update(json_array_get(starts, i), (json_t *)changes);
    return enter_all(contest, workload, problem, starts);
}

mb_runner_range mb_contest_enter_floor(mb_contest *contest, const mb_workload *workload,
                                       const json_t *problem)
{
    const mb_device *device = mb_test_device();
    mb_floor floors[MB_MAX_FLOORS];
    g_autoptr(mb_problem) typed = mb_problem_new(workload, problem);
    size_t count = workload->floors(typed, device, floors);
    assert_string_equal(floors[0].name, "random");
    json_object_set_new(floors[0].problem, "walkers",
                        json_integer(FLOOR_STREAMS_PER_UNIT * (json_int_t)device->units));
    mb_runner_range range =
        mb_contest_enter_starts(contest, floors[0].workload, floors[0].problem, NULL);
    for (size_t i = range.first; i < contest->count; i++)
        contest->runners[i].units /= floors[0].scale;
    for (size_t i = 0; i < count; i++)
        json_decref(floors[i].problem);
    return range;
}

static bool sample(void *context, size_t which, double *ns)
{
    const mb_runner *runner = (const mb_runner *)context + which;
    mb_timing timing = {0};
    mb_error error = {0};
    assert_ok(mb_instance_launch(runner->instance, runner->steps, &timing, &error), error);
    *ns = 1e9 * timing.seconds / ((double)runner->steps * runner->units);
    return true;
}

static double now(G_GNUC_UNUSED void *context)
{
    return mb_now();
}

void mb_contest_race(mb_contest *contest, double seconds, uint32_t seed)
{
    mb_timed_set set = {{sample, now, contest->runners}, contest->count, contest->series};
    mb_race(&set, 1, seconds, seconds, seed);
}

static double median(const mb_samples *series)
{
    return mb_median(series->ns, series->count).value;
}

static const mb_samples *fastest(const mb_contest *contest, mb_runner_range range)
{
    const mb_samples *best = &contest->series[range.first];
    for (size_t i = range.first; i < range.first + range.count; i++)
        if (median(&contest->series[i]) < median(best))
            best = &contest->series[i];
    return best;
}

double mb_contest_ns(const mb_contest *contest, mb_runner_range range)
{
    return median(fastest(contest, range));
}

double mb_contest_ratio(const mb_contest *contest, mb_runner_range a, mb_runner_range b)
{
    return mb_relative_time(fastest(contest, a), fastest(contest, b)).value;
}

double mb_test_lead_per_core(const mb_workload *workload, const json_t *problem, mb_state *state)
{
    enum { ROUNDS = 11, REFERENCE_STEPS = 3 };
    json_auto_t *starts = starts_of(workload, problem);
    g_auto(mb_contest) contest = {0};
    mb_contest_enter(&contest, workload, problem, json_array_get(starts, 0));
    g_autoptr(mb_problem) typed = mb_problem_new(workload, problem);
    double plain[ROUNDS];
    double tuned[ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        double began = mb_now();
        mb_reference(typed, state, REFERENCE_STEPS);
        plain[round] = 1e9 * (mb_now() - began) / (REFERENCE_STEPS * contest.runners[0].units);
        sample(contest.runners, 0, &tuned[round]);
    }
    const mb_device *device = mb_test_device();
    double per_core = mb_paired_ratio(plain, tuned, ROUNDS).value / device->units;
    print_message("%s on %s: %.3g ns per %s, and the reference %.3g: %.1f times for each of %u "
                  "cores\n",
                  workload->name, device->label, mb_median(tuned, ROUNDS).value, workload->unit,
                  mb_median(plain, ROUNDS).value, per_core, device->units);
    return per_core;
}

void mb_test_need_cpu(void)
{
    if (mb_test_device()->type != MB_CPU)
        skip();
}

double mb_test_setting(const char *variable, double fallback)
{
    const char *text = g_getenv(variable);
    return text ? g_ascii_strtod(text, NULL) : fallback;
}
