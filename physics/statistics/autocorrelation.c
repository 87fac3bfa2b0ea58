#include "physics/statistics/autocorrelation.h"

#include "physics/statistics/binning.h"
#include "physics/statistics/pilot_run.h"

#include <inttypes.h>
#include <string.h>

/* What is needed is a long series, so walkers are added only while a step's time is overhead. */
enum { STEP_WORK = 1 << 20, COMPUTE_UNIT_WORK = 1 << 17 };

typedef struct {
    mb_observable *observable;
    size_t walkers;
    double *pending; /* MB_MAX_LEVELS for each walker */
    double squares[MB_MAX_LEVELS];
} series;

static void take(void *context, const json_t *problem, const mb_state *state, uint64_t number)
{
    series *self = context;
    if (number == 0)
        memset(self->squares, 0, sizeof self->squares);
    for (size_t w = 0; w < self->walkers; w++)
        mb_binning_add(self->pending + w * MB_MAX_LEVELS, self->squares, 1, number,
                       self->observable(problem, state, w));
}

static void estimate(const void *context, uint64_t length, mb_pilot_result *result)
{
    const series *self = context;
    mb_tau tau = mb_binning_tau(self->squares, length, self->walkers);
    result->value = tau.value;
    result->error = tau.error;
}

/* In measurements, which are `interval` steps apart. */
static bool measure(mb_observable *observable, const mb_solution_task *task, uint64_t interval,
                    mb_pilot_result *tau, mb_error *error)
{
    uint64_t work =
        MIN(STEP_WORK, COMPUTE_UNIT_WORK * (uint64_t)mb_queue_device(task->queue)->units);
    uint64_t walkers = CLAMP(work / mb_workload_work(task->workload, task->problem), 1,
                             (uint64_t)mb_int(task->problem, "walkers"));
    g_autofree double *pending = g_new0(double, (MB_MAX_LEVELS * walkers));
    series self = {observable, walkers, pending, {0}};
    return mb_pilot_run(&(mb_pilot){walkers, interval, take, estimate, &self}, task, tau, error);
}

static bool too_short(const mb_pilot_result *tau, mb_error *error)
{
    return mb_fail(error,
                   "%" PRIu64 " steps are too few to measure the autocorrelation time" MB_REMEDY
                   "Raise the budget, lower L or beta, or read it from `simulate`",
                   tau->steps);
}

bool mb_autocorrelation(mb_observable *observable, const mb_workload *workload, mb_queue *queue,
                        const json_t *problem, const json_t *knobs, double seconds, double *value,
                        double *uncertainty, mb_error *error)
{
    const mb_solution_task task = {workload, queue, problem, knobs, .seconds = seconds};
    mb_pilot_result tau = {0};
    if (!measure(observable, &task, 1, &tau, error))
        return false;
    double sweeps = (double)MAX(mb_int(problem, "hits"), 1);
    *value = tau.value * sweeps;
    *uncertainty = tau.error * sweeps;
    return mb_pilot_is_precise(&tau) || too_short(&tau, error);
}

bool mb_independent_sample(mb_observable *energy, const mb_solution_task *task,
                           mb_solution *solution, mb_error *error)
{
    const uint64_t interval = (uint64_t)mb_int(task->problem, "measure_every");
    mb_pilot_result tau = {0};
    if (!measure(energy, task, interval, &tau, error))
        return false;
    solution->work =
        2 * tau.value * (double)interval * (double)mb_workload_work(task->workload, task->problem);
    solution->relative_error = tau.error / tau.value;
    return tau.value > 0 || too_short(&tau, error);
}
