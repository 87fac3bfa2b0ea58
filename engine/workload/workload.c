#include "engine/workload/workload.h"

#include "engine/device/source.h"

char *mb_workload_source(const mb_workload *workload, mb_error *error)
{
    return workload->source ? mb_source_flatten(workload->source, error)
                            : g_strdup(workload->source_text);
}

bool mb_workload_check(const mb_workload *workload, const json_t *problem, const mb_device *device,
                       mb_error *error)
{
    g_autoptr(mb_problem) typed = mb_problem_new(workload, problem);
    return !workload->check || workload->check(typed, device, error);
}

bool mb_workload_supported(const mb_workload *workload, const json_t *problem,
                           const mb_device *device, mb_error *reason)
{
    g_autoptr(mb_problem) typed = mb_problem_new(workload, problem);
    return mb_problem_supported(typed, device, reason);
}

bool mb_workload_plan(const mb_workload *workload, const json_t *problem, const json_t *knobs,
                      const mb_device *device, mb_plan *plan, mb_error *reason)
{
    g_autoptr(mb_problem) typed = mb_problem_new(workload, problem);
    g_auto(mb_variant) variant = {0};
    const bool planned = mb_variant_plan(&variant, typed, knobs, device, reason);
    *plan = variant.plan;
    return planned;
}

uint64_t mb_workload_work(const mb_workload *workload, const json_t *problem)
{
    g_autoptr(mb_problem) typed = mb_problem_new(workload, problem);
    return typed->work;
}

const mb_solution_timer *mb_solution_timer_for(const mb_workload *workload, const char *goal)
{
    for (const mb_solution_timer *timer = workload->solution_timers; timer && timer->goal; timer++)
        if (g_str_equal(timer->goal, goal))
            return timer;
    return NULL;
}
