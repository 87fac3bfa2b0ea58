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

json_t *mb_time_phases(const mb_workload *workload, mb_queue *queue, const json_t *problem,
                       const json_t *knobs, double seconds, mb_error *error)
{
    const size_t count = g_strv_length((char **)workload->phases);
    g_autofree double *warming = g_new0(double, count);
    g_autofree double *spent = g_new0(double, count);
    g_autoptr(mb_state) state = workload->typical(problem, error);
    g_autoptr(mb_instance) instance =
        state ? mb_instance_new(queue, NULL, workload, problem, knobs, error) : NULL;
    if (!instance || !mb_instance_load(instance, state, MB_EVERYTHING, error) ||
        !time_steps(instance, WARM_UP * seconds, warming, error))
        return NULL;
    uint64_t steps = time_steps(instance, (1 - WARM_UP) * seconds, spent, error);
    if (!steps)
        return NULL;
    double units = (double)steps * (double)(state->walkers * mb_workload_work(workload, problem));
    json_t *times = json_object();
    for (size_t i = 0; i < count; i++)
        json_object_set_new(times, workload->phases[i], json_real(1e9 * spent[i] / units));
    return times;
}
