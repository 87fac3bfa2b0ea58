#include "kernels/checkerboard/autocorrelation.h"

#include "engine/base/clock.h"
#include "engine/run/instance.h"
#include "kernels/checkerboard/binning.h"

#include <inttypes.h>
#include <math.h>

/* What is needed is a long series, so walkers are added only while a step's time is overhead. */
enum { STEP_WORK = 1 << 20 };

/* Each round ends four times as late as the one before, and is thermalised by the earlier ones. */
enum { ROUNDS = 5 };
static const double GOOD_ENOUGH = 0.03; /* a relative error that needs no further round */

typedef struct {
    mb_observable *observable;
    const json_t *problem;
    mb_instance *instance;
    mb_state *state;
    uint64_t interval; /* steps per measurement */
    uint64_t length;   /* of the last round, in measurements */
    mb_tau tau;        /* likewise */
} series;

static bool run_round(series *self, double end, mb_error *error)
{
    const size_t walkers = self->state->walkers;
    g_autofree double *pending = g_new0(double, MB_MAX_LEVELS *walkers);
    double squares[MB_MAX_LEVELS] = {0};
    for (self->length = 0; mb_now() < end; self->length++) {
        if (!mb_instance_advance(self->instance, self->interval, NULL, error) ||
            !mb_instance_save(self->instance, self->state, MB_SUMMARY, error))
            return false;
        for (size_t w = 0; w < walkers; w++)
            mb_binning_add(pending + w * MB_MAX_LEVELS, squares, self->length,
                           self->observable(self->problem, self->state, w));
    }
    self->tau = mb_binning_tau(squares, self->length, walkers);
    return true;
}

/* In measurements, which are `interval` steps apart. */
static bool measure(mb_observable *observable, const mb_task *task, uint64_t interval, mb_tau *tau,
                    mb_error *error)
{
    const mb_workload *workload = task->workload;
    uint64_t walkers = CLAMP(STEP_WORK / mb_workload_work(workload, task->problem), 1,
                             (uint64_t)mb_int(task->problem, "walkers"));
    json_auto_t *small = mb_json_with(task->problem, "walkers", json_integer((json_int_t)walkers));
    g_autoptr(mb_state) state = workload->typical(small, error);
    g_autoptr(mb_instance) instance =
        state ? mb_instance_new(task->queue, NULL, workload, small, task->knobs, error) : NULL;
    if (!instance || !mb_instance_load(instance, state, MB_EVERYTHING, error) ||
        !mb_instance_advance(instance, 1, NULL, error)) /* some drivers compile only now */
        return false;

    series self = {observable, small, instance, state, .interval = interval};
    const double start = mb_now();
    for (int round = 0; round < ROUNDS; round++) {
        if (!run_round(&self, start + ldexp(task->seconds, 2 * (round + 1 - ROUNDS)), error))
            return false;
        if (round > 0 && self.tau.error <= GOOD_ENOUGH * self.tau.value)
            break;
    }
    *tau = self.tau;
    return tau->value > 0 ||
           mb_fail(error,
                   "%" PRIu64 " steps cannot tell the autocorrelation time. Raise the budget, "
                   "lower L or beta, or read it from `simulate`",
                   self.length * interval);
}

bool mb_autocorrelation(mb_observable *observable, const mb_workload *workload, mb_queue *queue,
                        const json_t *problem, const json_t *knobs, double seconds, double *value,
                        double *uncertainty, mb_error *error)
{
    const mb_task task = {workload, queue, problem, knobs, .seconds = seconds};
    mb_tau tau = {0};
    if (!measure(observable, &task, 1, &tau, error))
        return false;
    double sweeps = (double)MAX(mb_int(problem, "hits"), 1);
    *value = tau.value * sweeps;
    *uncertainty = tau.error * sweeps;
    return true;
}

bool mb_independent_sample(mb_observable *energy, const mb_task *task, mb_solution *solution,
                           mb_error *error)
{
    const uint64_t interval = (uint64_t)mb_int(task->problem, "measure_every");
    mb_tau tau = {0};
    if (!measure(energy, task, interval, &tau, error))
        return false;
    solution->work =
        2 * tau.value * (double)interval * (double)mb_workload_work(task->workload, task->problem);
    solution->relative_error = tau.error / tau.value;
    return true;
}
