#include "physics/statistics/pilot_run.h"

#include "engine/base/clock.h"
#include "engine/workload/instance.h"

#include <math.h>

/* Each round ends four times as late as the one before, and is thermalised by the earlier ones. */
enum { ROUNDS = 5 };

/* The last round makes this many sweeps or this much work, whichever is less, even if it is late.
 */
enum { LEAST_SWEEPS = 1 << 10, LEAST_WORK = 1 << 25 };

/* Relative errors: one that needs no further round, and the largest that is shown. */
static const double GOOD_ENOUGH = 0.03;
static const double TOLERABLE = 0.25;

static uint64_t least_length(const mb_pilot *pilot, const mb_task *task)
{
    return MIN(LEAST_SWEEPS / pilot->sweeps, LEAST_WORK / (task->problem->work * pilot->walkers)) /
           pilot->interval;
}

bool mb_pilot_run(const mb_pilot *pilot, const mb_task *task, mb_pilot_result *result,
                  mb_error *error)
{
    g_autoptr(mb_problem) small = mb_problem_with_walkers(task->problem, pilot->walkers);
    g_autoptr(mb_state) state =
        pilot->start ? mb_blank_state(small, MB_EVERYTHING, error) : mb_typical_state(small, error);
    if (state && pilot->start)
        pilot->start(small, state);
    g_autoptr(mb_instance) instance =
        mb_instance_holding(state, task->queue, NULL, small, task->knobs, error);
    if (!instance ||
        !mb_instance_advance(instance, pilot->interval, NULL, error)) /* it may compile only now */
        return false;

    const double start = mb_now();
    for (int round = 0; round < ROUNDS; round++) {
        const int halvings = 2 * (ROUNDS - 1 - round);
        const double end = start + ldexp(task->seconds, -halvings);
        const uint64_t least = least_length(pilot, task) >> halvings;
        uint64_t length = 0;
        for (; length < least || mb_now() < end; length++) {
            if (!mb_instance_advance(instance, pilot->interval, NULL, error) ||
                !mb_instance_save(instance, state, MB_SUMMARY, error))
                return false;
            pilot->take(pilot->context, small, state, length);
        }
        *result = (mb_pilot_result){NAN, NAN, length * pilot->interval};
        if (length > 0)
            pilot->estimate(pilot->context, length, result);
        if (round > 0 && result->error <= GOOD_ENOUGH * result->value)
            break;
    }
    return true;
}

bool mb_pilot_is_precise(const mb_pilot_result *result)
{
    return result->error <= TOLERABLE * result->value;
}
