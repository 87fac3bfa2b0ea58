#include "engine/tune/timing/step_phases.h"

#include "engine/base/clock.h"
#include "engine/workload/instance.h"

static const double WARM_UP = 0.25; /* of the time */

/* Returns the steps taken, or 0 after an error. */
static uint64_t time_steps(mb_instance *instance, double duration, double *seconds, mb_error *error)
{
    uint64_t steps = 0;
    for (const double end = mb_now() + duration; steps == 0 || mb_now() < end; steps++)
        if (!mb_instance_step_in_phases(instance, seconds, error))
            return 0;
    return steps;
}

json_t *mb_time_phases(const mb_task *task, mb_error *error)
{
    const mb_problem *problem = task->problem;
    const mb_phase *phases = problem->workload->phases;
    size_t count = 0;
    while (phases[count].name)
        count++;
    g_autofree double *warming = g_new0(double, count);
    g_autofree double *spent = g_new0(double, count);
    g_autoptr(mb_state) state = mb_typical_state(problem, error);
    g_autoptr(mb_instance) instance =
        mb_instance_holding(state, task->queue, NULL, problem, task->knobs, error);
    if (!instance || !time_steps(instance, WARM_UP * task->seconds, warming, error))
        return NULL;
    uint64_t steps = time_steps(instance, (1 - WARM_UP) * task->seconds, spent, error);
    if (!steps)
        return NULL;
    double units = (double)steps * (double)(problem->walkers * problem->work);
    json_t *times = json_object();
    for (size_t i = 0; i < count; i++)
        json_object_set_new(times, phases[i].name, json_real(1e9 * spent[i] / units));
    return times;
}
