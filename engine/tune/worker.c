#include "engine/tune/worker.h"

#include "engine/base/clock.h"
#include "engine/custom/lab.h"
#include "engine/device/topology.h"
#include "engine/tune/phases.h"
#include "engine/tune/verify.h"

#include <math.h>
#include <string.h>

enum { KEPT_VERIFIERS = 4, MAX_RAMP = 24, MAX_WORK_AHEAD = 1 << 22 };

typedef struct {
    json_t *subject; /* [workload, problem] */
    mb_verifier *verifier;
} kept_verifier;

typedef struct {
    mb_verifier *verifier;
    mb_program *program;
    mb_instance *instance;
    mb_experiment *experiment; /* for a user's kernel, in place of verifier and instance */
    double units;              /* of work in one step */
    uint64_t steps;
} slot;

struct mb_worker {
    mb_worker_host host;
    mb_devices devices;
    mb_queue *queue;
    GQueue verifiers; /* kept_verifier, the last used first */
    mb_lab *lab;      /* once a request has described a user's kernel */
    slot slots[MB_WORKER_SLOTS];
};

static void announce(const mb_worker *self, const char *stage)
{
    if (self->host.announce)
        self->host.announce(stage, self->host.context);
}

static void empty_slot(slot *place)
{
    mb_instance_free(place->instance);
    mb_experiment_free(place->experiment);
    mb_program_free(place->program);
    *place = (slot){0};
}

/* Verifiers are let go only here, when no slot can point to one. */
static void release(mb_worker *self, guint verifiers_to_keep)
{
    for (size_t i = 0; i < MB_WORKER_SLOTS; i++)
        empty_slot(&self->slots[i]);
    while (self->verifiers.length > verifiers_to_keep) {
        kept_verifier *kept = g_queue_pop_tail(&self->verifiers);
        json_decref(kept->subject);
        mb_verifier_free(kept->verifier);
        g_free(kept);
    }
}

static mb_verifier *verifier_for(mb_worker *self, const mb_workload *workload,
                                 const json_t *problem, mb_error *error)
{
    json_auto_t *subject = json_pack("[sO]", workload->name, problem);
    for (GList *link = self->verifiers.head; link; link = link->next) {
        const kept_verifier *kept = link->data;
        if (json_equal(kept->subject, subject)) {
            g_queue_unlink(&self->verifiers, link);
            g_queue_push_head_link(&self->verifiers, link);
            return kept->verifier;
        }
    }
    mb_verifier *verifier =
        mb_verifier_announced(workload, problem, self->host.announce, self->host.context, error);
    if (verifier) {
        kept_verifier *kept = g_new(kept_verifier, 1);
        *kept = (kept_verifier){json_incref(subject), verifier};
        g_queue_push_head(&self->verifiers, kept);
    }
    return verifier;
}

static bool open_device(mb_worker *self, const json_t *request, mb_error *reason)
{
    if (!mb_devices_find(&self->devices, reason))
        return false;
    size_t index = (size_t)mb_int(request, "device");
    if (index >= self->devices.count || !mb_is(request, "name", self->devices.items[index].name))
        return mb_fail(reason, "device lost: %s is no longer listed", mb_text(request, "name"));
    if (mb_flag(request, "pin"))
        mb_pin_near(&self->devices.items[index]);
    self->queue = mb_queue_open(&self->devices.items[index], reason);
    return self->queue != NULL;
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
    if (workload->custom && !mb_lab_suits(self->lab, *program, reason))
        return MB_STATUS_FAILED;
    mb_kernel_info info;
    if (!mb_program_kernel_info(*program, plan.kernel, &info, reason))
        return MB_STATUS_FAILED;
    json_object_set_new(answer, "local_bytes", json_integer((json_int_t)info.local_bytes));
    json_object_set_new(answer, "private_bytes", json_integer((json_int_t)info.private_bytes));
    return MB_STATUS_OK;
}

/* One step of a few walkers. If it fails, `prepare` will say why. */
static void launch_once(const mb_worker *self, const mb_workload *workload, mb_program *program,
                        const json_t *request)
{
    const json_t *full = json_object_get(request, "problem");
    json_int_t few = workload->work ? 1 : MIN(mb_int(full, "walkers"), 64);
    json_auto_t *problem = mb_json_with(full, "walkers", json_integer(few));
    const json_t *knobs = json_object_get(request, "knobs");
    const mb_device *device = mb_queue_device(self->queue);
    mb_plan plans[2];
    if (mb_workload_work(workload, problem) > MAX_WORK_AHEAD ||
        !mb_workload_check(workload, problem, NULL, NULL) ||
        !mb_workload_plan(workload, full, knobs, device, &plans[0], NULL) ||
        !mb_workload_plan(workload, problem, knobs, device, &plans[1], NULL) ||
        strcmp(plans[0].options, plans[1].options) != 0)
        return;
    mb_error ignored = {0};
    g_autoptr(mb_state) state = workload->typical(problem, &ignored);
    g_autoptr(mb_instance) instance =
        mb_instance_new(self->queue, program, workload, problem, knobs, &ignored);
    if (state && instance && mb_instance_load(instance, state, MB_EVERYTHING, &ignored))
        mb_instance_launch(instance, 1, NULL, &ignored);
}

static mb_status build_ahead(const mb_worker *self, const mb_workload *workload,
                             const json_t *request, json_t *answer, mb_error *reason)
{
    g_autoptr(mb_program) program = NULL;
    double began = mb_now();
    mb_status status = build(self, workload, request, &program, answer, reason);
    if (status == MB_STATUS_OK && mb_flag(request, "launch")) {
        announce(self, "verify");
        if (workload->custom)
            mb_lab_warm(self->lab, program, json_object_get(request, "problem"),
                        json_object_get(request, "knobs"));
        else
            launch_once(self, workload, program, request);
    }
    json_object_set_new(answer, "build_s", json_real(mb_now() - began));
    return status == MB_STATUS_OK && !mb_queue_ok(self->queue, reason) ? MB_STATUS_FAILED : status;
}

static mb_status launch_and_audit(const slot *place, mb_timing *timing, double *wall,
                                  mb_error *reason)
{
    double began = mb_now();
    mb_status status = MB_STATUS_OK;
    if (place->experiment)
        status = mb_experiment_run(place->experiment, place->steps, timing, reason);
    else if (!mb_instance_launch(place->instance, place->steps, timing, reason))
        status = MB_STATUS_FAILED;
    *wall = mb_now() - began;
    return status == MB_STATUS_OK && place->instance
               ? mb_verify_tallies(place->verifier, place->instance, place->steps, reason)
               : status;
}

static uint64_t pace_of(const slot *place)
{
    return place->experiment ? mb_experiment_pace(place->experiment)
                             : mb_instance_pace(place->instance);
}

static mb_status sample(const slot *place, json_t *answer, mb_error *reason)
{
    mb_timing timing = {0};
    double wall = 0;
    mb_status status = launch_and_audit(place, &timing, &wall, reason);
    if (status != MB_STATUS_OK)
        return status;
    if (!(timing.seconds > 0 && timing.seconds < 1.1 * wall + 1e-3)) {
        mb_fail(reason, "no credible time: %g s for a launch that returned after %g s",
                timing.seconds, wall);
        return MB_STATUS_FAILED;
    }
    double units = (double)place->steps * place->units;
    json_object_set_new(answer, "ns", json_real(1e9 * timing.seconds / units));
    json_object_set_new(answer, "steps", json_integer((json_int_t)place->steps));
    json_object_set_new(answer, "kernel_s",
                        json_real(mb_real(answer, "kernel_s") + timing.seconds));
    json_object_set_new(answer, "host_clock", json_boolean(timing.host_clock));
    return MB_STATUS_OK;
}

/* Lengthen the launches until they are as long as a simulation's. A variant that stays far behind
 * its rival as they grow is not held back by overhead, and short launches tell enough about it. */
static mb_status find_pace(const mb_worker *self, slot *place, double rival, json_t *answer,
                           mb_error *reason)
{
    double before = NAN;
    for (int launches = 0; launches < MAX_RAMP; launches++) {
        announce(self, "run");
        uint64_t steps = place->steps = pace_of(place);
        mb_status status = sample(place, answer, reason);
        if (status != MB_STATUS_OK)
            return status;
        double ns = mb_real(answer, "ns");
        double seconds = 1e-9 * ns * (double)steps * place->units;
        if (rival > 0 && ns > 4 * rival && ns > 0.8 * before && seconds > 0.01)
            break;
        before = ns;
        place->steps = pace_of(place);
        if (place->steps <= 2 * steps)
            break;
    }
    return place->instance ? mb_verify_replay(place->verifier, place->instance, reason)
                           : MB_STATUS_OK;
}

static mb_status verify(mb_worker *self, const mb_workload *workload, const json_t *request,
                        slot *place, mb_error *reason)
{
    const json_t *problem = json_object_get(request, "problem");
    const json_t *knobs = json_object_get(request, "knobs");
    if (workload->custom) {
        place->units = (double)mb_custom_updates(workload->custom, problem, NULL);
        return mb_lab_verify(self->lab, place->program, problem, knobs, &place->experiment, reason);
    }
    place->units = mb_real(problem, "walkers") * (double)mb_workload_work(workload, problem);
    place->verifier = verifier_for(self, workload, problem, reason);
    return place->verifier ? mb_verify_program(place->verifier, self->queue, place->program, knobs,
                                               &place->instance, reason)
                           : MB_STATUS_FAILED;
}

static mb_status prepare(mb_worker *self, const mb_workload *workload, const json_t *request,
                         slot *place, json_t *answer, mb_error *reason)
{
    empty_slot(place);
    mb_status status = build(self, workload, request, &place->program, answer, reason);
    if (status != MB_STATUS_OK)
        return status;
    announce(self, "verify");
    status = verify(self, workload, request, place, reason);
    if (status != MB_STATUS_OK || !mb_flag(request, "pace"))
        return status;
    return find_pace(self, place, mb_real(request, "rival"), answer, reason);
}

static mb_status measure_cost(const mb_worker *self, const mb_workload *workload,
                              const json_t *request, json_t *answer, mb_error *reason)
{
    const mb_cost *cost = workload->costs;
    while (cost->name && !mb_is(request, "name", cost->name))
        cost++;
    double value = NAN;
    double uncertainty = NAN;
    announce(self, "verify");
    if (!cost->name || !cost->measure(workload, self->queue, json_object_get(request, "problem"),
                                      json_object_get(request, "knobs"),
                                      mb_real(request, "seconds"), &value, &uncertainty, reason))
        return MB_STATUS_FAILED;
    json_object_set_new(answer, "value", json_real(value)); /* NaN leaves a member out */
    json_object_set_new(answer, "uncertainty", json_real(uncertainty));
    return MB_STATUS_OK;
}

static mb_status time_phases(const mb_worker *self, const mb_workload *workload,
                             const json_t *request, json_t *answer, mb_error *reason)
{
    announce(self, "verify");
    json_t *times =
        mb_time_phases(workload, self->queue, json_object_get(request, "problem"),
                       json_object_get(request, "knobs"), mb_real(request, "seconds"), reason);
    return json_object_set_new(answer, "ns", times) == 0 ? MB_STATUS_OK : MB_STATUS_FAILED;
}

static mb_status solve(const mb_worker *self, const mb_workload *workload, const json_t *request,
                       json_t *answer, mb_error *reason)
{
    const mb_task task = {workload,
                          self->queue,
                          json_object_get(request, "problem"),
                          json_object_get(request, "knobs"),
                          json_object_get(request, "simulation"),
                          mb_real(request, "target"),
                          mb_real(request, "seconds")};
    mb_solution found = {0};
    if (!mb_solver_for(workload, mb_text(request, "goal"))->measure(&task, &found, reason))
        return MB_STATUS_FAILED;
    json_object_set_new(answer, "work", json_real(found.work));
    if (found.seconds > 0)
        json_object_set_new(answer, "seconds", json_real(found.seconds));
    if (found.relative_error > 0)
        json_object_set_new(answer, "relative_error", json_real(found.relative_error));
    return MB_STATUS_OK;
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
    if (!self->lab && self->queue)
        self->lab = mb_lab_new(description, self->queue, NULL);
    return self->lab ? mb_lab_workload(self->lab) : NULL;
}

static mb_status serve(mb_worker *self, const json_t *request, json_t *answer, mb_error *reason)
{
    const mb_workload *workload = workload_of(self, request);
    slot *place = &self->slots[(uint64_t)mb_int(request, "slot") % MB_WORKER_SLOTS];
    if (mb_is(request, "op", "open") && !self->queue)
        return open_device(self, request, reason) ? MB_STATUS_OK : MB_STATUS_FAILED;
    if (mb_is(request, "op", "build") && self->queue && workload)
        return build_ahead(self, workload, request, answer, reason);
    if (mb_is(request, "op", "prepare") && self->queue && workload)
        return prepare(self, workload, request, place, answer, reason);
    if (mb_is(request, "op", "cost") && self->queue && workload && workload->costs)
        return measure_cost(self, workload, request, answer, reason);
    if (mb_is(request, "op", "phases") && self->queue && workload && workload->phases)
        return time_phases(self, workload, request, answer, reason);
    if (mb_is(request, "op", "solve") && self->queue && workload &&
        mb_solver_for(workload, mb_text(request, "goal")))
        return solve(self, workload, request, answer, reason);
    if (mb_is(request, "op", "sample") && place->steps > 0)
        return sample(place, answer, reason);
    if (mb_is(request, "op", "release")) {
        release(self, KEPT_VERIFIERS);
        return MB_STATUS_OK;
    }
    mb_fail(reason, "bad request: the worker cannot '%s' now", mb_text(request, "op"));
    return MB_STATUS_FAILED;
}

mb_worker *mb_worker_new(const mb_worker_host *host)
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
    json_object_set_new(answer, "status", json_string(mb_status_name(status)));
    if (status != MB_STATUS_OK)
        json_object_set_new(answer, "reason", mb_json_string(reason.text));
    if (status == MB_STATUS_FAILED && reason.fault == MB_BAD_INPUT)
        json_object_set_new(answer, "bad_input", json_true());
    return answer;
}

void mb_worker_free(mb_worker *self)
{
    if (!self)
        return;
    release(self, 0);
    mb_lab_free(self->lab);
    mb_queue_close(self->queue);
    mb_devices_clear(&self->devices);
    g_free(self);
}
