/* One variant of one problem, built and holding its walkers on a device. The tuner times instances
 * and simulations run them, so what is timed is what runs. */
#ifndef MB_WORKLOAD_INSTANCE_H
#define MB_WORKLOAD_INSTANCE_H

#include "engine/workload/launch_length.h"
#include "engine/workload/workload.h"

/* Plan a variant and build its program. `log` is as for mb_program_build. */
mb_program *mb_instance_build(mb_queue *queue, const mb_workload *workload, const json_t *problem,
                              const json_t *knobs, char **log, mb_error *error);

/* Make room for the problem's walkers. `program` is borrowed, and serves every problem whose plan
 * has the same options; if it is NULL, the instance builds its own. */
mb_instance *mb_instance_new(mb_queue *queue, mb_program *program, const mb_workload *workload,
                             const json_t *problem, const json_t *knobs, mb_error *error);

/* The same with a state loaded. It fails without a new error if `state` is NULL. */
mb_instance *mb_instance_holding(const mb_state *state, mb_queue *queue, mb_program *program,
                                 const mb_problem *problem, const json_t *knobs, mb_error *error);
void mb_instance_free(mb_instance *instance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_instance, mb_instance_free)

/* What the workload's host code is given. */
mb_host *mb_instance_host(mb_instance *instance);

/* Copy the fields with these roles to the device. The first load must name them all. Naming
 * MB_TALLY drops what the device has counted since the last save; the state's tallies stay. */
bool mb_instance_load(mb_instance *instance, const mb_state *state, unsigned roles,
                      mb_error *error);

/* Copy the fields with these roles from the device, and set the state's `step`. With MB_TALLY, what
 * the device has counted is *added* to the state's tallies, and the device starts again at zero. */
bool mb_instance_save(mb_instance *instance, mb_state *state, unsigned roles, mb_error *error);

/* One launch of at most the plan's max_steps. Waits for it. `timing` may be NULL. An operator's
 * steps each start from the buffers as they were loaded, and each is timed by itself. */
bool mb_instance_launch(mb_instance *instance, uint64_t steps, mb_timing *timing, mb_error *error);

/* The steps that take about 75 ms, judging by the launches so far. It starts at a few steps and
 * grows by a bounded factor per launch, so that no driver's watchdog is triggered. */
uint64_t mb_instance_steps_per_launch(const mb_instance *instance);

/* All that it has measured about the length of its launches. */
mb_launch_length mb_instance_launch_length(const mb_instance *instance);

/* Any number of steps, in launches of at most mb_instance_steps_per_launch. Their times are added
 * to `total`, which may be NULL. How the steps are cut never changes the chain. */
bool mb_instance_advance(mb_instance *instance, uint64_t steps, mb_timing *total, mb_error *error);

/* One step, which waits after each of the workload's phases and adds its time to `seconds`. Gaps
 * within a phase count, and those between phases do not. */
bool mb_instance_step_in_phases(mb_instance *instance, double *seconds, mb_error *error);

/* For an operator: load a state, make one step, and save all its arrays into it. */
bool mb_instance_apply(mb_instance *instance, mb_state *state, mb_error *error);

/* Whether an operator has written nothing just past the end of a buffer. `state` names them. */
bool mb_instance_in_bounds(const mb_instance *instance, const mb_state *state, mb_error *error);

/* Test the device's clock before an operator is timed. The queue needs some milliseconds to
 * distinguish a slow clock from the cost of launching, and a single step may be shorter. */
bool mb_instance_test_clock(mb_instance *instance, mb_error *error);

#endif
