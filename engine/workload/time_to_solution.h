/* Times to solution, by which methods that do different work are ranked. See docs/ranking.md. */
#ifndef MB_WORKLOAD_TIME_TO_SOLUTION_H
#define MB_WORKLOAD_TIME_TO_SOLUTION_H

#include "engine/device/queue.h"

/* The goals: one independent sample, or ln g(E) within a target error. */
#define MB_INDEPENDENT_SAMPLE "independent_sample"
#define MB_LN_G_ERROR "ln_g_error"

typedef struct mb_workload mb_workload;

typedef struct {
    const mb_workload *workload;
    mb_queue *queue;
    const json_t *problem, *knobs; /* the winner, with the walkers with which it was timed */
    const json_t *simulation;      /* a value for each setting of the workload's simulation */
    double target;                 /* the error to reach, if the goal has one */
    double seconds;                /* for measuring; what is not needed goes to other problems */
} mb_solution_task;

typedef struct {
    double work;           /* in the workload's unit, of all walkers together */
    double seconds;        /* or 0, for the work at the winner's speed */
    double relative_error; /* one standard error, as a fraction; 0 if unknown */
} mb_solution;

/* How a workload reaches one goal. */
typedef struct {
    const char *goal; /* NULL ends a list */

    /* Measure what one solution takes, on instances of its own. Fails, with the cause and a remedy,
     * if the task's time is too short for that. */
    bool (*measure)(const mb_solution_task *task, mb_solution *solution, mb_error *error);
} mb_solution_timer;

/* NULL if the workload cannot reach that goal. */
const mb_solution_timer *mb_solution_timer_for(const mb_workload *workload, const char *goal);

#endif
