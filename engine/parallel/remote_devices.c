#include "engine/parallel/remote_devices.h"

#include "engine/base/stopwatch.h"

enum { LEADER = 0 };

/* DEAL is followed by the shares and the layout, and WORK by the fields to load. */
typedef struct {
    enum { DEAL, WORK, RELEASE } kind;
    mb_step_request order;
    uint64_t first, walkers, step;
} command;

/* It is followed by the error, or else by the efforts, the fields saved, and the count of the
 * rank's suspensions, which comes last so that it covers them. */
typedef struct {
    int failed, stop;
    uint64_t step;
} reply;

static void send_fields(mb_communicator *communicator, int peer, const mb_state *state,
                        unsigned roles)
{
    for (size_t i = 0; state && i < state->field_count; i++) {
        const mb_field *field = &state->fields[i];
        if (field->role & roles)
            communicator->send(communicator, peer, field->data, field->count * field->size);
    }
}

static void receive_fields(mb_communicator *communicator, int peer, mb_state *state, unsigned roles)
{
    for (size_t i = 0; state && i < state->field_count; i++) {
        const mb_field *field = &state->fields[i];
        if (field->role & roles)
            communicator->receive(communicator, peer, field->data, field->count * field->size);
    }
}

/* Loading tallies only clears a device's, and no device changes what is shared. */
static unsigned loaded(mb_step_request order)
{
    return order.load & ~(unsigned)MB_TALLY;
}

static unsigned saved(mb_step_request order)
{
    return order.save & ~(unsigned)MB_SHARED;
}

static bool take_deal(mb_local_devices *local_devices, mb_communicator *communicator,
                      const command *deal, mb_state **state, mb_error *error)
{
    g_autofree uint64_t *shares = g_new(uint64_t, mb_local_devices_count(local_devices));
    communicator->receive(communicator, LEADER, shares,
                          mb_local_devices_count(local_devices) * sizeof *shares);
    mb_state_free(g_steal_pointer(state));
    if (deal->walkers > 0) {
        json_auto_t *layout = mb_communicator_receive_json(communicator, LEADER);
        *state = mb_state_from_layout(layout, deal->first, deal->walkers, error);
        if (!*state)
            return false;
    }
    return mb_local_devices_distribute(local_devices, *state, shares, error);
}

static bool take_order(mb_local_devices *local_devices, mb_communicator *communicator,
                       const command *work, mb_state *state, mb_device_elapsed *elapsed_times,
                       mb_error *error)
{
    receive_fields(communicator, LEADER, state, loaded(work->order));
    if (state)
        state->step = work->step;
    if (state && (work->order.save & MB_TALLY))
        mb_state_clear_tallies(state);
    return mb_local_devices_work(local_devices, work->order, elapsed_times, error);
}

void mb_remote_serve(mb_local_devices *local_devices, mb_communicator *communicator,
                     const atomic_int *stop)
{
    const size_t size = mb_local_devices_count(local_devices);
    for (size_t i = 0; i < size; i++) {
        mb_device_capacity capacity = mb_local_devices_capacity(local_devices, i);
        communicator->send(communicator, LEADER, &capacity, sizeof capacity);
    }
    g_autoptr(mb_state) state = NULL;
    g_autofree mb_device_elapsed *elapsed_times = g_new0(mb_device_elapsed, size);
    g_autoptr(mb_stopwatch) stopwatch = mb_stopwatch_start();
    for (;;) {
        command heard = {0};
        communicator->receive(communicator, LEADER, &heard, sizeof heard);
        if (heard.kind == RELEASE)
            return;
        mb_error error = {0};
        bool ok =
            heard.kind == DEAL
                ? take_deal(local_devices, communicator, &heard, &state, &error)
                : take_order(local_devices, communicator, &heard, state, elapsed_times, &error);
        communicator->send(communicator, LEADER, &(reply){!ok, *stop, state ? state->step : 0},
                           sizeof(reply));
        if (!ok) {
            communicator->send(communicator, LEADER, &error, sizeof error);
            continue;
        }
        communicator->send(communicator, LEADER, elapsed_times, size * sizeof *elapsed_times);
        send_fields(communicator, LEADER, state, saved(heard.order));
        const uint64_t suspensions = mb_stopwatch_read(stopwatch).suspensions;
        communicator->send(communicator, LEADER, &suspensions, sizeof suspensions);
    }
}

static void tell(const mb_remote *remote, command told)
{
    if (remote->view) {
        told.first = remote->view->first;
        told.walkers = remote->view->walkers;
        told.step = remote->view->step;
    }
    remote->communicator->send(remote->communicator, remote->rank, &told, sizeof told);
}

void mb_remote_connect(const mb_remote *remote, mb_device_capacity *capacities)
{
    for (size_t i = 0; i < remote->size; i++)
        remote->communicator->receive(remote->communicator, remote->rank, &capacities[i],
                                      sizeof *capacities);
}

void mb_remote_release(mb_remote *remote)
{
    tell(remote, (command){.kind = RELEASE});
    mb_state_free(g_steal_pointer(&remote->view));
}

void mb_remote_distribute(const mb_remote *remote, const uint64_t *shares)
{
    tell(remote, (command){.kind = DEAL});
    remote->communicator->send(remote->communicator, remote->rank, shares,
                               remote->size * sizeof *shares);
    json_auto_t *layout = remote->view ? mb_state_layout(remote->view) : NULL;
    if (layout)
        mb_communicator_send_json(remote->communicator, remote->rank, layout);
}

void mb_remote_request(const mb_remote *remote, mb_step_request order)
{
    tell(remote, (command){.kind = WORK, .order = order});
}

void mb_remote_load(const mb_remote *remote, mb_step_request order)
{
    send_fields(remote->communicator, remote->rank, remote->view, loaded(order));
}

bool mb_remote_await(mb_remote *remote, mb_step_request order, mb_device_elapsed *elapsed_times,
                     mb_error *error)
{
    mb_communicator *communicator = remote->communicator;
    reply heard = {0};
    communicator->receive(communicator, remote->rank, &heard, sizeof heard);
    remote->stop = heard.stop;
    if (heard.failed) {
        mb_error cause = {0};
        communicator->receive(communicator, remote->rank, &cause, sizeof cause);
        return mb_fail(error, "rank %d: %s", remote->rank, cause.text);
    }
    communicator->receive(communicator, remote->rank, elapsed_times,
                          remote->size * sizeof *elapsed_times);
    receive_fields(communicator, remote->rank, remote->view, saved(order));
    communicator->receive(communicator, remote->rank, &remote->suspensions,
                          sizeof remote->suspensions);
    if (remote->view)
        remote->view->step = heard.step;
    return true;
}
