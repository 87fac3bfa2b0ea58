#include "engine/custom_kernel/kernel_verifier.h"

#include "engine/base/clock.h"
#include "engine/custom_kernel/unwritten_outputs.h"
#include "engine/device/event_timing.h"
#include "engine/workload/launch_length.h"

#include <inttypes.h>

enum { CLOCK_TESTS = 3, MOST_BYTES_TO_WARM = 64 << 20 };
static const double CLOCK_TEST_SECONDS = 0.004;

typedef struct {
    json_t *problem;
    mb_kernel_buffers *fixture;
    mb_outputs *outputs;
    bool baseline_tried; /* for what it adds to */
    json_t *passed;      /* the set of variants that are known to write their outputs */
} kept_fixture;

struct mb_kernel_verifier {
    mb_custom *custom;
    mb_queue *queue;
    GQueue fixtures; /* kept_fixture, the last used first */
};

struct mb_verified_kernel {
    mb_kernel_verifier *kernel_verifier;
    mb_kernel_buffers *fixture;
    mb_program *program;
    mb_plan plan;
    mb_launch_length pace;
    uint64_t scalars[MB_CUSTOM_MAX_ARGUMENTS];
    mb_argument arguments[MB_CUSTOM_MAX_ARGUMENTS];
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_verified_kernel, mb_verified_kernel_free)

mb_kernel_verifier *mb_kernel_verifier_new(const json_t *description, mb_queue *queue,
                                           mb_error *error)
{
    mb_custom *custom = mb_custom_new(description, error);
    mb_kernel_verifier *kernel_verifier = custom ? g_new(mb_kernel_verifier, 1) : NULL;
    if (kernel_verifier)
        *kernel_verifier = (mb_kernel_verifier){custom, queue, G_QUEUE_INIT};
    return kernel_verifier;
}

static void free_kept(void *pointer)
{
    kept_fixture *kept = pointer;
    json_decref(kept->problem);
    json_decref(kept->passed);
    mb_outputs_free(kept->outputs);
    mb_kernel_buffers_free(kept->fixture);
    g_free(kept);
}

void mb_kernel_verifier_free(mb_kernel_verifier *kernel_verifier)
{
    if (!kernel_verifier)
        return;
    g_list_free_full(kernel_verifier->fixtures.head, free_kept);
    mb_custom_free(kernel_verifier->custom);
    g_free(kernel_verifier);
}

const mb_workload *mb_kernel_verifier_workload(const mb_kernel_verifier *kernel_verifier)
{
    return mb_custom_workload(kernel_verifier->custom);
}

bool mb_kernel_verifier_check_signature(const mb_kernel_verifier *kernel_verifier,
                                        mb_program *program, mb_error *reason)
{
    return mb_signature_check(kernel_verifier->custom, program,
                              mb_text(kernel_verifier->custom->description, "name"), reason);
}

/* The plan has shown that every formula has a fitting value. */
static mb_verified_kernel *verified_kernel_new(mb_kernel_verifier *kernel_verifier,
                                               mb_kernel_buffers *fixture, mb_program *program,
                                               const mb_scope *scope, const mb_plan *plan)
{
    mb_verified_kernel *self = g_new(mb_verified_kernel, 1);
    *self = (mb_verified_kernel){kernel_verifier, fixture, program, *plan,
                                 .pace = mb_launch_length_start(plan->max_steps)};
    self->pace.steps = 1;
    mb_kernel_buffers_hold(fixture);
    for (size_t i = 0; i < kernel_verifier->custom->parameter_count; i++) {
        const mb_parameter *parameter = &kernel_verifier->custom->parameters[i];
        if (parameter->kind == MB_GLOBAL_BUFFER) {
            self->arguments[i] = MB_BUFFER(mb_kernel_buffers_buffer(fixture, i));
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

void mb_verified_kernel_free(mb_verified_kernel *verified_kernel)
{
    if (verified_kernel)
        mb_kernel_buffers_release(verified_kernel->fixture);
    g_free(verified_kernel);
}

static void enqueue(const void *verified_kernel)
{
    const mb_verified_kernel *self = verified_kernel;
    mb_launch_shaped(self->program, self->plan.kernel, self->arguments,
                     self->kernel_verifier->custom->parameter_count, &self->plan.shape);
}

/* The copies end before the launch begins, so that not even the host's clock counts them. */
static bool launch(const mb_verified_kernel *self, mb_timing *timing, mb_error *error)
{
    mb_kernel_buffers_restore(self->fixture);
    mb_queue_finish(self->kernel_verifier->queue, NULL, NULL);
    enqueue(self);
    return mb_queue_finish(self->kernel_verifier->queue, timing, error);
}

/* What only the built kernel can tell. Some drivers abort when local memory overflows. */
static mb_status check_built(const mb_kernel_verifier *kernel_verifier, mb_program *program,
                             const mb_plan *plan, mb_error *reason)
{
    mb_kernel_info info;
    if (!mb_program_kernel_info(program, plan->kernel, &info, reason))
        return MB_STATUS_FAILED;
    mb_plan built = *plan;
    built.local_bytes += info.local_bytes;
    mb_device limits = *mb_queue_device(kernel_verifier->queue);
    limits.max_group = MIN(limits.max_group, info.max_group);
    return mb_plan_fits(&built, &limits, reason) ? MB_STATUS_OK : MB_STATUS_DECLINED;
}

static bool learn_outputs(kept_fixture *kept, const mb_verified_kernel *run, mb_error *error)
{
    if (!mb_kernel_buffers_check_expectations(kept->fixture, error))
        return false;
    kept->outputs = mb_outputs_new(run->kernel_verifier->custom, kept->fixture);
    return mb_outputs_learn(kept->outputs, &(mb_launcher){enqueue, run}, error);
}

static bool run_reference(mb_kernel_verifier *kernel_verifier, kept_fixture *kept,
                          mb_program *program, const mb_scope *scope, const mb_plan *plan,
                          mb_error *error)
{
    if (!mb_signature_check(kernel_verifier->custom, program, plan->kernel, error))
        return false;
    if (check_built(kernel_verifier, program, plan, error) == MB_STATUS_OK) {
        g_autoptr(mb_verified_kernel) run =
            verified_kernel_new(kernel_verifier, kept->fixture, program, scope, plan);
        if (launch(run, NULL, error) &&
            mb_kernel_buffers_inspect(kept->fixture, MB_ADOPT, error) == MB_STATUS_OK)
            return learn_outputs(kept, run, error);
    }
    error->fault = mb_queue_ok(kernel_verifier->queue, NULL) ? MB_BAD_INPUT : MB_FAILED;
    return mb_error_prefix(error, "kernel.reference: ");
}

static mb_scope baseline_scope(const mb_kernel_verifier *kernel_verifier, const json_t *problem)
{
    return (mb_scope){kernel_verifier->custom, problem,
                      json_object_get(kernel_verifier->custom->description, "baseline"),
                      mb_queue_device(kernel_verifier->queue)};
}

/* The reference has a program of its own, so that no variant's knobs can reach it. The same build
 * tells the arguments' names and types, which cached binaries do not. */
static mb_program *build_reference(const mb_kernel_verifier *kernel_verifier, const json_t *problem,
                                   mb_plan *plan, mb_error *error)
{
    if (!mb_custom_plan_reference(kernel_verifier->custom, problem,
                                  mb_queue_device(kernel_verifier->queue), plan, error))
        return NULL;
    g_autofree char *options = g_strconcat(plan->options, " " MB_ARGUMENT_INFO, NULL);
    mb_program *program = mb_program_build(kernel_verifier->queue,
                                           mb_text(kernel_verifier->custom->description, "source"),
                                           options, NULL, error);
    if (!program) {
        error->fault = MB_BAD_INPUT;
        mb_error_prefix(error, "kernel.baseline: ");
    }
    return program;
}

/* The baseline, from the reference's program; or NULL if it cannot run here or is wrong. */
static mb_verified_kernel *right_baseline(mb_kernel_verifier *kernel_verifier, kept_fixture *kept,
                                          mb_program *program)
{
    const mb_scope scope = baseline_scope(kernel_verifier, kept->problem);
    mb_plan plan;
    kept->baseline_tried = true;
    if (!mb_workload_plan(mb_kernel_verifier_workload(kernel_verifier), kept->problem, scope.knobs,
                          scope.device, &plan, NULL) ||
        check_built(kernel_verifier, program, &plan, NULL) != MB_STATUS_OK)
        return NULL;
    g_autoptr(mb_verified_kernel) run =
        verified_kernel_new(kernel_verifier, kept->fixture, program, &scope, &plan);
    bool right = launch(run, NULL, NULL) &&
                 mb_kernel_buffers_inspect(kept->fixture, MB_CHECK_ALL, NULL) == MB_STATUS_OK;
    return right ? g_steal_pointer(&run) : NULL;
}

/* Files do not tell which of their zeros must be written, so without a reference the baseline
 * does. */
static bool learn_answer(mb_kernel_verifier *kernel_verifier, kept_fixture *kept, mb_error *error)
{
    const mb_scope scope = baseline_scope(kernel_verifier, kept->problem);
    mb_plan plan;
    g_autoptr(mb_program) program = build_reference(kernel_verifier, kept->problem, &plan, error);
    if (!program || !mb_kernel_verifier_check_signature(kernel_verifier, program, error))
        return false;
    if (plan.kernel)
        return run_reference(kernel_verifier, kept, program, &scope, &plan, error);
    g_autoptr(mb_verified_kernel) baseline = right_baseline(kernel_verifier, kept, program);
    return baseline ? learn_outputs(kept, baseline, error)
                    : mb_kernel_buffers_check_expectations(kept->fixture, error);
}

static kept_fixture *fixture_for(mb_kernel_verifier *kernel_verifier, const json_t *problem,
                                 mb_error *error)
{
    GQueue *all = &kernel_verifier->fixtures;
    for (GList *link = all->head; link; link = link->next)
        if (json_equal(((kept_fixture *)link->data)->problem, problem)) {
            g_queue_unlink(all, link);
            g_queue_push_head_link(all, link);
            return link->data;
        }
    if (all->length >= MB_KEPT_PROBLEMS &&
        !mb_kernel_buffers_held(((kept_fixture *)all->tail->data)->fixture))
        free_kept(g_queue_pop_tail(all));
    kept_fixture *kept = g_new(kept_fixture, 1);
    *kept = (kept_fixture){
        json_deep_copy(problem),
        mb_kernel_buffers_new(kernel_verifier->custom, problem, kernel_verifier->queue, error),
        .passed = json_object()};
    if (!kept->fixture || !learn_answer(kernel_verifier, kept, error)) {
        free_kept(kept);
        return NULL;
    }
    g_queue_push_head(all, kept);
    return kept;
}

/* A kernel may be meant to add to zeros, though its reference overwrites. Then so does its
 * baseline. */
static bool learn_what_baseline_adds_to(mb_kernel_verifier *kernel_verifier, kept_fixture *kept,
                                        mb_error *error)
{
    mb_plan plan;
    g_autoptr(mb_program) program = build_reference(kernel_verifier, kept->problem, &plan, error);
    if (!program)
        return false;
    g_autoptr(mb_verified_kernel) baseline = right_baseline(kernel_verifier, kept, program);
    return !baseline ||
           mb_outputs_allow_adding(kept->outputs, &(mb_launcher){enqueue, baseline}, error);
}

/* Once for each variant, since it takes further launches. */
static mb_status check_outputs(kept_fixture *kept, const mb_verified_kernel *run,
                               const json_t *knobs, mb_error *reason)
{
    g_autofree char *variant = mb_json_text(knobs);
    if (!kept->outputs || json_object_get(kept->passed, variant))
        return MB_STATUS_OK;
    const mb_launcher launcher = {enqueue, run};
    mb_status status = mb_outputs_check(kept->outputs, &launcher, reason);
    if (status == MB_STATUS_WRONG && !kept->baseline_tried)
        status = learn_what_baseline_adds_to(run->kernel_verifier, kept, reason)
                     ? mb_outputs_check(kept->outputs, &launcher, reason)
                     : MB_STATUS_FAILED;
    if (status == MB_STATUS_OK)
        json_object_set_new(kept->passed, variant, json_true());
    return status;
}

void mb_kernel_verifier_warm(mb_kernel_verifier *kernel_verifier, mb_program *program,
                             const json_t *problem, const json_t *knobs)
{
    const mb_scope scope = {kernel_verifier->custom, problem, knobs,
                            mb_queue_device(kernel_verifier->queue)};
    uint64_t bytes = 0;
    for (size_t i = 0; i < kernel_verifier->custom->parameter_count; i++)
        if (kernel_verifier->custom->parameters[i].kind == MB_GLOBAL_BUFFER)
            bytes += mb_data_size(&scope, &kernel_verifier->custom->parameters[i], NULL);
    mb_plan plan;
    if (bytes > MOST_BYTES_TO_WARM ||
        !mb_workload_plan(mb_kernel_verifier_workload(kernel_verifier), problem, knobs,
                          scope.device, &plan, NULL) ||
        check_built(kernel_verifier, program, &plan, NULL) != MB_STATUS_OK)
        return;
    g_autoptr(mb_kernel_buffers) fixture =
        mb_kernel_buffers_new(kernel_verifier->custom, problem, kernel_verifier->queue, NULL);
    g_autoptr(mb_verified_kernel) once =
        fixture ? verified_kernel_new(kernel_verifier, fixture, program, &scope, &plan) : NULL;
    if (once)
        launch(once, NULL, NULL);
}

/* The queue can tell a slow clock from the cost of launching only over some milliseconds, which a
 * single launch may never fill. */
static bool test_clock(const mb_verified_kernel *self, mb_error *error)
{
    int doubts = 0;
    for (uint64_t launches = 1; launches <= self->plan.max_steps;) {
        for (uint64_t i = 0; i < launches; i++) {
            mb_kernel_buffers_restore(self->fixture);
            if (i == 0)
                mb_queue_finish(self->kernel_verifier->queue, NULL, NULL);
            enqueue(self);
        }
        mb_timing timing;
        if (!mb_queue_finish(self->kernel_verifier->queue, &timing, error))
            return false;
        if (timing.host_seconds < CLOCK_TEST_SECONDS)
            launches *= 4;
        else if (!timing.host_clock || ++doubts == CLOCK_TESTS)
            break;
    }
    return true;
}

mb_status mb_kernel_verifier_verify(mb_kernel_verifier *kernel_verifier, mb_program *program,
                                    const json_t *problem, const json_t *knobs,
                                    mb_verified_kernel **verified_kernel, mb_error *reason)
{
    const mb_scope scope = {kernel_verifier->custom, problem, knobs,
                            mb_queue_device(kernel_verifier->queue)};
    mb_plan plan;
    if (!mb_workload_plan(mb_kernel_verifier_workload(kernel_verifier), problem, knobs,
                          scope.device, &plan, reason))
        return MB_STATUS_DECLINED;
    kept_fixture *kept = fixture_for(kernel_verifier, problem, reason);
    mb_status status =
        kept ? check_built(kernel_verifier, program, &plan, reason) : MB_STATUS_FAILED;
    if (status != MB_STATUS_OK)
        return status;
    g_autoptr(mb_verified_kernel) checked =
        verified_kernel_new(kernel_verifier, kept->fixture, program, &scope, &plan);
    status = launch(checked, NULL, reason)
                 ? mb_kernel_buffers_inspect(kept->fixture, MB_CHECK_ALL, reason)
                 : MB_STATUS_FAILED;
    if (status == MB_STATUS_OK)
        status = check_outputs(kept, checked, knobs, reason);
    if (status == MB_STATUS_OK)
        *verified_kernel = g_steal_pointer(&checked);
    return status;
}

uint64_t mb_verified_kernel_launches_per_sample(const mb_verified_kernel *verified_kernel)
{
    return verified_kernel->pace.steps;
}

mb_status mb_verified_kernel_run(mb_verified_kernel *verified_kernel, uint64_t launches,
                                 mb_timing *timing, mb_error *reason)
{
    if (!verified_kernel->pace.launched && !test_clock(verified_kernel, reason))
        return MB_STATUS_FAILED;
    double began = mb_now();
    mb_repeats repeats = {0};
    for (uint64_t i = 0; i < launches; i++) {
        mb_timing one;
        if (!launch(verified_kernel, &one, reason))
            return MB_STATUS_FAILED;
        mb_repeats_add(&repeats, one.seconds, one.host_clock);
    }
    *timing = (mb_timing){0};
    timing->seconds = mb_repeats_total(&repeats, &timing->host_clock);
    timing->event_seconds = timing->seconds; /* each is timed alone, without the copies between */
    mb_launch_length_learn(&verified_kernel->pace, launches,
                           &(mb_timing){.seconds = mb_now() - began});
    return mb_kernel_buffers_inspect(verified_kernel->fixture, MB_CHECK_WRITTEN, reason);
}
