#include "engine/workload/instance.h"

#include "engine/base/clock.h"
#include "engine/device/event_timing.h"
#include "engine/workload/device_state.h"

#include <inttypes.h>

enum { CLOCK_TESTS = 3 };
static const double CLOCK_TEST_SECONDS = 0.004;

struct mb_instance {
    mb_problem *problem;
    json_t *knobs;
    mb_variant variant;
    mb_program *own_program;
    mb_device_state device;
    mb_launch_length launch_length;
};

mb_program *mb_instance_build(mb_queue *queue, const mb_workload *workload, const json_t *problem,
                              const json_t *knobs, char **log, mb_error *error)
{
    if (log)
        *log = NULL;
    mb_plan plan;
    if (!mb_workload_plan(workload, problem, knobs, mb_queue_device(queue), &plan, error))
        return NULL;
    g_autofree char *source = mb_workload_source(workload, error);
    return source ? mb_program_build(queue, source, plan.options, log, error) : NULL;
}

mb_instance *mb_instance_new(mb_queue *queue, mb_program *program, const mb_workload *workload,
                             const json_t *problem, const json_t *knobs, mb_error *error)
{
    g_autoptr(mb_instance) instance = g_new0(mb_instance, 1);
    json_auto_t *own = json_deep_copy(problem); /* it may move to another thread */
    instance->problem = mb_problem_new(workload, own);
    instance->knobs = json_deep_copy(knobs);
    if (!mb_variant_plan(&instance->variant, instance->problem, instance->knobs,
                         mb_queue_device(queue), error))
        return NULL;
    if (!program)
        program = instance->own_program =
            mb_instance_build(queue, workload, problem, knobs, NULL, error);
    instance->launch_length = mb_launch_length_start(instance->variant.plan.max_steps);
    if (workload->kind == MB_OPERATOR)
        instance->launch_length.steps = 1;
    return program && mb_device_state_init(&instance->device, &instance->variant, queue, program,
                                           error)
               ? g_steal_pointer(&instance)
               : NULL;
}

mb_instance *mb_instance_holding(const mb_state *state, mb_queue *queue, mb_program *program,
                                 const mb_problem *problem, const json_t *knobs, mb_error *error)
{
    g_autoptr(mb_instance) instance =
        state ? mb_instance_new(queue, program, problem->workload, problem->json, knobs, error)
              : NULL;
    return instance && mb_instance_load(instance, state, MB_EVERYTHING, error)
               ? g_steal_pointer(&instance)
               : NULL;
}

void mb_instance_free(mb_instance *instance)
{
    if (!instance)
        return;
    mb_device_state_clear(&instance->device);
    mb_program_free(instance->own_program);
    mb_variant_clear(&instance->variant);
    mb_problem_free(instance->problem);
    json_decref(instance->knobs);
    g_free(instance);
}

mb_host *mb_instance_host(mb_instance *instance)
{
    return &instance->device.host;
}

/* Load and save wait for the queue, so that a kernel which they use does not count towards the next
 * launch's time. */
bool mb_instance_load(mb_instance *instance, const mb_state *state, unsigned roles, mb_error *error)
{
    bool ok = mb_device_state_load(&instance->device, state, roles, error);
    return mb_queue_finish(instance->device.host.queue, NULL, error) && ok;
}

bool mb_instance_save(mb_instance *instance, mb_state *state, unsigned roles, mb_error *error)
{
    bool ok = mb_device_state_save(&instance->device, state, roles, error);
    return mb_queue_finish(instance->device.host.queue, NULL, error) && ok;
}

/* With `seconds`, it waits after each phase, and adds that phase's time. */
static void launch_phases(mb_host *host, double *seconds)
{
    const mb_phase *phases = host->problem->workload->phases;
    const uint64_t next = host->step + 1;
    for (size_t i = 0; phases[i].name; i++) {
        phases[i].launch(host);
        mb_timing timing;
        if (seconds && mb_queue_finish(host->queue, &timing, NULL))
            seconds[i] += timing.seconds;
    }
    host->step = next;
}

static void enqueue(mb_host *host, uint64_t steps, double *phase_seconds)
{
    const mb_problem *problem = host->problem;
    const uint64_t end = host->step + steps;
    const uint64_t walkers = problem->workload->kind == MB_OPERATOR ? 1 : problem->walkers;
    host->work = (double)steps * (double)walkers * (double)problem->work;
    if (problem->workload->launch && steps > 0)
        problem->workload->launch(host, steps);
    while (problem->workload->phases && host->step < end)
        launch_phases(host, phase_seconds);
    host->step = end;
    host->tallied += steps;
}

static bool launch(mb_instance *instance, uint64_t steps, double *phase_seconds, mb_timing *timing,
                   mb_error *error)
{
    mb_host *host = &instance->device.host;
    if (!mb_device_state_make_room(&instance->device, steps, error))
        return false;
    enqueue(host, steps, phase_seconds);
    const bool ok = mb_queue_finish(host->queue, timing, error);
    timing->work = host->work;
    return ok;
}

/* The copies end before the launch begins, so that not even the host's clock counts them. */
static void restore(mb_instance *instance)
{
    mb_device_state_restore(&instance->device);
    mb_queue_finish(instance->device.host.queue, NULL, NULL);
}

static bool repeat(mb_instance *instance, uint64_t steps, mb_timing *total, mb_error *error)
{
    const double began = mb_now();
    mb_repeats repeats = {0};
    for (uint64_t i = 0; i < steps; i++) {
        mb_timing one;
        restore(instance);
        if (!launch(instance, 1, NULL, &one, error))
            return false;
        mb_repeats_add(&repeats, one.seconds, one.host_clock);
        total->host_seconds += one.host_seconds;
        total->work += one.work;
    }
    total->seconds = total->event_seconds = mb_repeats_total(&repeats, &total->host_clock);
    total->untimed_seconds = mb_now() - began - total->seconds;
    return true;
}

bool mb_instance_launch(mb_instance *instance, uint64_t steps, mb_timing *timing, mb_error *error)
{
    const uint64_t most = instance->variant.plan.max_steps;
    if (steps > most)
        return mb_fail(error,
                       "launch too long" MB_CAUSE "%" PRIu64 " steps, and the limit is %" PRIu64,
                       steps, most);
    mb_timing measured = {0};
    if (instance->problem->workload->kind == MB_OPERATOR
            ? !repeat(instance, steps, &measured, error)
            : !launch(instance, steps, NULL, &measured, error))
        return false;
    if (steps > 0)
        mb_launch_length_learn(&instance->launch_length, steps, &measured);
    if (timing)
        *timing = measured;
    return true;
}

uint64_t mb_instance_steps_per_launch(const mb_instance *instance)
{
    return instance->launch_length.steps;
}

mb_launch_length mb_instance_launch_length(const mb_instance *instance)
{
    return instance->launch_length;
}

bool mb_instance_advance(mb_instance *instance, uint64_t steps, mb_timing *total, mb_error *error)
{
    while (steps > 0) {
        uint64_t now = MIN(steps, instance->launch_length.steps);
        mb_timing timing = {0};
        if (!mb_instance_launch(instance, now, &timing, error))
            return false;
        steps -= now;
        if (total) {
            total->seconds += timing.seconds;
            total->event_seconds += timing.event_seconds;
            total->host_seconds += timing.host_seconds;
            total->host_clock |= timing.host_clock;
            total->work += timing.work;
        }
    }
    return true;
}

bool mb_instance_step_in_phases(mb_instance *instance, double *seconds, mb_error *error)
{
    restore(instance);
    return launch(instance, 1, seconds, &(mb_timing){0}, error);
}

bool mb_instance_apply(mb_instance *instance, mb_state *state, mb_error *error)
{
    return mb_instance_load(instance, state, MB_EVERYTHING, error) &&
           launch(instance, 1, NULL, &(mb_timing){0}, error) &&
           mb_instance_save(instance, state, MB_INPUT | MB_RESULT, error);
}

bool mb_instance_in_bounds(const mb_instance *instance, const mb_state *state, mb_error *error)
{
    return mb_device_state_in_bounds(&instance->device, state, error);
}

bool mb_instance_test_clock(mb_instance *instance, mb_error *error)
{
    int failures = 0;
    for (uint64_t steps = 1; steps <= instance->variant.plan.max_steps;) {
        restore(instance);
        for (uint64_t i = 0; i < steps; i++) {
            if (i > 0)
                mb_device_state_restore(&instance->device);
            enqueue(&instance->device.host, 1, NULL);
        }
        mb_timing timing;
        if (!mb_queue_finish(instance->device.host.queue, &timing, error))
            return false;
        if (timing.host_seconds > 0 && timing.host_seconds < CLOCK_TEST_SECONDS)
            steps *= 4;
        else if (!timing.host_clock || ++failures == CLOCK_TESTS)
            break;
    }
    return true;
}
