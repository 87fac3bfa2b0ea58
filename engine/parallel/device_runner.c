#include "engine/parallel/device_runner.h"

#include "engine/base/clock.h"
#include "engine/base/ticker.h"
#include "engine/device/topology.h"
#include "engine/verify/verify.h"

#include <string.h>

void mb_device_runner_clear(mb_device_runner *runner)
{
    if (runner->device)
        mb_instance_free(runner->instance);
    mb_program_free(runner->program);
    mb_queue_close(runner->queue);
    mb_state_free(runner->view);
    json_decref(runner->knobs);
}

static json_t *problem_with(const mb_device_runner *runner, uint64_t walkers)
{
    return mb_json_with(runner->problem, "walkers", json_integer((json_int_t)walkers));
}

static bool plan_for(const mb_device_runner *runner, uint64_t walkers, mb_plan *plan,
                     mb_error *error)
{
    json_auto_t *problem = problem_with(runner, walkers);
    return mb_workload_plan(runner->workload, problem, runner->knobs, runner->device, plan, error);
}

static bool can_hold(const mb_device_runner *runner, uint64_t walkers)
{
    json_auto_t *problem = problem_with(runner, walkers);
    mb_plan plan;
    return mb_workload_check(runner->workload, problem, runner->device, NULL) &&
           plan_for(runner, walkers, &plan, NULL);
}

mb_device_capacity mb_device_runner_capacity(const mb_device_runner *runner)
{
    if (!runner->device)
        return (mb_device_capacity){.width = 1, .max_walkers = UINT64_MAX};
    mb_plan plan = {0};
    plan_for(runner, runner->verified, &plan, NULL);
    uint64_t most = runner->verified;
    for (uint64_t too_many = (uint64_t)mb_int(runner->problem, "walkers") + 1;
         most + 1 < too_many;) {
        uint64_t middle = most + (too_many - most) / 2;
        *(can_hold(runner, middle) ? &most : &too_many) = middle;
    }
    return (mb_device_capacity){plan.alignment, MAX(plan.width, 1), most, .speed = 0};
}

/* Set the deadline for the next calls of the driver. Some drivers compile at the first launch. */
static void set_deadline(mb_device_runner *runner, bool launch)
{
    const mb_deadlines *deadlines = runner->deadlines;
    runner->ticks_left = runner->ticks_allowed = mb_ticks(
        deadlines->run_deadline + (launch && runner->launched ? 0 : deadlines->compile_deadline));
}

static void restart_deadline(void *context)
{
    mb_device_runner *runner = context;
    if (runner->ticks_left)
        runner->ticks_left = runner->ticks_allowed;
}

void mb_device_runner_watch(mb_device_runner *runner)
{
    int left = runner->ticks_left;
    if (left == 0 || !atomic_compare_exchange_strong(&runner->ticks_left, &left, left - 1) ||
        left > 1)
        return;
    mb_notify(runner->deadlines->alarm,
              "%s has given no answer for %g s or more. If it is only slow, raise run_deadline",
              runner->device->label, runner->deadlines->run_deadline);
}

static bool verify(mb_device_runner *runner, const json_t *problem)
{
    g_autoptr(mb_verifier) verifier = mb_verifier_new(runner->workload, problem, &runner->error);
    g_autoptr(mb_instance) checked = NULL;
    return verifier && mb_verify_program(verifier, runner->queue, runner->program, runner->knobs,
                                         &checked, &runner->error) == MB_STATUS_OK;
}

static bool build(mb_device_runner *runner, const json_t *problem)
{
    mb_plan plan;
    mb_plan verified;
    if (!plan_for(runner, runner->state->walkers, &plan, &runner->error) ||
        !plan_for(runner, runner->verified, &verified, &runner->error))
        return false;
    if (runner->program && strcmp(plan.options, runner->built.options) == 0)
        return true;
    mb_program_free(runner->program);
    runner->program = mb_instance_build(runner->queue, runner->workload, problem, runner->knobs,
                                        NULL, &runner->error);
    runner->built = plan;
    set_deadline(runner, false);
    return runner->program &&
           (strcmp(plan.options, verified.options) == 0 || verify(runner, problem));
}

void mb_device_runner_prepare(mb_device_runner *runner)
{
    if (!runner->device)
        return;
    set_deadline(runner, false);
    mb_instance_free(g_steal_pointer(&runner->instance));
    runner->launched = false;
    if (runner->state && !runner->queue) {
        runner->queue = mb_queue_open(runner->device, &runner->error);
        if (runner->queue)
            mb_queue_set_heartbeat(runner->queue, restart_deadline, runner);
        if (runner->pin)
            mb_pin_near(runner->device);
    }
    json_auto_t *problem = runner->state ? problem_with(runner, runner->state->walkers) : NULL;
    if (problem && runner->queue && build(runner, problem))
        runner->instance = mb_instance_new(runner->queue, runner->program, runner->workload,
                                           problem, runner->knobs, &runner->error);
    runner->ticks_left = 0;
}

static bool advance(mb_device_runner *runner)
{
    double began = mb_now();
    for (uint64_t left = runner->request.steps, steps = 0; left > 0; left -= steps) {
        steps = MIN(left, mb_instance_steps_per_launch(runner->instance));
        set_deadline(runner, true);
        mb_timing timing = {0};
        if (!mb_instance_advance(runner->instance, steps, &timing, &runner->error))
            return false;
        runner->launched = true;
        runner->elapsed.work += timing.work;
        runner->elapsed.kernel_s += timing.seconds;
        runner->elapsed.host_clock_s += timing.host_clock ? timing.seconds : 0;
    }
    runner->elapsed.launch_s = mb_now() - began;
    runner->elapsed.steps_per_launch = mb_instance_steps_per_launch(runner->instance);
    return true;
}

void mb_device_runner_work(mb_device_runner *runner)
{
    const mb_step_request *request = &runner->request;
    runner->elapsed = (mb_device_elapsed){0};
    if (!runner->state)
        return;
    set_deadline(runner, false);
    bool ok = (!request->load ||
               mb_instance_load(runner->instance, runner->state, request->load, &runner->error)) &&
              advance(runner);
    set_deadline(runner, false);
    if (ok && request->save)
        mb_instance_save(runner->instance, runner->state, request->save, &runner->error);
    runner->ticks_left = 0;
}
