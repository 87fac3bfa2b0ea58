#include "engine/run/hand.h"

#include "engine/base/clock.h"
#include "engine/base/ticker.h"
#include "engine/device/topology.h"
#include "engine/tune/verify.h"

#include <string.h>

void mb_hand_clear(mb_hand *hand)
{
    if (hand->device)
        mb_instance_free(hand->instance);
    mb_program_free(hand->program);
    mb_queue_close(hand->queue);
    mb_state_free(hand->view);
    json_decref(hand->knobs);
}

static json_t *problem_with(const mb_hand *hand, uint64_t walkers)
{
    return mb_json_with(hand->problem, "walkers", json_integer((json_int_t)walkers));
}

static bool plan_for(const mb_hand *hand, uint64_t walkers, mb_plan *plan, mb_error *error)
{
    json_auto_t *problem = problem_with(hand, walkers);
    return mb_workload_plan(hand->workload, problem, hand->knobs, hand->device, plan, error);
}

static bool holds(const mb_hand *hand, uint64_t walkers)
{
    json_auto_t *problem = problem_with(hand, walkers);
    mb_plan plan;
    return mb_workload_check(hand->workload, problem, hand->device, NULL) &&
           plan_for(hand, walkers, &plan, NULL);
}

mb_taker mb_hand_taker(const mb_hand *hand)
{
    if (!hand->device)
        return (mb_taker){.width = 1, .capacity = UINT64_MAX};
    mb_plan plan = {0};
    plan_for(hand, hand->verified, &plan, NULL);
    uint64_t most = hand->verified;
    for (uint64_t too_many = (uint64_t)mb_int(hand->problem, "walkers") + 1; most + 1 < too_many;) {
        uint64_t middle = most + (too_many - most) / 2;
        *(holds(hand, middle) ? &most : &too_many) = middle;
    }
    return (mb_taker){plan.grain, MAX(plan.width, 1), most, .speed = 0};
}

/* Some drivers compile at the first launch. */
static void await(mb_hand *hand, bool launch)
{
    const mb_patience *patience = hand->patience;
    hand->ticks_left = mb_ticks(patience->run_deadline +
                                (launch && hand->launched ? 0 : patience->compile_deadline));
}

void mb_hand_watch(mb_hand *hand)
{
    int left = hand->ticks_left;
    if (left == 0 || !atomic_compare_exchange_strong(&hand->ticks_left, &left, left - 1) ||
        left > 1)
        return;
    g_autofree char *text = g_strdup_printf(
        "%s has given no answer for %g s or more. If it is only slow, raise run_deadline",
        hand->device->label, hand->patience->run_deadline);
    hand->patience->alarm(text);
}

static bool verify(mb_hand *hand, const json_t *problem)
{
    g_autoptr(mb_verifier) verifier = mb_verifier_new(hand->workload, problem, &hand->error);
    g_autoptr(mb_instance) checked = NULL;
    return verifier && mb_verify_program(verifier, hand->queue, hand->program, hand->knobs,
                                         &checked, &hand->error) == MB_STATUS_OK;
}

static bool build(mb_hand *hand, const json_t *problem)
{
    mb_plan plan;
    mb_plan verified;
    if (!plan_for(hand, hand->state->walkers, &plan, &hand->error) ||
        !plan_for(hand, hand->verified, &verified, &hand->error))
        return false;
    if (hand->program && strcmp(plan.options, hand->built.options) == 0)
        return true;
    mb_program_free(hand->program);
    hand->program =
        mb_instance_build(hand->queue, hand->workload, problem, hand->knobs, NULL, &hand->error);
    hand->built = plan;
    await(hand, false);
    return hand->program && (strcmp(plan.options, verified.options) == 0 || verify(hand, problem));
}

void mb_hand_prepare(mb_hand *hand)
{
    if (!hand->device)
        return;
    await(hand, false);
    mb_instance_free(g_steal_pointer(&hand->instance));
    hand->launched = false;
    if (hand->state && !hand->queue) {
        hand->queue = mb_queue_open(hand->device, &hand->error);
        mb_pin_near(hand->device);
    }
    json_auto_t *problem = hand->state ? problem_with(hand, hand->state->walkers) : NULL;
    if (problem && hand->queue && build(hand, problem))
        hand->instance = mb_instance_new(hand->queue, hand->program, hand->workload, problem,
                                         hand->knobs, &hand->error);
    hand->ticks_left = 0;
}

static bool advance(mb_hand *hand)
{
    double began = mb_now();
    for (uint64_t left = hand->order.steps, steps = 0; left > 0; left -= steps) {
        steps = MIN(left, mb_instance_pace(hand->instance));
        await(hand, true);
        mb_timing timing = {0};
        if (!mb_instance_advance(hand->instance, steps, &timing, &hand->error))
            return false;
        hand->launched = true;
        hand->effort.kernel_s += timing.seconds;
        hand->effort.host_clock_s += timing.host_clock ? timing.seconds : 0;
    }
    hand->effort.launch_s = mb_now() - began;
    hand->effort.pace = mb_instance_pace(hand->instance);
    return true;
}

void mb_hand_work(mb_hand *hand)
{
    const mb_order *order = &hand->order;
    hand->effort = (mb_effort){0};
    if (!hand->state)
        return;
    await(hand, false);
    bool ok = (!order->load ||
               mb_instance_load(hand->instance, hand->state, order->load, &hand->error)) &&
              advance(hand);
    await(hand, false);
    if (ok && order->save)
        mb_instance_save(hand->instance, hand->state, order->save, &hand->error);
    hand->ticks_left = 0;
}
