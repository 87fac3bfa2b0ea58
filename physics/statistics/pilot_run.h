/* A short run of a problem's chain, from which one number is estimated. */
#ifndef MB_STATISTICS_PILOT_RUN_H
#define MB_STATISTICS_PILOT_RUN_H

#include "engine/workload/workload.h"

typedef struct {
    double value, error; /* NaN if the series is too short */
    uint64_t steps;      /* of that series */
} mb_pilot_result;

/* Makes the first state of a blank one. */
typedef void mb_start(const mb_problem *problem, mb_state *state);

typedef struct {
    uint64_t walkers;
    uint64_t interval; /* steps between measurements */
    uint64_t sweeps;   /* in a step */
    mb_start *start;   /* NULL for the typical state */

    /* Takes a measurement from MB_SUMMARY. Number 0 begins a new series. */
    void (*take)(void *context, const mb_problem *problem, const mb_state *state, uint64_t number);
    void (*estimate)(const void *context, uint64_t length, mb_pilot_result *result);
    void *context;
} mb_pilot;

/* Run for the task's seconds, or until the error is small. The first quarter
 * thermalises. Small lattices get a thousand sweeps however busy the machine is. */
bool mb_pilot_run(const mb_pilot *pilot, const mb_task *task, mb_pilot_result *result,
                  mb_error *error);

/* Whether a result is precise enough to be shown as a trade-off. */
bool mb_pilot_is_precise(const mb_pilot_result *result);

#endif
