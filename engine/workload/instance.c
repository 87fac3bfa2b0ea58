#include "engine/workload/instance.h"

#include <inttypes.h>

struct mb_instance {
    const mb_workload *workload;
    mb_queue *queue;
    mb_program *own_program;
    json_t *problem, *knobs; /* kept alive for the workload */
    mb_plan plan;
    void *walkers;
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
    instance->workload = workload;
    instance->queue = queue;
    instance->problem = json_deep_copy(problem);
    instance->knobs = json_deep_copy(knobs);
    if (!mb_workload_plan(workload, problem, knobs, mb_queue_device(queue), &instance->plan, error))
        return NULL;
    if (!program)
        program = instance->own_program =
            mb_instance_build(queue, workload, problem, knobs, NULL, error);
    if (!program)
        return NULL;
    instance->launch_length = mb_launch_length_start(instance->plan.max_steps);
    instance->walkers = workload->create(queue, program, instance->problem, instance->knobs,
                                         &instance->plan, error);
    return mb_queue_ok(queue, error) && instance->walkers ? g_steal_pointer(&instance) : NULL;
}

void mb_instance_free(mb_instance *instance)
{
    if (!instance)
        return;
    if (instance->walkers)
        instance->workload->destroy(instance->walkers);
    mb_program_free(instance->own_program);
    json_decref(instance->problem);
    json_decref(instance->knobs);
    g_free(instance);
}

/* Load and save wait for the queue, so that a kernel which they use does not count towards the next
 * launch's time. */
bool mb_instance_load(mb_instance *instance, const mb_state *state, unsigned roles, mb_error *error)
{
    bool ok = instance->workload->load(instance->walkers, state, roles, error);
    return mb_queue_finish(instance->queue, NULL, error) && ok;
}

bool mb_instance_save(mb_instance *instance, mb_state *state, unsigned roles, mb_error *error)
{
    bool ok = instance->workload->save(instance->walkers, state, roles, error);
    return mb_queue_finish(instance->queue, NULL, error) && ok;
}

bool mb_instance_launch(mb_instance *instance, uint64_t steps, mb_timing *timing, mb_error *error)
{
    if (steps > instance->plan.max_steps)
        return mb_fail(error,
                       "launch too long" MB_CAUSE "%" PRIu64 " steps, and the limit is %" PRIu64,
                       steps, instance->plan.max_steps);
    mb_timing measured = {0};
    bool ok = steps == 0 || instance->workload->launch(instance->walkers, steps, error);
    if (!mb_queue_finish(instance->queue, &measured, error) || !ok)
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
        }
    }
    return true;
}

bool mb_instance_step_in_phases(mb_instance *instance, double *seconds, mb_error *error)
{
    for (size_t phase = 0; instance->workload->phases[phase]; phase++) {
        mb_timing timing = {0};
        bool ok = instance->workload->launch_phase(instance->walkers, phase, error);
        if (!mb_queue_finish(instance->queue, &timing, error) || !ok)
            return false;
        seconds[phase] += timing.seconds;
    }
    return true;
}
