#include "engine/workload/precision.h"

#include "engine/workload/instance.h"

#include <math.h>

mb_precision mb_precision_of(const json_t *problem)
{
    if (mb_is(problem, "precision", "double"))
        return (mb_precision){"-DPRECISION=PRECISION_DOUBLE", sizeof(double), 0x1p-53, false};
    if (mb_is(problem, "precision", "fast"))
        return (mb_precision){"-DPRECISION=PRECISION_FAST", sizeof(float), 0x1p-24, true};
    return (mb_precision){"-DPRECISION=PRECISION_SINGLE", sizeof(float), 0x1p-24, false};
}

bool mb_precision_supported(const json_t *problem, const mb_device *device, mb_error *reason)
{
    return device->fp64 || !mb_is(problem, "precision", "double") ||
           mb_refuse(reason, "precision" MB_CAUSE "double needs cl_khr_fp64, which the device "
                             "lacks" MB_REMEDY "Use single or fast");
}

bool mb_reference_deviation(mb_state_distance *distance, const mb_workload *workload,
                            mb_queue *queue, const json_t *problem, const json_t *knobs,
                            double *value, double *uncertainty, mb_error *error)
{
    uint64_t walkers = CLAMP((1U << 20) / mb_workload_work(workload, problem), 1,
                             (uint64_t)mb_int(problem, "walkers"));
    json_auto_t *few = mb_json_with(problem, "walkers", json_integer((json_int_t)walkers));
    g_autoptr(mb_state) expected = workload->typical(few, error);
    g_autoptr(mb_state) got = expected ? mb_state_slice(expected, 0, walkers, error) : NULL;
    g_autoptr(mb_instance) instance =
        got ? mb_instance_new(queue, NULL, workload, few, knobs, error) : NULL;
    if (!instance || !mb_instance_load(instance, got, MB_EVERYTHING, error) ||
        !mb_instance_advance(instance, 1, NULL, error) ||
        !mb_instance_save(instance, got, MB_LATTICE, error))
        return false;
    workload->reference(few, expected, 1);
    *value = distance(expected, got);
    *uncertainty = NAN;
    return true;
}
