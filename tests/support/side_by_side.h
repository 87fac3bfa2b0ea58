/* Racing variants on the test device, in this process, as the tuner races its finalists. */
#ifndef MB_SUPPORT_SIDE_BY_SIDE_H
#define MB_SUPPORT_SIDE_BY_SIDE_H

#include "engine/tune/timing/paired_rounds.h"
#include "engine/workload/instance.h"

enum { MB_MAX_RUNNERS = 24 };

typedef struct {
    mb_program *program;
    mb_instance *instance;
    uint64_t steps; /* per launch; a multiple of the problem's `measure_every`, if it has one */
    double units;   /* of work that a step is credited with */
} mb_runner;

/* It starts as zeros. */
typedef struct {
    mb_queue *queue;
    size_t count;
    mb_runner runners[MB_MAX_RUNNERS];
    mb_samples series[MB_MAX_RUNNERS]; /* of the last race, in ns per unit */
} mb_contest;

void mb_contest_clear(mb_contest *contest);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_contest, mb_contest_clear)

/* Runners that were entered together. */
typedef struct {
    size_t first, count;
} mb_runner_range;

/* Build and verify a variant; fails the test if it is wrong. Knobs left out have their defaults. */
mb_runner_range mb_contest_enter(mb_contest *contest, const mb_workload *workload,
                                 const json_t *problem, const json_t *knobs);

/* The same for each of the device's starting variants, with the knobs in `changes`, or NULL. */
mb_runner_range mb_contest_enter_starts(mb_contest *contest, const mb_workload *workload,
                                        const json_t *problem, const json_t *changes);

/* The starts of the problem's random floor, credited in the workload's units. */
mb_runner_range mb_contest_enter_floor(mb_contest *contest, const mb_workload *workload,
                                       const json_t *problem);

void mb_contest_race(mb_contest *contest, double seconds, uint32_t seed);

/* The median time of the fastest runner of a range, and the ratio of two such times. */
double mb_contest_ns(const mb_contest *contest, mb_runner_range range);
double mb_contest_ratio(const mb_contest *contest, mb_runner_range a, mb_runner_range b);

/* How many times the C reference's rate each core of the device makes, with the first starting
 * variant. The reference advances `state`. Prints the figures. */
double mb_test_lead_per_core(const mb_workload *workload, const json_t *problem, mb_state *state);

/* Skip the test unless the device is a CPU. */
void mb_test_need_cpu(void);

/* A number from the environment, for trying a benchmark at a smaller size. */
double mb_test_setting(const char *variable, double fallback);

#endif
