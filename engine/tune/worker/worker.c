#include "engine/tune/worker/worker.h"

#include "engine/base/clock.h"
#include "engine/custom_kernel/custom.h"
#include "engine/device/topology.h"
#include "engine/tune/timing/step_phases.h"
#include "engine/tune/timing/verify_and_time.h"
#include "engine/verify/verify.h"

#include <math.h>
#include <string.h>

enum { MAX_WORK_AHEAD = 1 << 22, MAX_BYTES_AHEAD = 64 << 20 };
static const double HEARTBEAT_SECONDS = 0.05; /* the least time between two that are sent */

struct mb_worker {
    mb_worker_hooks host;
    mb_devices devices;
    mb_queue *queue;
    mb_timer *timer;
    double last_heartbeat;
    mb_custom *custom; /* once a request has described a user's kernel */
};

static void announce(const mb_worker *self, const char *stage)
{
    if (self->host.announce)
        self->host.announce(stage, self->host.context);
}

static void heartbeat(void *context)
{
    mb_worker *self = context;
    if (mb_now() - self->last_heartbeat < HEARTBEAT_SECONDS)
        return;
    self->last_heartbeat = mb_now();
    announce(self, "heartbeat");
}

static bool open_device(mb_worker *self, const json_t *request, mb_error *reason)
{
    if (!mb_devices_find(&self->devices, reason))
        return false;
    size_t index = (size_t)mb_int(request, "device");
    if (index >= self->devices.count || !mb_is(request, "name", self->devices.items[index].name))
        return mb_fail(reason, "device lost" MB_CAUSE "%s is no longer listed",
                       mb_text(request, "name"));
    self->devices.items[index].image_r = mb_flag(request, "image_r");
    if (mb_flag(request, "pin"))
        mb_pin_near(&self->devices.items[index]);
    self->queue = mb_queue_open(&self->devices.items[index], reason);
    if (!self->queue)
        return false;
    mb_queue_set_heartbeat(self->queue, heartbeat, self);
    self->timer = mb_timer_new(self->queue, self->host.announce, self->host.context);
    return true;
}

static mb_status build(const mb_worker *self, const mb_workload *workload, const json_t *request,
                       mb_program **program, json_t *answer, mb_error *reason)
{
    const json_t *problem = json_object_get(request, "problem");
    const json_t *knobs = json_object_get(request, "knobs");
    mb_plan plan;
    if (!mb_workload_plan(workload, problem, knobs, mb_queue_device(self->queue), &plan, reason))
        return MB_STATUS_DECLINED;
    g_autofree char *log = NULL;
    double began = mb_now();
    *program = mb_instance_build(self->queue, workload, problem, knobs, &log, reason);
    json_object_set_new(answer, "build_s", json_real(mb_now() - began));
    json_object_set_new(answer, "log", mb_json_string(log));
    if (!*program)
        return MB_STATUS_BUILD_FAILED;
    const mb_status status =
        mb_verify_built(workload, *program, &plan, mb_queue_device(self->queue), reason);
    mb_kernel_info info;
    if (status == MB_STATUS_FAILED || !mb_program_kernel_info(*program, plan.kernel, &info, reason))
        return MB_STATUS_FAILED;
    json_object_set_new(answer, "local_bytes", json_integer((json_int_t)info.local_bytes));
    json_object_set_new(answer, "private_bytes", json_integer((json_int_t)info.private_bytes));
    return status;
}

/* One step of a few walkers, or of a small operator. If it fails, `prepare` will say why. */
static void launch_once(const mb_worker *self, const mb_workload *workload, mb_program *program,
                        const json_t *request)
{
    const json_t *full = json_object_get(request, "problem");
    json_int_t few = workload->kind == MB_LARGE_WALKERS ? 1 : MIN(mb_int(full, "walkers"), 64);
    const bool is_operator = workload->kind == MB_OPERATOR;
    json_auto_t *problem =
        is_operator ? json_deep_copy(full) : mb_json_with(full, "walkers", json_integer(few));
    g_autoptr(mb_problem) typed = mb_problem_new(workload, problem);
    const json_t *knobs = json_object_get(request, "knobs");
    const mb_device *device = mb_queue_device(self->queue);
    mb_plan plans[2];
    if ((is_operator ? mb_state_bytes(typed) > MAX_BYTES_AHEAD : typed->work > MAX_WORK_AHEAD) ||
        !mb_workload_check(workload, problem, NULL, NULL) ||
        !mb_workload_plan(workload, full, knobs, device, &plans[0], NULL) ||
        !mb_workload_plan(workload, problem, knobs, device, &plans[1], NULL) ||
        strcmp(plans[0].options, plans[1].options) != 0)
        return;
    g_autoptr(mb_state) state = mb_typical_state(typed, NULL);
    g_autoptr(mb_instance) instance =
        mb_instance_holding(state, self->queue, program, typed, knobs, NULL);
    if (instance)
        mb_instance_launch(instance, 1, NULL, NULL);
}

static mb_status build_ahead(const mb_worker *self, const mb_workload *workload,
                             const json_t *request, json_t *answer, mb_error *reason)
{
    g_autoptr(mb_program) program = NULL;
    double began = mb_now();
    mb_status status = build(self, workload, request, &program, answer, reason);
    if (status == MB_STATUS_OK && mb_flag(request, "launch")) {
        announce(self, "verify");
        launch_once(self, workload, program, request);
    }
    json_object_set_new(answer, "build_s", json_real(mb_now() - began));
    return status == MB_STATUS_OK && !mb_queue_ok(self->queue, reason) ? MB_STATUS_FAILED : status;
}

static mb_status prepare(const mb_worker *self, const mb_timer_target *target, json_t *answer,
                         mb_error *reason)
{
    g_autoptr(mb_program) program = NULL;
    mb_status status = build(self, target->workload, target->request, &program, answer, reason);
    return status == MB_STATUS_OK
               ? mb_timer_prepare(self->timer, target, g_steal_pointer(&program), answer, reason)
               : status;
}

static mb_status visit(const mb_worker *self, const mb_timer_target *target, json_t *answer,
                       mb_error *reason)
{
    mb_status status =
        mb_timer_knows(self->timer, target) ? MB_STATUS_OK : prepare(self, target, answer, reason);
    if (status != MB_STATUS_OK)
        return status;
    return mb_is(target->request, "op", "energy")
               ? mb_timer_measure_energy(self->timer, target, answer, reason)
               : mb_timer_visit(self->timer, target, answer, reason);
}

static bool measure_tradeoff(const mb_task *task, const char *name, json_t *answer,
                             mb_error *reason)
{
    const mb_tradeoff *tradeoff = task->problem->workload->tradeoffs;
    while (tradeoff->name && strcmp(name, tradeoff->name) != 0)
        tradeoff++;
    mb_tradeoff_value found = {NAN, NAN};
    if (!tradeoff->name || !tradeoff->measure(task, &found, reason))
        return false;
    json_object_set_new(answer, "value", json_real(found.value)); /* NaN leaves a member out */
    json_object_set_new(answer, "uncertainty", json_real(found.uncertainty));
    return true;
}

static bool measure_time_to_solution(const mb_task *task, const char *goal, json_t *answer,
                                     mb_error *reason)
{
    mb_solution found = {0};
    if (!mb_solution_timer_for(task->problem->workload, goal)->measure(task, &found, reason))
        return false;
    json_object_set_new(answer, "work", json_real(found.work));
    if (found.seconds > 0)
        json_object_set_new(answer, "seconds", json_real(found.seconds));
    if (found.relative_error > 0)
        json_object_set_new(answer, "relative_error", json_real(found.relative_error));
    return true;
}

static bool offers_measurement(const mb_workload *workload, const json_t *request)
{
    return (mb_is(request, "op", "cost") && workload->tradeoffs) ||
           (mb_is(request, "op", "phases") && workload->phases) ||
           (mb_is(request, "op", "solve") &&
            mb_solution_timer_for(workload, mb_text(request, "goal")));
}

static bool measure(const mb_worker *self, const mb_workload *workload, const json_t *request,
                    json_t *answer, mb_error *reason)
{
    g_autoptr(mb_problem) problem = mb_problem_new(workload, json_object_get(request, "problem"));
    const mb_task task = {problem,
                          json_object_get(request, "knobs"),
                          self->queue,
                          mb_real(request, "seconds"),
                          json_object_get(request, "simulation"),
                          mb_real(request, "target")};
    if (mb_is(request, "op", "solve"))
        return measure_time_to_solution(&task, mb_text(request, "goal"), answer, reason);
    announce(self, "verify");
    return mb_is(request, "op", "cost")
               ? measure_tradeoff(&task, mb_text(request, "name"), answer, reason)
               : json_object_set_new(answer, "ns", mb_time_phases(&task, reason)) == 0;
}

static const mb_workload *workload_named(const mb_worker *self, const char *name)
{
    return self->host.only ? self->host.only : self->host.workload_named(name);
}

/* A worker serves one run, and so one user's kernel at most. */
static const mb_workload *workload_of(mb_worker *self, const json_t *request)
{
    const json_t *description = json_object_get(request, "custom");
    if (!description)
        return workload_named(self, mb_text(request, "workload"));
    if (!self->custom)
        self->custom = mb_custom_new(description, NULL);
    return self->custom ? mb_custom_workload(self->custom) : NULL;
}

static mb_status serve(mb_worker *self, const json_t *request, json_t *answer, mb_error *reason)
{
    const mb_workload *workload = workload_of(self, request);
    const mb_timer_target target = {workload, request};
    if (mb_is(request, "op", "open") && !self->queue)
        return open_device(self, request, reason) ? MB_STATUS_OK : MB_STATUS_FAILED;
    if (mb_is(request, "op", "build") && self->queue && workload)
        return build_ahead(self, workload, request, answer, reason);
    if (mb_is(request, "op", "prepare") && self->queue && workload)
        return prepare(self, &target, answer, reason);
    if ((mb_is(request, "op", "visit") || mb_is(request, "op", "energy")) && self->queue &&
        workload)
        return visit(self, &target, answer, reason);
    if (self->queue && workload && offers_measurement(workload, request))
        return measure(self, workload, request, answer, reason) ? MB_STATUS_OK : MB_STATUS_FAILED;
    if (mb_is(request, "op", "sample") && self->queue)
        return mb_timer_sample(self->timer, answer, reason);
    if (mb_is(request, "op", "sensors") && self->queue) {
        mb_timer_describe_sensors(self->timer, answer);
        return MB_STATUS_OK;
    }
    if (mb_is(request, "op", "release") && self->queue) {
        mb_timer_release(self->timer, mb_flag(request, "all"));
        return MB_STATUS_OK;
    }
    mb_fail(reason, "bad request" MB_CAUSE "the worker cannot '%s' now", mb_text(request, "op"));
    return MB_STATUS_FAILED;
}

mb_worker *mb_worker_new(const mb_worker_hooks *host)
{
    mb_worker *self = g_new0(mb_worker, 1);
    self->host = *host;
    return self;
}

json_t *mb_worker_answer(mb_worker *self, const json_t *request)
{
    json_t *answer = json_object();
    mb_error reason = {0};
    mb_status status = serve(self, request, answer, &reason);
    json_auto_t *outcome = status == MB_STATUS_OK
                               ? json_pack("{ss}", "status", mb_status_name(status))
                               : mb_failure_answer(status, &reason);
    json_object_update(answer, outcome);
    return answer;
}

void mb_worker_free(mb_worker *self)
{
    if (!self)
        return;
    mb_timer_free(self->timer);
    mb_custom_free(self->custom);
    mb_queue_close(self->queue);
    mb_devices_clear(&self->devices);
    g_free(self);
}
