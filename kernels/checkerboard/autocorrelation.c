#include "kernels/checkerboard/autocorrelation.h"

#include "engine/base/clock.h"
#include "engine/run/instance.h"
#include "kernels/checkerboard/binning.h"

#include <inttypes.h>
#include <math.h>

/* What is needed is a long series, so walkers are added only while a step's time is overhead. */
enum { STEP_WORK = 1 << 20 };

static uint64_t few_walkers(const mb_workload *workload, const json_t *problem)
{
    uint64_t work = mb_workload_work(workload, problem);
    return CLAMP(STEP_WORK / work, 1, (uint64_t)mb_int(problem, "walkers"));
}

bool mb_autocorrelation(mb_observable *observable, const mb_workload *workload, mb_queue *queue,
                        const json_t *problem, const json_t *knobs, double seconds, double *value,
                        double *uncertainty, mb_error *error)
{
    const size_t walkers = few_walkers(workload, problem);
    json_auto_t *small = mb_json_with(problem, "walkers", json_integer((json_int_t)walkers));
    g_autoptr(mb_state) state = workload->typical(small, error);
    g_autoptr(mb_instance) instance =
        state ? mb_instance_new(queue, NULL, workload, small, knobs, error) : NULL;
    if (!instance || !mb_instance_load(instance, state, MB_EVERYTHING, error) ||
        !mb_instance_advance(instance, 1, NULL, error)) /* some drivers compile only now */
        return false;

    g_autofree double *pending = g_new0(double, MB_MAX_LEVELS *walkers);
    double squares[MB_MAX_LEVELS] = {0};
    uint64_t length = 0;
    for (double start = mb_now(); mb_now() < start + seconds;) {
        if (!mb_instance_advance(instance, 1, NULL, error) ||
            !mb_instance_save(instance, state, MB_SUMMARY, error))
            return false;
        if (length == 0 && mb_now() < start + seconds / 4)
            continue;
        for (size_t w = 0; w < walkers; w++)
            mb_binning_add(pending + w * MB_MAX_LEVELS, squares, length,
                           observable(small, state, w));
        length++;
    }
    mb_tau tau = mb_binning_tau(squares, length, walkers);
    double sweeps = (double)MAX(mb_int(problem, "hits"), 1);
    *value = tau.value * sweeps;
    *uncertainty = tau.error * sweeps;
    return isfinite(tau.value) ||
           mb_fail(error,
                   "%" PRIu64 " steps cannot tell the autocorrelation time. Raise the budget, "
                   "lower L or beta, or read it from `simulate`",
                   length);
}
