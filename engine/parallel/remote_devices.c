#include "engine/parallel/remote_devices.h"

#include "engine/base/stopwatch.h"

enum { LEADER = 0 };

/* The leader's message. DISTRIBUTE is followed by the shares and the state's layout, and WORK by
 * the fields to load. */
typedef struct {
    enum { DISTRIBUTE, WORK, RELEASE } kind;
    mb_step_request request;
    uint64_t first, walkers, step;
} command;

/* The follower's message. It is followed by the error, or else by the elapsed times, the saved
 * fields, and the count of the rank's suspensions. That comes last so that it covers the
 * transfers. */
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

/* The roles that are sent. Loading tallies only clears a device's, and no device changes the shared
 * fields. */
static unsigned roles_to_load(mb_step_request request)
{
    return request.load & ~(unsigned)MB_TALLY;
}

static unsigned roles_to_save(mb_step_request request)
{
    return request.save & ~(unsigned)MB_SHARED;
}

static bool serve_distribute(mb_local_devices *local_devices, mb_communicator *communicator,
                             const command *distribute, mb_state **state, mb_error *error)
{
    g_autofree uint64_t *shares = g_new(uint64_t, mb_local_devices_count(local_devices));
    communicator->receive(communicator, LEADER, shares,
                          mb_local_devices_count(local_devices) * sizeof *shares);
    mb_state_free(g_steal_pointer(state));
    if (distribute->walkers > 0) {
        json_auto_t *layout = mb_communicator_receive_json(communicator, LEADER);
        *state = mb_state_from_layout(layout, distribute->first, distribute->walkers, error);
        if (!*state)
            return false;
    }
    return mb_local_devices_distribute(local_devices, *state, shares, error);
}

static bool serve_work(mb_local_devices *local_devices, mb_communicator *communicator,
                       const command *work, mb_state *state, mb_device_elapsed *elapsed_times,
                       mb_error *error)
{
    receive_fields(communicator, LEADER, state, roles_to_load(work->request));
    if (state)
        state->step = work->step;
    if (state && (work->request.save & MB_TALLY))
        mb_state_clear_tallies(state);
    return mb_local_devices_work(local_devices, work->request, elapsed_times, error);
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
        command received = {0};
        communicator->receive(communicator, LEADER, &received, sizeof received);
        if (received.kind == RELEASE)
            return;
        mb_error error = {0};
        bool ok =
            received.kind == DISTRIBUTE
                ? serve_distribute(local_devices, communicator, &received, &state, &error)
                : serve_work(local_devices, communicator, &received, state, elapsed_times, &error);
        communicator->send(communicator, LEADER, &(reply){!ok, *stop, state ? state->step : 0},
                           sizeof(reply));
        if (!ok) {
            communicator->send(communicator, LEADER, &error, sizeof error);
            continue;
        }
        communicator->send(communicator, LEADER, elapsed_times, size * sizeof *elapsed_times);
        send_fields(communicator, LEADER, state, roles_to_save(received.request));
        const uint64_t suspensions = mb_stopwatch_read(stopwatch).suspensions;
        communicator->send(communicator, LEADER, &suspensions, sizeof suspensions);
    }
}

static void send_command(const mb_remote *remote, command message)
{
    if (remote->view) {
        message.first = remote->view->first;
        message.walkers = remote->view->walkers;
        message.step = remote->view->step;
    }
    remote->communicator->send(remote->communicator, remote->rank, &message, sizeof message);
}

void mb_remote_connect(const mb_remote *remote, mb_device_capacity *capacities)
{
    for (size_t i = 0; i < remote->device_count; i++)
        remote->communicator->receive(remote->communicator, remote->rank, &capacities[i],
                                      sizeof *capacities);
}

void mb_remote_release(mb_remote *remote)
{
    send_command(remote, (command){.kind = RELEASE});
    mb_state_free(g_steal_pointer(&remote->view));
}

void mb_remote_distribute(const mb_remote *remote, const uint64_t *shares)
{
    send_command(remote, (command){.kind = DISTRIBUTE});
    remote->communicator->send(remote->communicator, remote->rank, shares,
                               remote->device_count * sizeof *shares);
    json_auto_t *layout = remote->view ? mb_state_layout(remote->view) : NULL;
    if (layout)
        mb_communicator_send_json(remote->communicator, remote->rank, layout);
}

void mb_remote_request(const mb_remote *remote, mb_step_request request)
{
    send_command(remote, (command){.kind = WORK, .request = request});
}

void mb_remote_load(const mb_remote *remote, mb_step_request request)
{
    send_fields(remote->communicator, remote->rank, remote->view, roles_to_load(request));
}

bool mb_remote_await(mb_remote *remote, mb_step_request request, mb_device_elapsed *elapsed_times,
                     mb_error *error)
{
    mb_communicator *communicator = remote->communicator;
    reply received = {0};
    communicator->receive(communicator, remote->rank, &received, sizeof received);
    remote->stop = received.stop;
    if (received.failed) {
        mb_error failure;
        communicator->receive(communicator, remote->rank, &failure, sizeof failure);
        return mb_error_copy(error, &failure) || mb_error_prefix(error, "rank %d: ", remote->rank);
    }
    communicator->receive(communicator, remote->rank, elapsed_times,
                          remote->device_count * sizeof *elapsed_times);
    receive_fields(communicator, remote->rank, remote->view, roles_to_save(request));
    communicator->receive(communicator, remote->rank, &remote->suspensions,
                          sizeof remote->suspensions);
    if (remote->view)
        remote->view->step = received.step;
    return true;
}
