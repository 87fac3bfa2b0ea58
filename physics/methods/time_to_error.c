#include "physics/methods/time_to_error.h"

#include "engine/base/clock.h"
#include "engine/simulate/run.h"
#include "engine/tune/timing/estimates.h"
#include "engine/verify/verify.h"
#include "physics/exact/exact.h"

#include <math.h>

enum { FEWEST_RUNS = 6, MOST_RUNS = 32, LARGEST_CHECKED_L = 64 };
static const double GOOD_ENOUGH = 0.03; /* a relative error that needs no more runs */

typedef struct {
    const mb_workload *workload;
    json_t *problem; /* with the first run's seed */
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
    json_decref(self->problem);
    json_decref(self->settings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(timed_runs, clear_timed_runs)

/* The simulation's problem is not quite the one that was tuned, so it is verified again. */
static bool prepare(timed_runs *self, const mb_task *task, const mb_problem *given, mb_error *error)
{
    const mb_workload *workload = self->workload = given->workload;
    self->settings = mb_json_with(task->simulation, "target_error", json_real(task->target));
    json_object_del(self->settings, "walltime");
    json_t *fixed = self->problem =
        mb_simulated_problem(workload, given->json, self->settings, error);
    if (!fixed)
        return false;
    if (!g_str_equal(mb_text(fixed, "measure"), mb_text(given->json, "measure")))
        return mb_fail(error,
                       "the simulation runs another kernel than was tuned" MB_REMEDY
                       "Set problem.measure to %s",
                       mb_text(fixed, "measure"));
    g_autoptr(mb_verifier) verifier = mb_verifier_new(workload, fixed, error);
    if (verifier)
        self->program = mb_instance_build(task->queue, workload, fixed, task->knobs, NULL, error);
    if (!self->program || mb_verify_program(verifier, task->queue, self->program, task->knobs,
                                            &self->instance, error) != MB_STATUS_OK)
        return false;
    const size_t L = (size_t)mb_int(fixed, "L");
    self->exact = L <= LARGEST_CHECKED_L ? mb_beale(L) : NULL;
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
    const uint32_t seed = (uint32_t)mb_int(self->problem, "seed") + (uint32_t)self->count;
    json_auto_t *problem = mb_json_with(self->problem, "seed", json_integer(seed));
    g_autoptr(mb_run) run = mb_run_new(self->workload, problem, self->settings, error);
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
