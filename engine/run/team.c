#include "engine/run/team.h"

#include "engine/base/ticker.h"
#include "engine/run/hand.h"

/* A hand, and the thread that drives it if there are several. */
typedef struct {
    mb_hand hand;
    void (*task)(mb_hand *hand); /* NULL ends the thread */
    GThread *thread;
    GAsyncQueue *wake, *done;
} member;

struct mb_team {
    const mb_workload *workload;
    json_t *problem;
    mb_patience patience;
    GPtrArray *members;
    mb_ticker *watchdog;
    mb_state *state;
};

static void *drive(void *data)
{
    member *self = data;
    while (g_async_queue_pop(self->wake) && self->task) {
        self->task(&self->hand);
        g_async_queue_push(self->done, self);
    }
    return NULL;
}

static void wake(member *self, void (*task)(mb_hand *hand))
{
    self->task = task;
    g_async_queue_push(self->wake, self);
}

static void free_member(void *data)
{
    member *self = data;
    if (self->thread) {
        wake(self, NULL);
        g_thread_join(self->thread);
    }
    g_async_queue_unref(self->wake);
    g_async_queue_unref(self->done);
    mb_hand_clear(&self->hand);
    g_free(self);
}

static mb_hand *hand_at(const mb_team *team, size_t index)
{
    return &((member *)team->members->pdata[index])->hand;
}

mb_team *mb_team_new(const mb_workload *workload, const json_t *problem, mb_patience patience)
{
    mb_team *team = g_new(mb_team, 1);
    *team = (mb_team){workload, json_deep_copy(problem), patience,
                      .members = g_ptr_array_new_with_free_func(free_member)};
    return team;
}

void mb_team_add(mb_team *team, const mb_device *device, const json_t *knobs, uint64_t verified)
{
    member *added = g_new0(member, 1);
    added->hand = (mb_hand){.workload = team->workload,
                            .problem = team->problem,
                            .patience = &team->patience,
                            .device = device,
                            .knobs = json_deep_copy(knobs),
                            .verified = verified};
    added->wake = g_async_queue_new();
    added->done = g_async_queue_new();
    g_ptr_array_add(team->members, added);
}

mb_team *mb_team_of(mb_instance *instance)
{
    mb_team *team = mb_team_new(NULL, NULL, (mb_patience){0});
    mb_team_add(team, NULL, NULL, 0);
    hand_at(team, 0)->instance = instance;
    return team;
}

void mb_team_free(mb_team *team)
{
    if (!team)
        return;
    mb_ticker_stop(team->watchdog);
    g_ptr_array_unref(team->members);
    json_decref(team->problem);
    g_free(team);
}

size_t mb_team_size(const mb_team *team)
{
    return team->members->len;
}

mb_taker mb_team_taker(const mb_team *team, size_t index)
{
    return mb_hand_taker(hand_at(team, index));
}

static bool all_hands(const mb_team *team, void (*task)(mb_hand *hand), mb_error *error)
{
    const size_t count = mb_team_size(team);
    if (count == 1)
        task(hand_at(team, 0));
    for (size_t i = 0; count > 1 && i < count; i++) {
        member *each = team->members->pdata[i];
        if (!each->thread)
            each->thread = g_thread_new("device", drive, each);
        wake(each, task);
    }
    for (size_t i = 0; count > 1 && i < count; i++)
        g_async_queue_pop(((member *)team->members->pdata[i])->done);
    for (size_t i = 0; i < count; i++) {
        const mb_hand *hand = hand_at(team, i);
        if (hand->error.fault && hand->device)
            return mb_fail(error, "%s: %s", hand->device->label, hand->error.text);
        if (hand->error.fault)
            return mb_fail(error, "%s", hand->error.text);
    }
    return true;
}

static void watch(void *team)
{
    for (size_t i = 0; i < mb_team_size(team); i++)
        mb_hand_watch(hand_at(team, i));
}

bool mb_team_deal(mb_team *team, mb_state *state, const uint64_t *shares, mb_error *error)
{
    if (team->patience.alarm && !team->watchdog)
        team->watchdog = mb_ticker_start(watch, team);
    team->state = state;
    uint64_t offset = 0;
    for (size_t i = 0; i < mb_team_size(team); offset += shares[i++]) {
        mb_hand *hand = hand_at(team, i);
        mb_state_free(g_steal_pointer(&hand->view));
        hand->state = shares[i] ? state : NULL;
        if (!hand->state || shares[i] == state->walkers)
            continue;
        hand->state = hand->view = mb_state_view(state, offset, shares[i], error);
        if (!hand->view)
            return false;
    }
    return all_hands(team, mb_hand_prepare, error);
}

bool mb_team_work(mb_team *team, mb_order order, mb_effort *efforts, mb_error *error)
{
    for (size_t i = 0; i < mb_team_size(team); i++) {
        mb_hand *hand = hand_at(team, i);
        hand->order = order;
        if (hand->view)
            hand->view->step = team->state->step;
    }
    if (!all_hands(team, mb_hand_work, error))
        return false;
    for (size_t i = 0; i < mb_team_size(team); i++) {
        const mb_hand *hand = hand_at(team, i);
        efforts[i] = hand->effort;
        if (hand->view)
            team->state->step = hand->view->step;
        if (hand->view && (order.save & MB_TALLY))
            mb_state_collect(team->state, hand->view);
    }
    return true;
}
