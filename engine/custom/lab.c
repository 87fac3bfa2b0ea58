#include "engine/custom/lab.h"

#include "engine/base/clock.h"
#include "engine/custom/outputs.h"
#include "engine/device/timing.h"
#include "engine/run/pace.h"

#include <inttypes.h>

enum { CLOCK_TESTS = 3, MOST_BYTES_TO_WARM = 64 << 20 };
static const double CLOCK_TEST_SECONDS = 0.004;

typedef struct {
    json_t *problem;
    mb_fixture *fixture;
    mb_outputs *outputs;
    bool baseline_tried; /* for what it adds to */
    json_t *passed;      /* the set of variants that are known to write their outputs */
} kept_fixture;

struct mb_lab {
    mb_custom *custom;
    mb_queue *queue;
    GQueue fixtures; /* kept_fixture, the last used first */
};

struct mb_experiment {
    mb_lab *lab;
    mb_fixture *fixture;
    mb_program *program;
    mb_plan plan;
    mb_pace pace;
    uint64_t scalars[MB_CUSTOM_MAX_ARGUMENTS];
    mb_argument arguments[MB_CUSTOM_MAX_ARGUMENTS];
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_experiment, mb_experiment_free)

mb_lab *mb_lab_new(const json_t *description, mb_queue *queue, mb_error *error)
{
    mb_custom *custom = mb_custom_new(description, error);
    mb_lab *lab = custom ? g_new(mb_lab, 1) : NULL;
    if (lab)
        *lab = (mb_lab){custom, queue, G_QUEUE_INIT};
    return lab;
}

static void free_kept(void *pointer)
{
    kept_fixture *kept = pointer;
    json_decref(kept->problem);
    json_decref(kept->passed);
    mb_outputs_free(kept->outputs);
    mb_fixture_free(kept->fixture);
    g_free(kept);
}

void mb_lab_free(mb_lab *lab)
{
    if (!lab)
        return;
    g_list_free_full(lab->fixtures.head, free_kept);
    mb_custom_free(lab->custom);
    g_free(lab);
}

const mb_workload *mb_lab_workload(const mb_lab *lab)
{
    return mb_custom_workload(lab->custom);
}

bool mb_lab_suits(const mb_lab *lab, mb_program *program, mb_error *reason)
{
    return mb_signature_check(lab->custom, program, mb_text(lab->custom->description, "name"),
                              reason);
}

/* The plan has shown that every formula has a fitting value. */
static mb_experiment *experiment_new(mb_lab *lab, mb_fixture *fixture, mb_program *program,
                                     const mb_scope *scope, const mb_plan *plan)
{
    mb_experiment *self = g_new(mb_experiment, 1);
    *self = (mb_experiment){lab, fixture, program, *plan, .pace = mb_pace_start(plan->max_steps)};
    self->pace.steps = 1;
    mb_fixture_hold(fixture);
    for (size_t i = 0; i < lab->custom->parameter_count; i++) {
        const mb_parameter *parameter = &lab->custom->parameters[i];
        if (parameter->kind == MB_GLOBAL_BUFFER) {
            self->arguments[i] = MB_BUFFER(mb_fixture_buffer(fixture, i));
        } else if (parameter->kind == MB_LOCAL_BUFFER) {
            self->arguments[i] = (mb_argument){.size = mb_data_size(scope, parameter, NULL)};
        } else {
            mb_value_of(scope, mb_text(parameter->keys, "value"), parameter->type,
                        &self->scalars[i], NULL);
            self->arguments[i] =
                (mb_argument){.value = &self->scalars[i], .size = parameter->type->size};
        }
    }
    return self;
}

void mb_experiment_free(mb_experiment *experiment)
{
    if (experiment)
        mb_fixture_release(experiment->fixture);
    g_free(experiment);
}

static void enqueue(const void *experiment)
{
    const mb_experiment *self = experiment;
    mb_launch_shaped(self->program, self->plan.kernel, self->arguments,
                     self->lab->custom->parameter_count, &self->plan.shape);
}

/* The copies end before the launch begins, so that not even the host's clock counts them. */
static bool launch(const mb_experiment *self, mb_timing *timing, mb_error *error)
{
    mb_fixture_restore(self->fixture);
    mb_queue_finish(self->lab->queue, NULL, NULL);
    enqueue(self);
    return mb_queue_finish(self->lab->queue, timing, error);
}

/* What only the built kernel can tell. Some drivers abort when local memory overflows. */
static mb_status check_built(const mb_lab *lab, mb_program *program, const mb_plan *plan,
                             mb_error *reason)
{
    mb_kernel_info info;
    if (!mb_program_kernel_info(program, plan->kernel, &info, reason))
        return MB_STATUS_FAILED;
    mb_plan built = *plan;
    built.local_bytes += info.local_bytes;
    mb_device limits = *mb_queue_device(lab->queue);
    limits.max_group = MIN(limits.max_group, info.max_group);
    return mb_plan_fits(&built, &limits, reason) ? MB_STATUS_OK : MB_STATUS_DECLINED;
}

static bool learn_outputs(kept_fixture *kept, const mb_experiment *run, mb_error *error)
{
    if (!mb_fixture_can_tell(kept->fixture, error))
        return false;
    kept->outputs = mb_outputs_new(run->lab->custom, kept->fixture);
    return mb_outputs_learn(kept->outputs, &(mb_launcher){enqueue, run}, error);
}

static bool run_reference(mb_lab *lab, kept_fixture *kept, mb_program *program,
                          const mb_scope *scope, const mb_plan *plan, mb_error *error)
{
    if (!mb_signature_check(lab->custom, program, plan->kernel, error))
        return false;
    if (check_built(lab, program, plan, error) == MB_STATUS_OK) {
        g_autoptr(mb_experiment) run = experiment_new(lab, kept->fixture, program, scope, plan);
        if (launch(run, NULL, error) &&
            mb_fixture_inspect(kept->fixture, MB_ADOPT, error) == MB_STATUS_OK)
            return learn_outputs(kept, run, error);
    }
    error->fault = mb_queue_ok(lab->queue, NULL) ? MB_BAD_INPUT : MB_FAILED;
    return mb_error_prefix(error, "kernel.reference: ");
}

static mb_scope baseline_scope(const mb_lab *lab, const json_t *problem)
{
    return (mb_scope){lab->custom, problem, json_object_get(lab->custom->description, "baseline"),
                      mb_queue_device(lab->queue)};
}

/* The reference has a program of its own, so that no variant's knobs can reach it. The same build
 * tells the arguments' names and types, which cached binaries do not. */
static mb_program *build_reference(const mb_lab *lab, const json_t *problem, mb_plan *plan,
                                   mb_error *error)
{
    if (!mb_custom_plan_reference(lab->custom, problem, mb_queue_device(lab->queue), plan, error))
        return NULL;
    g_autofree char *options = g_strconcat(plan->options, " " MB_ARGUMENT_INFO, NULL);
    mb_program *program = mb_program_build(lab->queue, mb_text(lab->custom->description, "source"),
                                           options, NULL, error);
    if (!program) {
        error->fault = MB_BAD_INPUT;
        mb_error_prefix(error, "kernel.baseline: ");
    }
    return program;
}

/* The baseline, from the reference's program; or NULL if it cannot run here or is wrong. */
static mb_experiment *right_baseline(mb_lab *lab, kept_fixture *kept, mb_program *program)
{
    const mb_scope scope = baseline_scope(lab, kept->problem);
    mb_plan plan;
    kept->baseline_tried = true;
    if (!mb_workload_plan(mb_lab_workload(lab), kept->problem, scope.knobs, scope.device, &plan,
                          NULL) ||
        check_built(lab, program, &plan, NULL) != MB_STATUS_OK)
        return NULL;
    g_autoptr(mb_experiment) run = experiment_new(lab, kept->fixture, program, &scope, &plan);
    bool right = launch(run, NULL, NULL) &&
                 mb_fixture_inspect(kept->fixture, MB_CHECK_ALL, NULL) == MB_STATUS_OK;
    return right ? g_steal_pointer(&run) : NULL;
}

/* Files do not tell which of their zeros must be written, so without a reference the baseline
 * does. */
static bool learn_answer(mb_lab *lab, kept_fixture *kept, mb_error *error)
{
    const mb_scope scope = baseline_scope(lab, kept->problem);
    mb_plan plan;
    g_autoptr(mb_program) program = build_reference(lab, kept->problem, &plan, error);
    if (!program || !mb_lab_suits(lab, program, error))
        return false;
    if (plan.kernel)
        return run_reference(lab, kept, program, &scope, &plan, error);
    g_autoptr(mb_experiment) baseline = right_baseline(lab, kept, program);
    return baseline ? learn_outputs(kept, baseline, error)
                    : mb_fixture_can_tell(kept->fixture, error);
}

static kept_fixture *fixture_for(mb_lab *lab, const json_t *problem, mb_error *error)
{
    GQueue *all = &lab->fixtures;
    for (GList *link = all->head; link; link = link->next)
        if (json_equal(((kept_fixture *)link->data)->problem, problem)) {
            g_queue_unlink(all, link);
            g_queue_push_head_link(all, link);
            return link->data;
        }
    if (all->length >= MB_LAB_KEPT_PROBLEMS &&
        !mb_fixture_held(((kept_fixture *)all->tail->data)->fixture))
        free_kept(g_queue_pop_tail(all));
    kept_fixture *kept = g_new(kept_fixture, 1);
    *kept = (kept_fixture){json_deep_copy(problem),
                           mb_fixture_new(lab->custom, problem, lab->queue, error),
                           .passed = json_object()};
    if (!kept->fixture || !learn_answer(lab, kept, error)) {
        free_kept(kept);
        return NULL;
    }
    g_queue_push_head(all, kept);
    return kept;
}

/* A kernel may be meant to add to zeros, though its reference overwrites. Then so does its
 * baseline. */
static bool learn_what_baseline_adds_to(mb_lab *lab, kept_fixture *kept, mb_error *error)
{
    mb_plan plan;
    g_autoptr(mb_program) program = build_reference(lab, kept->problem, &plan, error);
    if (!program)
        return false;
    g_autoptr(mb_experiment) baseline = right_baseline(lab, kept, program);
    return !baseline ||
           mb_outputs_allow_adding(kept->outputs, &(mb_launcher){enqueue, baseline}, error);
}

/* Once for each variant, since it takes further launches. */
static mb_status check_outputs(kept_fixture *kept, const mb_experiment *run, const json_t *knobs,
                               mb_error *reason)
{
    g_autofree char *variant = mb_json_text(knobs);
    if (!kept->outputs || json_object_get(kept->passed, variant))
        return MB_STATUS_OK;
    const mb_launcher launcher = {enqueue, run};
    mb_status status = mb_outputs_check(kept->outputs, &launcher, reason);
    if (status == MB_STATUS_WRONG && !kept->baseline_tried)
        status = learn_what_baseline_adds_to(run->lab, kept, reason)
                     ? mb_outputs_check(kept->outputs, &launcher, reason)
                     : MB_STATUS_FAILED;
    if (status == MB_STATUS_OK)
        json_object_set_new(kept->passed, variant, json_true());
    return status;
}

void mb_lab_warm(mb_lab *lab, mb_program *program, const json_t *problem, const json_t *knobs)
{
    const mb_scope scope = {lab->custom, problem, knobs, mb_queue_device(lab->queue)};
    uint64_t bytes = 0;
    for (size_t i = 0; i < lab->custom->parameter_count; i++)
        if (lab->custom->parameters[i].kind == MB_GLOBAL_BUFFER)
            bytes += mb_data_size(&scope, &lab->custom->parameters[i], NULL);
    mb_plan plan;
    if (bytes > MOST_BYTES_TO_WARM ||
        !mb_workload_plan(mb_lab_workload(lab), problem, knobs, scope.device, &plan, NULL) ||
        check_built(lab, program, &plan, NULL) != MB_STATUS_OK)
        return;
    g_autoptr(mb_fixture) fixture = mb_fixture_new(lab->custom, problem, lab->queue, NULL);
    g_autoptr(mb_experiment) once =
        fixture ? experiment_new(lab, fixture, program, &scope, &plan) : NULL;
    if (once)
        launch(once, NULL, NULL);
}

/* The queue can tell a slow clock from the cost of launching only over some milliseconds, which a
 * single launch may never fill. */
static bool test_clock(const mb_experiment *self, mb_error *error)
{
    int doubts = 0;
    for (uint64_t launches = 1; launches <= self->plan.max_steps;) {
        for (uint64_t i = 0; i < launches; i++) {
            mb_fixture_restore(self->fixture);
            if (i == 0)
                mb_queue_finish(self->lab->queue, NULL, NULL);
            enqueue(self);
        }
        mb_timing timing;
        if (!mb_queue_finish(self->lab->queue, &timing, error))
            return false;
        if (timing.host_seconds < CLOCK_TEST_SECONDS)
            launches *= 4;
        else if (!timing.host_clock || ++doubts == CLOCK_TESTS)
            break;
    }
    return true;
}

mb_status mb_lab_verify(mb_lab *lab, mb_program *program, const json_t *problem,
                        const json_t *knobs, mb_experiment **experiment, mb_error *reason)
{
    const mb_scope scope = {lab->custom, problem, knobs, mb_queue_device(lab->queue)};
    mb_plan plan;
    if (!mb_workload_plan(mb_lab_workload(lab), problem, knobs, scope.device, &plan, reason))
        return MB_STATUS_DECLINED;
    kept_fixture *kept = fixture_for(lab, problem, reason);
    mb_status status = kept ? check_built(lab, program, &plan, reason) : MB_STATUS_FAILED;
    if (status != MB_STATUS_OK)
        return status;
    g_autoptr(mb_experiment) checked = experiment_new(lab, kept->fixture, program, &scope, &plan);
    status = launch(checked, NULL, reason) ? mb_fixture_inspect(kept->fixture, MB_CHECK_ALL, reason)
                                           : MB_STATUS_FAILED;
    if (status == MB_STATUS_OK)
        status = check_outputs(kept, checked, knobs, reason);
    if (status == MB_STATUS_OK)
        *experiment = g_steal_pointer(&checked);
    return status;
}

uint64_t mb_experiment_pace(const mb_experiment *experiment)
{
    return experiment->pace.steps;
}

mb_status mb_experiment_run(mb_experiment *experiment, uint64_t launches, mb_timing *timing,
                            mb_error *reason)
{
    if (!experiment->pace.launched && !test_clock(experiment, reason))
        return MB_STATUS_FAILED;
    double began = mb_now();
    mb_repeats repeats = {0};
    for (uint64_t i = 0; i < launches; i++) {
        mb_timing one;
        if (!launch(experiment, &one, reason))
            return MB_STATUS_FAILED;
        mb_repeats_add(&repeats, one.seconds, one.host_clock);
    }
    *timing = (mb_timing){0};
    timing->seconds = mb_repeats_total(&repeats, &timing->host_clock);
    timing->event_seconds = timing->seconds; /* each is timed alone, without the copies between */
    mb_pace_learn(&experiment->pace, launches, &(mb_timing){.seconds = mb_now() - began});
    return mb_fixture_inspect(experiment->fixture, MB_CHECK_WRITTEN, reason);
}
