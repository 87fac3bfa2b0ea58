#include "engine/run/remote.h"

#include "engine/base/stopwatch.h"

enum { LEADER = 0 };

/* DEAL is followed by the shares and the layout, and WORK by the fields to load. */
typedef struct {
    enum { DEAL, WORK, RELEASE } kind;
    mb_order order;
    uint64_t first, walkers, step;
} command;

/* It is followed by the error, or else by the efforts, the fields saved, and the count of the
 * rank's suspensions, which comes last so that it covers them. */
typedef struct {
    int failed, stop;
    uint64_t step;
} reply;

static void send_fields(mb_link *link, int peer, const mb_state *state, unsigned roles)
{
    for (size_t i = 0; state && i < state->field_count; i++) {
        const mb_field *field = &state->fields[i];
        if (field->role & roles)
            link->send(link, peer, field->data, field->count * field->size);
    }
}

static void receive_fields(mb_link *link, int peer, mb_state *state, unsigned roles)
{
    for (size_t i = 0; state && i < state->field_count; i++) {
        const mb_field *field = &state->fields[i];
        if (field->role & roles)
            link->receive(link, peer, field->data, field->count * field->size);
    }
}

/* Loading tallies only clears a device's, and no device changes what is shared. */
static unsigned loaded(mb_order order)
{
    return order.load & ~(unsigned)MB_TALLY;
}

static unsigned saved(mb_order order)
{
    return order.save & ~(unsigned)MB_SHARED;
}

static bool take_deal(mb_team *team, mb_link *link, const command *deal, mb_state **state,
                      mb_error *error)
{
    g_autofree uint64_t *shares = g_new(uint64_t, mb_team_size(team));
    link->receive(link, LEADER, shares, mb_team_size(team) * sizeof *shares);
    mb_state_free(g_steal_pointer(state));
    if (deal->walkers > 0) {
        json_auto_t *layout = mb_link_receive_json(link, LEADER);
        *state = mb_state_from_layout(layout, deal->first, deal->walkers, error);
        if (!*state)
            return false;
    }
    return mb_team_deal(team, *state, shares, error);
}

static bool take_order(mb_team *team, mb_link *link, const command *work, mb_state *state,
                       mb_effort *efforts, mb_error *error)
{
    receive_fields(link, LEADER, state, loaded(work->order));
    if (state)
        state->step = work->step;
    if (state && (work->order.save & MB_TALLY))
        mb_state_clear_tallies(state);
    return mb_team_work(team, work->order, efforts, error);
}

void mb_remote_serve(mb_team *team, mb_link *link, const atomic_int *stop)
{
    const size_t size = mb_team_size(team);
    for (size_t i = 0; i < size; i++) {
        mb_taker taker = mb_team_taker(team, i);
        link->send(link, LEADER, &taker, sizeof taker);
    }
    g_autoptr(mb_state) state = NULL;
    g_autofree mb_effort *efforts = g_new0(mb_effort, size);
    g_autoptr(mb_stopwatch) stopwatch = mb_stopwatch_start();
    for (;;) {
        command heard = {0};
        link->receive(link, LEADER, &heard, sizeof heard);
        if (heard.kind == RELEASE)
            return;
        mb_error error = {0};
        bool ok = heard.kind == DEAL ? take_deal(team, link, &heard, &state, &error)
                                     : take_order(team, link, &heard, state, efforts, &error);
        link->send(link, LEADER, &(reply){!ok, *stop, state ? state->step : 0}, sizeof(reply));
        if (!ok) {
            link->send(link, LEADER, &error, sizeof error);
            continue;
        }
        link->send(link, LEADER, efforts, size * sizeof *efforts);
        send_fields(link, LEADER, state, saved(heard.order));
        const uint64_t suspensions = mb_stopwatch_read(stopwatch).suspensions;
        link->send(link, LEADER, &suspensions, sizeof suspensions);
    }
}

static void tell(const mb_remote *remote, command told)
{
    if (remote->view) {
        told.first = remote->view->first;
        told.walkers = remote->view->walkers;
        told.step = remote->view->step;
    }
    remote->link->send(remote->link, remote->rank, &told, sizeof told);
}

void mb_remote_meet(const mb_remote *remote, mb_taker *takers)
{
    for (size_t i = 0; i < remote->size; i++)
        remote->link->receive(remote->link, remote->rank, &takers[i], sizeof *takers);
}

void mb_remote_release(mb_remote *remote)
{
    tell(remote, (command){.kind = RELEASE});
    mb_state_free(g_steal_pointer(&remote->view));
}

void mb_remote_deal(const mb_remote *remote, const uint64_t *shares)
{
    tell(remote, (command){.kind = DEAL});
    remote->link->send(remote->link, remote->rank, shares, remote->size * sizeof *shares);
    json_auto_t *layout = remote->view ? mb_state_layout(remote->view) : NULL;
    if (layout)
        mb_link_send_json(remote->link, remote->rank, layout);
}

void mb_remote_order(const mb_remote *remote, mb_order order)
{
    tell(remote, (command){.kind = WORK, .order = order});
}

void mb_remote_load(const mb_remote *remote, mb_order order)
{
    send_fields(remote->link, remote->rank, remote->view, loaded(order));
}

bool mb_remote_await(mb_remote *remote, mb_order order, mb_effort *efforts, mb_error *error)
{
    mb_link *link = remote->link;
    reply heard = {0};
    link->receive(link, remote->rank, &heard, sizeof heard);
    remote->stop = heard.stop;
    if (heard.failed) {
        mb_error cause = {0};
        link->receive(link, remote->rank, &cause, sizeof cause);
        return mb_fail(error, "rank %d: %s", remote->rank, cause.text);
    }
    link->receive(link, remote->rank, efforts, remote->size * sizeof *efforts);
    receive_fields(link, remote->rank, remote->view, saved(order));
    link->receive(link, remote->rank, &remote->suspensions, sizeof remote->suspensions);
    if (remote->view)
        remote->view->step = heard.step;
    return true;
}
