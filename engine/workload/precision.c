#include "engine/workload/precision.h"

#include "engine/workload/instance.h"

void mb_precision_derive(mb_precision *precision, mb_problem *problem)
{
    static const mb_precision all[] = {
        {MB_DOUBLE, "-DPRECISION=PRECISION_DOUBLE", sizeof(double), 0x1p-53},
        {MB_SINGLE, "-DPRECISION=PRECISION_SINGLE", sizeof(float), 0x1p-24},
        {MB_FAST, "-DPRECISION=PRECISION_FAST", sizeof(float), 0x1p-24},
    };
    *precision = all[MIN(precision->kind, MB_FAST)];
    problem->needs_fp64 = precision->kind == MB_DOUBLE;
}

bool mb_reference_deviation(mb_state_distance *distance, const mb_task *task,
                            mb_tradeoff_value *found, mb_error *error)
{
    const uint64_t walkers = CLAMP((1U << 20) / task->problem->work, 1, task->problem->walkers);
    g_autoptr(mb_problem) few = mb_problem_with_walkers(task->problem, walkers);
    g_autoptr(mb_state) expected = mb_typical_state(few, error);
    g_autoptr(mb_state) got = expected ? mb_state_slice(expected, 0, walkers, error) : NULL;
    g_autoptr(mb_instance) instance =
        mb_instance_holding(got, task->queue, NULL, few, task->knobs, error);
    if (!instance || !mb_instance_advance(instance, 1, NULL, error) ||
        !mb_instance_save(instance, got, MB_LATTICE, error))
        return false;
    mb_reference(few, expected, 1);
    found->value = distance(expected, got);
    return true;
}
