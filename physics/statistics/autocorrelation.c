#include "physics/statistics/autocorrelation.h"

#include "physics/statistics/binning.h"

#include <inttypes.h>
#include <string.h>

/* What is needed is a long series, so walkers are added only while a step's time is overhead. */
enum { STEP_WORK = 1 << 20, COMPUTE_UNIT_WORK = 1 << 17 };

typedef struct {
    mb_walker_observable *observable;
    size_t walkers;
    double *pending; /* MB_MAX_LEVELS for each walker */
    double squares[MB_MAX_LEVELS];
} series;

static void take(void *context, const mb_problem *problem, const mb_state *state, uint64_t number)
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
static bool measure(mb_observed_chain chain, const mb_task *task, uint64_t interval,
                    mb_pilot_result *tau, mb_error *error)
{
    uint64_t work =
        MIN(STEP_WORK, COMPUTE_UNIT_WORK * (uint64_t)mb_queue_device(task->queue)->units);
    uint64_t walkers = CLAMP(work / task->problem->work, 1, task->problem->walkers);
    g_autofree double *pending = g_new0(double, (MB_MAX_LEVELS * walkers));
    series self = {chain.observable, walkers, pending, {0}};
    return mb_pilot_run(
        &(mb_pilot){walkers, interval, chain.sweeps, chain.start, take, estimate, &self}, task, tau,
        error);
}

static bool too_short(const mb_pilot_result *tau, mb_error *error)
{
    return mb_fail(error,
                   "%" PRIu64 " steps are too few to measure the autocorrelation time" MB_REMEDY
                   "Raise the budget, lower L or beta, or read it from `simulate`",
                   tau->steps);
}

bool mb_autocorrelation(mb_observed_chain chain, const mb_task *task, mb_tradeoff_value *found,
                        mb_error *error)
{
    mb_pilot_result tau = {0};
    if (!measure(chain, task, 1, &tau, error))
        return false;
    const double sweeps = (double)chain.sweeps;
    *found = (mb_tradeoff_value){tau.value * sweeps, tau.error * sweeps};
    return mb_pilot_is_precise(&tau) || too_short(&tau, error);
}

bool mb_independent_sample(mb_observed_chain chain, uint64_t interval, const mb_task *task,
                           mb_solution *solution, mb_error *error)
{
    mb_pilot_result tau = {0};
    if (!measure(chain, task, interval, &tau, error))
        return false;
    solution->work = 2 * tau.value * (double)interval * (double)task->problem->work;
    solution->relative_error = tau.error / tau.value;
    return tau.value > 0 || too_short(&tau, error);
}
