/* Measures the time that a whole simulation takes to bring the error of ln g down to a target. */
#include "engine/base/clock.h"
#include "engine/simulate/run.h"
#include "engine/tune/timing/estimates.h"
#include "engine/verify/verify.h"
#include "kernels/muca-ising2d/model.h"
#include "physics/exact/exact.h"

#include <math.h>

enum { FEWEST_RUNS = 6, MOST_RUNS = 32, LARGEST_CHECKED_L = 64 };
static const double GOOD_ENOUGH = 0.03; /* a relative error that needs no more runs */

typedef struct {
    mb_problem *problem; /* with the next run's seed */
    json_t *settings;
    mb_program *program;
    mb_instance *instance;
    mb_exact_dos *exact; /* or NULL */
    double end;

    size_t count;
    double seconds[MOST_RUNS], work[MOST_RUNS];
    double squares; /* the sum of the runs' mean square deviations from the exact ln g */
} timed_runs;

static void clear_timed_runs(timed_runs *self)
{
    g_clear_pointer(&self->instance, mb_instance_free);
    g_clear_pointer(&self->program, mb_program_free);
    g_clear_pointer(&self->exact, mb_exact_dos_free);
    mb_problem_free(self->problem);
    json_decref(self->settings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(timed_runs, clear_timed_runs)

/* The simulation's problem is not quite the one that was tuned, so it is verified again. */
static bool prepare(timed_runs *self, const mb_task *task, const mb_problem *given, mb_error *error)
{
    const mb_workload *workload = given->workload;
    self->settings = mb_json_with(task->simulation, "target_error", json_real(task->target));
    json_object_del(self->settings, "walltime");
    json_auto_t *fixed = mb_simulated_problem(workload, given->json, self->settings, error);
    if (!fixed)
        return false;
    self->problem = mb_problem_new(workload, fixed);
    const mb_walk *walk = self->problem->values;
    if (walk->measure != mb_walk_of(given)->measure)
        return mb_fail(error,
                       "the simulation runs another kernel than was tuned" MB_REMEDY
                       "Set problem.measure to %s",
                       walk->measure == MB_WALK_HISTOGRAM ? "histogram" : "transitions");
    g_autoptr(mb_verifier) verifier = mb_verifier_new(workload, fixed, error);
    if (verifier)
        self->program = mb_instance_build(task->queue, workload, fixed, task->knobs, NULL, error);
    if (!self->program || mb_verify_program(verifier, task->queue, self->program, task->knobs,
                                            &self->instance, error) != MB_STATUS_OK)
        return false;
    self->exact = walk->L <= LARGEST_CHECKED_L ? mb_beale(walk->L) : NULL;
    return true;
}

/* To cut a later run short would drop just the slow ones. */
static bool keep_running(G_GNUC_UNUSED const mb_run *run, void *data)
{
    const timed_runs *self = data;
    return self->count > 0 || mb_now() < self->end;
}

static bool try_next_seed(timed_runs *self, mb_error *error)
{
    mb_problem *problem = self->problem;
    g_autoptr(mb_run) run = mb_run_new(problem->workload, problem->json, self->settings, error);
    const uint32_t *seed = &mb_walk_of(problem)->seed;
    mb_problem_set(problem, seed, json_integer(*seed + 1U));
    const mb_run_control control = {.should_continue = keep_running, .data = self};
    if (!run || !mb_run_continue(run, self->instance, &control, error))
        return false;
    if (!run->finished)
        return mb_fail(error,
                       "one run had not reached the target after %.3g s" MB_REMEDY
                       "Raise the budget or target_error, or lower L",
                       run->wall_s);
    g_autoptr(mb_findings) findings = mb_findings_new();
    run->method->analyse(run->method_data, findings);
    if (findings->failure.fault)
        return mb_error_copy(error, &findings->failure);
    if (!mb_findings_find(findings, "dos"))
        return mb_fail(error,
                       "the simulation ends without ln g" MB_REMEDY "Remove simulation.production");
    if (self->exact)
        mb_exact_compare(self->exact->L, self->exact, findings);
    self->squares += pow(mb_real(findings->summary, "rms_deviation"), 2);
    self->seconds[self->count] = run->wall_s;
    self->work[self->count++] = run->updates;
    return true;
}

static mb_solution estimate(const timed_runs *self)
{
    const mb_estimate seconds = mb_median(self->seconds, self->count);
    return (mb_solution){mb_median(self->work, self->count).value, seconds.value,
                         self->count > 1 ? log(seconds.high / seconds.low) / (2 * 1.96) : 0};
}

/* No method may win by understating its error. Deviations at all energies move together, so the
 * limit is five standard deviations of a χ² with one degree of freedom for each run. */
static bool meets_claimed_error(const timed_runs *self, double target, mb_error *error)
{
    const double count = (double)self->count;
    return self->squares / count <= target * target * (1 + 5 * sqrt(2 / count)) ||
           mb_fail(error,
                   "runs that claim an error of %g are off the exact ln g by %.2g" MB_REMEDY
                   "Try these settings with `muca-bench simulate`, and heed its warnings",
                   target, sqrt(self->squares / count));
}

uint64_t mb_ising_busy_walkers(const mb_task *task, uint64_t fewest, mb_error *error)
{
    const mb_device *device = mb_queue_device(task->queue);
    g_auto(mb_variant) variant = {0};
    if (!mb_variant_plan(&variant, task->problem, task->knobs, device, error))
        return 0;
    return MIN(MAX(fewest, variant.plan.width * device->units), task->problem->walkers);
}

bool mb_ising_time_to_error(uint64_t usual, uint64_t alignment, const mb_task *task,
                            mb_solution *solution, mb_error *error)
{
    const char *start = task->problem->workload->simulation->method->start_setting;
    if (start && *mb_text(task->simulation, start))
        return mb_fail(
            error, "simulation.%s" MB_CAUSE "methods are ranked from nothing" MB_REMEDY "Remove it",
            start);
    /* Every walker pays for forgetting its start, so there are more than usual only to occupy each
     * compute unit. */
    const uint64_t walkers = mb_ising_busy_walkers(task, usual, error);
    if (!walkers)
        return false;
    g_autoptr(mb_problem) problem =
        mb_problem_with_walkers(task->problem, mb_round_up(walkers, alignment));
    g_auto(timed_runs) self = {0};
    if (!prepare(&self, task, problem, error))
        return false;
    self.end = mb_now() + task->seconds;
    for (bool enough = false; !enough;) {
        if (!try_next_seed(&self, error))
            return false;
        *solution = estimate(&self);
        enough = self.count == MOST_RUNS || mb_now() + solution->seconds > self.end ||
                 (self.count >= FEWEST_RUNS && solution->relative_error <= GOOD_ENOUGH);
    }
    return meets_claimed_error(&self, task->target, error);
}
