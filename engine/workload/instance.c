#include "engine/workload/instance.h"

#include "engine/workload/device_state.h"

#include <inttypes.h>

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

static bool launch(mb_instance *instance, uint64_t steps, double *phase_seconds, mb_timing *timing,
                   mb_error *error)
{
    mb_host *host = &instance->device.host;
    const mb_problem *problem = host->problem;
    const uint64_t end = host->step + steps;
    if (!mb_device_state_make_room(&instance->device, steps, error))
        return false;
    host->work = (double)steps * (double)problem->walkers * (double)problem->work;
    if (problem->workload->launch && steps > 0)
        problem->workload->launch(host, steps);
    while (problem->workload->phases && host->step < end)
        launch_phases(host, phase_seconds);
    host->step = end;
    host->tallied += steps;
    const bool ok = mb_queue_finish(host->queue, timing, error);
    timing->work = host->work;
    return ok;
}

bool mb_instance_launch(mb_instance *instance, uint64_t steps, mb_timing *timing, mb_error *error)
{
    const uint64_t most = instance->variant.plan.max_steps;
    if (steps > most)
        return mb_fail(error,
                       "launch too long" MB_CAUSE "%" PRIu64 " steps, and the limit is %" PRIu64,
                       steps, most);
    mb_timing measured;
    if (!launch(instance, steps, NULL, &measured, error))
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
    return launch(instance, 1, seconds, &(mb_timing){0}, error);
}
