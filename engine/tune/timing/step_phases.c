#include "engine/tune/timing/step_phases.h"

#include "engine/base/clock.h"
#include "engine/workload/instance.h"

static const double WARM_UP = 0.25; /* of the time */

/* Adds the time of each phase to `seconds`, and the steps' work to `work`. */
static bool time_steps(mb_instance *instance, double duration, double *seconds, double *work,
                       mb_error *error)
{
    const double end = mb_now() + duration;
    do {
        if (!mb_instance_step_in_phases(instance, seconds, error))
            return false;
        *work += mb_instance_host(instance)->work;
    } while (mb_now() < end);
    return true;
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
    double units = 0;
    if (!instance || !time_steps(instance, WARM_UP * task->seconds, warming, &(double){0}, error) ||
        !time_steps(instance, (1 - WARM_UP) * task->seconds, spent, &units, error))
        return NULL;
    json_t *times = json_object();
    for (size_t i = 0; i < count; i++)
        json_object_set_new(times, phases[i].name, json_real(1e9 * spent[i] / units));
    return times;
}
