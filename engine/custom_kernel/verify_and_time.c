#include "engine/custom_kernel/verify_and_time.h"

#include "engine/base/clock.h"
#include "engine/custom_kernel/unwritten_outputs.h"
#include "engine/device/event_timing.h"
#include "engine/workload/launch_length.h"

#include <inttypes.h>

enum { CLOCK_TESTS = 3, MOST_BYTES_TO_WARM = 64 << 20 };
static const double CLOCK_TEST_SECONDS = 0.004;

typedef struct {
    json_t *problem;
    mb_kernel_buffers *buffers;
    mb_outputs *outputs;
    bool baseline_tried; /* it was launched to find the buffers that it adds to */
    json_t *passed;      /* the set of variants that are known to write their outputs */
} cached_problem;

struct mb_kernel_verifier {
    mb_custom *custom;
    mb_queue *queue;
    GQueue problems; /* cached_problem, the last used first */
};

struct mb_verified_kernel {
    mb_kernel_verifier *verifier;
    mb_kernel_buffers *buffers;
    mb_program *program;
    mb_plan plan;
    mb_launch_length launch_length;
    uint64_t scalars[MB_CUSTOM_MAX_ARGUMENTS];
    mb_argument arguments[MB_CUSTOM_MAX_ARGUMENTS];
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_verified_kernel, mb_verified_kernel_free)

mb_kernel_verifier *mb_kernel_verifier_new(const json_t *description, mb_queue *queue,
                                           mb_error *error)
{
    mb_custom *custom = mb_custom_new(description, error);
    mb_kernel_verifier *verifier = custom ? g_new(mb_kernel_verifier, 1) : NULL;
    if (verifier)
        *verifier = (mb_kernel_verifier){custom, queue, G_QUEUE_INIT};
    return verifier;
}

static void free_cached(void *pointer)
{
    cached_problem *cached = pointer;
    json_decref(cached->problem);
    json_decref(cached->passed);
    mb_outputs_free(cached->outputs);
    mb_kernel_buffers_free(cached->buffers);
    g_free(cached);
}

void mb_kernel_verifier_free(mb_kernel_verifier *verifier)
{
    if (!verifier)
        return;
    g_list_free_full(verifier->problems.head, free_cached);
    mb_custom_free(verifier->custom);
    g_free(verifier);
}

const mb_workload *mb_kernel_verifier_workload(const mb_kernel_verifier *verifier)
{
    return mb_custom_workload(verifier->custom);
}

bool mb_kernel_verifier_check_signature(const mb_kernel_verifier *verifier, mb_program *program,
                                        mb_error *reason)
{
    return mb_signature_check(verifier->custom, program,
                              mb_text(verifier->custom->description, "name"), reason);
}

/* The plan has shown that every formula has a fitting value. */
static mb_verified_kernel *verified_kernel_new(mb_kernel_verifier *verifier,
                                               mb_kernel_buffers *buffers, mb_program *program,
                                               const mb_scope *scope, const mb_plan *plan)
{
    mb_verified_kernel *self = g_new(mb_verified_kernel, 1);
    *self = (mb_verified_kernel){verifier, buffers, program, *plan,
                                 .launch_length = mb_launch_length_start(plan->max_steps)};
    self->launch_length.steps = 1;
    mb_kernel_buffers_hold(buffers);
    for (size_t i = 0; i < verifier->custom->parameter_count; i++) {
        const mb_parameter *parameter = &verifier->custom->parameters[i];
        if (parameter->kind == MB_GLOBAL_BUFFER) {
            self->arguments[i] = MB_BUFFER(mb_kernel_buffers_get(buffers, i));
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

void mb_verified_kernel_free(mb_verified_kernel *kernel)
{
    if (kernel)
        mb_kernel_buffers_release(kernel->buffers);
    g_free(kernel);
}

static void enqueue(const void *kernel)
{
    const mb_verified_kernel *self = kernel;
    mb_launch_shaped(self->program, self->plan.kernel, self->arguments,
                     self->verifier->custom->parameter_count, &self->plan.shape);
}

/* The copies end before the launch begins, so that not even the host's clock counts them. */
static bool launch(const mb_verified_kernel *self, mb_timing *timing, mb_error *error)
{
    mb_kernel_buffers_restore(self->buffers);
    mb_queue_finish(self->verifier->queue, NULL, NULL);
    enqueue(self);
    return mb_queue_finish(self->verifier->queue, timing, error);
}

/* Check the limits that only the built kernel shows. Some drivers abort when local memory
 * overflows. */
static mb_status check_built(const mb_kernel_verifier *verifier, mb_program *program,
                             const mb_plan *plan, mb_error *reason)
{
    mb_kernel_info info;
    if (!mb_program_kernel_info(program, plan->kernel, &info, reason))
        return MB_STATUS_FAILED;
    mb_plan built = *plan;
    built.local_bytes += info.local_bytes;
    mb_device limits = *mb_queue_device(verifier->queue);
    limits.max_group = MIN(limits.max_group, info.max_group);
    return mb_plan_fits(&built, &limits, reason) ? MB_STATUS_OK : MB_STATUS_DECLINED;
}

static bool learn_outputs(cached_problem *cached, const mb_verified_kernel *run, mb_error *error)
{
    if (!mb_kernel_buffers_check_expectations(cached->buffers, error))
        return false;
    cached->outputs = mb_outputs_new(run->verifier->custom, cached->buffers);
    return mb_outputs_learn(cached->outputs, &(mb_kernel_launch){enqueue, run}, error);
}

static bool run_reference(mb_kernel_verifier *verifier, cached_problem *cached, mb_program *program,
                          const mb_scope *scope, const mb_plan *plan, mb_error *error)
{
    if (!mb_signature_check(verifier->custom, program, plan->kernel, error))
        return false;
    if (check_built(verifier, program, plan, error) == MB_STATUS_OK) {
        g_autoptr(mb_verified_kernel) run =
            verified_kernel_new(verifier, cached->buffers, program, scope, plan);
        if (launch(run, NULL, error) &&
            mb_kernel_buffers_inspect(cached->buffers, MB_TAKE_AS_EXPECTED, error) == MB_STATUS_OK)
            return learn_outputs(cached, run, error);
    }
    error->fault = mb_queue_ok(verifier->queue, NULL) ? MB_BAD_INPUT : MB_FAILED;
    return mb_error_blame(error, "kernel.reference");
}

static mb_scope baseline_scope(const mb_kernel_verifier *verifier, const json_t *problem)
{
    return (mb_scope){verifier->custom, problem,
                      json_object_get(verifier->custom->description, "baseline"),
                      mb_queue_device(verifier->queue)};
}

/* The reference has a program of its own, so that no variant's knobs can reach it. The same build
 * reports the arguments' names and types, which cached binaries do not. */
static mb_program *build_reference(const mb_kernel_verifier *verifier, const json_t *problem,
                                   mb_plan *plan, mb_error *error)
{
    if (!mb_custom_plan_reference(verifier->custom, problem, mb_queue_device(verifier->queue), plan,
                                  error))
        return NULL;
    g_autofree char *options = g_strconcat(plan->options, " " MB_ARGUMENT_INFO, NULL);
    mb_program *program = mb_program_build(
        verifier->queue, mb_text(verifier->custom->description, "source"), options, NULL, error);
    if (!program) {
        error->fault = MB_BAD_INPUT;
        mb_error_blame(error, "kernel.baseline");
    }
    return program;
}

/* The baseline, from the reference's program; or NULL if it cannot run here or is wrong. */
static mb_verified_kernel *verified_baseline(mb_kernel_verifier *verifier, cached_problem *cached,
                                             mb_program *program)
{
    const mb_scope scope = baseline_scope(verifier, cached->problem);
    mb_plan plan;
    cached->baseline_tried = true;
    if (!mb_workload_plan(mb_kernel_verifier_workload(verifier), cached->problem, scope.knobs,
                          scope.device, &plan, NULL) ||
        check_built(verifier, program, &plan, NULL) != MB_STATUS_OK)
        return NULL;
    g_autoptr(mb_verified_kernel) run =
        verified_kernel_new(verifier, cached->buffers, program, &scope, &plan);
    bool right = launch(run, NULL, NULL) &&
                 mb_kernel_buffers_inspect(cached->buffers, MB_CHECK_ALL, NULL) == MB_STATUS_OK;
    return right ? g_steal_pointer(&run) : NULL;
}

/* Find the expected results. Files do not show which of their zeros must be written, so without a
 * reference the baseline decides that. */
static bool learn_expected(mb_kernel_verifier *verifier, cached_problem *cached, mb_error *error)
{
    const mb_scope scope = baseline_scope(verifier, cached->problem);
    mb_plan plan;
    g_autoptr(mb_program) program = build_reference(verifier, cached->problem, &plan, error);
    if (!program || !mb_kernel_verifier_check_signature(verifier, program, error))
        return false;
    if (plan.kernel)
        return run_reference(verifier, cached, program, &scope, &plan, error);
    g_autoptr(mb_verified_kernel) baseline = verified_baseline(verifier, cached, program);
    return baseline ? learn_outputs(cached, baseline, error)
                    : mb_kernel_buffers_check_expectations(cached->buffers, error);
}

static cached_problem *cached_problem_for(mb_kernel_verifier *verifier, const json_t *problem,
                                          mb_error *error)
{
    GQueue *all = &verifier->problems;
    for (GList *link = all->head; link; link = link->next)
        if (json_equal(((cached_problem *)link->data)->problem, problem)) {
            g_queue_unlink(all, link);
            g_queue_push_head_link(all, link);
            return link->data;
        }
    if (all->length >= MB_KEPT_PROBLEMS &&
        !mb_kernel_buffers_held(((cached_problem *)all->tail->data)->buffers))
        free_cached(g_queue_pop_tail(all));
    cached_problem *cached = g_new(cached_problem, 1);
    *cached =
        (cached_problem){json_deep_copy(problem),
                         mb_kernel_buffers_new(verifier->custom, problem, verifier->queue, error),
                         .passed = json_object()};
    if (!cached->buffers || !learn_expected(verifier, cached, error)) {
        free_cached(cached);
        return NULL;
    }
    g_queue_push_head(all, cached);
    return cached;
}

/* A kernel may be meant to add to zeros, though its reference overwrites. Then so does its
 * baseline. */
static bool learn_what_baseline_adds_to(mb_kernel_verifier *verifier, cached_problem *cached,
                                        mb_error *error)
{
    mb_plan plan;
    g_autoptr(mb_program) program = build_reference(verifier, cached->problem, &plan, error);
    if (!program)
        return false;
    g_autoptr(mb_verified_kernel) baseline = verified_baseline(verifier, cached, program);
    return !baseline ||
           mb_outputs_allow_adding(cached->outputs, &(mb_kernel_launch){enqueue, baseline}, error);
}

/* Once for each variant, since it takes further launches. */
static mb_status check_outputs(cached_problem *cached, const mb_verified_kernel *run,
                               const json_t *knobs, mb_error *reason)
{
    g_autofree char *variant = mb_json_text(knobs);
    if (!cached->outputs || json_object_get(cached->passed, variant))
        return MB_STATUS_OK;
    const mb_kernel_launch variant_launch = {enqueue, run};
    mb_status status = mb_outputs_check(cached->outputs, &variant_launch, reason);
    if (status == MB_STATUS_WRONG && !cached->baseline_tried)
        status = learn_what_baseline_adds_to(run->verifier, cached, reason)
                     ? mb_outputs_check(cached->outputs, &variant_launch, reason)
                     : MB_STATUS_FAILED;
    if (status == MB_STATUS_OK)
        json_object_set_new(cached->passed, variant, json_true());
    return status;
}

void mb_kernel_verifier_warm(mb_kernel_verifier *verifier, mb_program *program,
                             const json_t *problem, const json_t *knobs)
{
    const mb_scope scope = {verifier->custom, problem, knobs, mb_queue_device(verifier->queue)};
    uint64_t bytes = 0;
    for (size_t i = 0; i < verifier->custom->parameter_count; i++)
        if (verifier->custom->parameters[i].kind == MB_GLOBAL_BUFFER)
            bytes += mb_data_size(&scope, &verifier->custom->parameters[i], NULL);
    mb_plan plan;
    if (bytes > MOST_BYTES_TO_WARM ||
        !mb_workload_plan(mb_kernel_verifier_workload(verifier), problem, knobs, scope.device,
                          &plan, NULL) ||
        check_built(verifier, program, &plan, NULL) != MB_STATUS_OK)
        return;
    g_autoptr(mb_kernel_buffers) buffers =
        mb_kernel_buffers_new(verifier->custom, problem, verifier->queue, NULL);
    g_autoptr(mb_verified_kernel) once =
        buffers ? verified_kernel_new(verifier, buffers, program, &scope, &plan) : NULL;
    if (once)
        launch(once, NULL, NULL);
}

/* Test the device's clock. The queue needs some milliseconds to distinguish a slow clock from the
 * cost of launching, and a single launch may be shorter. */
static bool test_clock(const mb_verified_kernel *self, mb_error *error)
{
    int failures = 0;
    for (uint64_t launches = 1; launches <= self->plan.max_steps;) {
        for (uint64_t i = 0; i < launches; i++) {
            mb_kernel_buffers_restore(self->buffers);
            if (i == 0)
                mb_queue_finish(self->verifier->queue, NULL, NULL);
            enqueue(self);
        }
        mb_timing timing;
        if (!mb_queue_finish(self->verifier->queue, &timing, error))
            return false;
        if (timing.host_seconds < CLOCK_TEST_SECONDS)
            launches *= 4;
        else if (!timing.host_clock || ++failures == CLOCK_TESTS)
            break;
    }
    return true;
}

mb_status mb_kernel_verifier_verify(mb_kernel_verifier *verifier, mb_program *program,
                                    const json_t *problem, const json_t *knobs,
                                    mb_verified_kernel **kernel, mb_error *reason)
{
    const mb_scope scope = {verifier->custom, problem, knobs, mb_queue_device(verifier->queue)};
    mb_plan plan;
    if (!mb_workload_plan(mb_kernel_verifier_workload(verifier), problem, knobs, scope.device,
                          &plan, reason))
        return MB_STATUS_DECLINED;
    cached_problem *cached = cached_problem_for(verifier, problem, reason);
    mb_status status = cached ? check_built(verifier, program, &plan, reason) : MB_STATUS_FAILED;
    if (status != MB_STATUS_OK)
        return status;
    g_autoptr(mb_verified_kernel) checked =
        verified_kernel_new(verifier, cached->buffers, program, &scope, &plan);
    status = launch(checked, NULL, reason)
                 ? mb_kernel_buffers_inspect(cached->buffers, MB_CHECK_ALL, reason)
                 : MB_STATUS_FAILED;
    if (status == MB_STATUS_OK)
        status = check_outputs(cached, checked, knobs, reason);
    if (status == MB_STATUS_OK)
        *kernel = g_steal_pointer(&checked);
    return status;
}

uint64_t mb_verified_kernel_launches_per_sample(const mb_verified_kernel *kernel)
{
    return kernel->launch_length.steps;
}

mb_status mb_verified_kernel_run(mb_verified_kernel *kernel, uint64_t launches, mb_timing *timing,
                                 mb_error *reason)
{
    if (!kernel->launch_length.launched && !test_clock(kernel, reason))
        return MB_STATUS_FAILED;
    double began = mb_now();
    mb_repeats repeats = {0};
    for (uint64_t i = 0; i < launches; i++) {
        mb_timing one;
        if (!launch(kernel, &one, reason))
            return MB_STATUS_FAILED;
        mb_repeats_add(&repeats, one.seconds, one.host_clock);
    }
    *timing = (mb_timing){0};
    timing->seconds = mb_repeats_total(&repeats, &timing->host_clock);
    timing->event_seconds = timing->seconds; /* each is timed alone, without the copies between */
    mb_launch_length_learn(&kernel->launch_length, launches,
                           &(mb_timing){.seconds = mb_now() - began});
    return mb_kernel_buffers_inspect(kernel->buffers, MB_CHECK_WRITTEN, reason);
}
