/* What a workload offers the report besides its speed: floors, trade-offs and times to solution. */
#ifndef MB_WORKLOAD_MEASUREMENTS_H
#define MB_WORKLOAD_MEASUREMENTS_H

#include "engine/workload/variant.h"

/* A bound on a problem's speed: another workload that does only a part of the work. */
typedef struct {
    const char *name; /* "random" or "bandwidth" */
    const mb_workload *workload;
    json_t *problem; /* owned by the caller; its `walkers` may be "auto" */
    double scale;    /* its units per unit of the workload that it bounds */

    /* A knob value, as "knob=value", that skips some of this work and so may beat it; or NULL. */
    const char *skipped_by;
} mb_floor;

enum { MB_MAX_FLOORS = 2 };

/* A measurement with a problem's winner, on instances of its own. It fails, with the cause and a
 * remedy, if its time is too short. */
typedef struct {
    const mb_problem *problem; /* with the walkers with which the winner was timed */
    const json_t *knobs;
    mb_queue *queue;
    double seconds; /* for measuring; what is not needed goes to other problems */

    /* For a time to solution. */
    const json_t *simulation; /* a value for each setting of the workload's simulation */
    double target;            /* the error to reach, if the goal has one */
} mb_task;

typedef struct {
    double value, uncertainty; /* a standard error. Both are NaN at first */
} mb_tradeoff_value;

/* What is traded for speed by settings that change the chain, such as its autocorrelation time. A
 * run that sweeps one of them measures it, and shows it beside the speed. */
typedef struct {
    const char *name;     /* for tables, with its unit. NULL ends a list */
    const char *settings; /* separated by spaces */
    bool (*measure)(const mb_task *task, mb_tradeoff_value *found, mb_error *error);
} mb_tradeoff;

/* The goals by which methods that do different work are ranked: one independent sample, or ln g(E)
 * within a target error. See docs/ranking.md. */
#define MB_INDEPENDENT_SAMPLE "independent_sample"
#define MB_LN_G_ERROR "ln_g_error"

typedef struct {
    double work;           /* in the workload's unit, of all walkers together */
    double seconds;        /* or 0, for the work at the winner's speed */
    double relative_error; /* one standard error, as a fraction; 0 if unknown */
} mb_solution;

/* Measures what it takes a workload to reach one goal. */
typedef struct {
    const char *goal; /* NULL ends a list */
    bool (*measure)(const mb_task *task, mb_solution *solution, mb_error *error);
} mb_solution_timer;

/* NULL if the workload cannot reach that goal. */
const mb_solution_timer *mb_solution_timer_for(const mb_workload *workload, const char *goal);

#endif
