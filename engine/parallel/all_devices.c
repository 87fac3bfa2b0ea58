#include "engine/parallel/all_devices.h"

#include "engine/base/integers.h"
#include "engine/base/stopwatch.h"
#include "engine/parallel/remote_devices.h"

#include <inttypes.h>
#include <math.h>

/* Devices wait for each other after every request, so each holds several launches. */
enum { LAUNCHES_PER_REQUEST = 3 };

/* Speeds are measured over spans of seconds that double. A new partition must be faster by the
 * factor LEAST_GAIN. */
static const double FIRST_SPAN = 0.5, LONGEST_SPAN = 60, LEAST_GAIN = 1.05;

typedef struct {
    double seconds;    /* of launches, in this span */
    double best_speed; /* 0 until it has been measured */
} speed_record;

struct mb_all_devices {
    mb_local_devices *local;
    GArray *remotes;
    mb_state *state, *view; /* `view` has rank 0's walkers, if there are remotes */

    size_t count; /* the number of devices, and the length of each array below */
    mb_device_capacity *capacities;
    uint64_t *shares;
    mb_device_elapsed *elapsed_times;
    speed_record *speed_records;

    bool warm;                /* steps were made on this partition; the first ones may compile */
    double partition_s;       /* what the last partition and its first load took */
    double since_partition_s; /* seconds of the spans that have ended since then */
    double span, worked;      /* seconds to measure for, and those of the requests so far */
    uint64_t steps;           /* in those requests */

    mb_stopwatch *stopwatch;
    /* Sums over the requests that made steps and during which no rank was suspended. */
    mb_request_elapsed timed;
    uint64_t timed_steps, timed_requests;
};

static mb_remote *remote_at(const mb_all_devices *devices, size_t index)
{
    return &g_array_index(devices->remotes, mb_remote, index);
}

mb_all_devices *mb_all_devices_new(mb_local_devices *local_devices, mb_communicator *communicator,
                                   const size_t *device_counts)
{
    mb_all_devices *devices = g_new(mb_all_devices, 1);
    *devices = (mb_all_devices){local_devices, g_array_new(FALSE, FALSE, sizeof(mb_remote)),
                                .count = mb_local_devices_count(local_devices), .span = FIRST_SPAN,
                                .stopwatch = mb_stopwatch_start()};
    for (int rank = 1; communicator && rank < communicator->size; rank++) {
        mb_remote remote = {communicator, rank, .device_count = device_counts[rank]};
        if (remote.device_count > 0)
            g_array_append_val(devices->remotes, remote);
        devices->count += remote.device_count;
    }
    devices->capacities = g_new0(mb_device_capacity, devices->count);
    devices->shares = g_new0(uint64_t, devices->count);
    devices->elapsed_times = g_new0(mb_device_elapsed, devices->count);
    devices->speed_records = g_new0(speed_record, devices->count);
    size_t at = 0;
    for (; at < mb_local_devices_count(local_devices); at++)
        devices->capacities[at] = mb_local_devices_capacity(local_devices, at);
    for (size_t i = 0; i < devices->remotes->len; at += remote_at(devices, i++)->device_count)
        mb_remote_connect(remote_at(devices, i), devices->capacities + at);
    for (size_t i = 0; i < devices->count; i++)
        devices->capacities[i].speed = 1;
    return devices;
}

void mb_all_devices_free(mb_all_devices *devices)
{
    if (!devices)
        return;
    for (size_t i = 0; i < devices->remotes->len; i++)
        mb_remote_release(remote_at(devices, i));
    g_array_unref(devices->remotes);
    mb_local_devices_free(devices->local);
    mb_stopwatch_free(devices->stopwatch);
    mb_state_free(devices->view);
    g_free(devices->capacities);
    g_free(devices->shares);
    g_free(devices->elapsed_times);
    g_free(devices->speed_records);
    g_free(devices);
}

size_t mb_all_devices_count(const mb_all_devices *devices)
{
    return devices->count;
}

uint64_t mb_all_devices_walkers(const mb_all_devices *devices, size_t index)
{
    return devices->shares[index];
}

int mb_all_devices_stop_signal(const mb_all_devices *devices)
{
    int stop = 0;
    for (size_t i = 0; !stop && i < devices->remotes->len; i++)
        stop = remote_at(devices, i)->stop;
    return stop;
}

double mb_all_devices_clock(const mb_all_devices *devices)
{
    return mb_stopwatch_read(devices->stopwatch).seconds;
}

static bool best_shares(const mb_all_devices *devices, uint64_t *shares)
{
    uint64_t group = 0;
    for (size_t i = 0; i < devices->state->field_count; i++)
        if (devices->state->fields[i].group)
            group = mb_common_multiple(group, devices->state->fields[i].group);
    return mb_partition_walkers(devices->capacities, devices->count, devices->state->walkers, group,
                                shares);
}

/* Process 0 is the leader, and the remotes follow. */
static mb_state **view_of(mb_all_devices *devices, size_t process)
{
    return process ? &remote_at(devices, process - 1)->view : &devices->view;
}

static bool make_views(mb_all_devices *devices, mb_error *error)
{
    const uint64_t *share = devices->shares;
    uint64_t offset = 0;
    for (size_t process = 0; devices->remotes->len > 0 && process <= devices->remotes->len;
         process++) {
        uint64_t count = 0;
        for (size_t n = process ? remote_at(devices, process - 1)->device_count
                                : mb_local_devices_count(devices->local);
             n; n--)
            count += *share++;
        mb_state **view = view_of(devices, process);
        mb_state_free(*view);
        *view = count ? mb_state_view(devices->state, offset, count, error) : NULL;
        if (count && !*view)
            return false;
        offset += count;
    }
    return true;
}

/* Every reply is received, also after a failure, so that the ranks can be released. */
static bool await_remotes(mb_all_devices *devices, mb_step_request request, bool ok,
                          mb_error *error)
{
    size_t at = mb_local_devices_count(devices->local);
    for (size_t i = 0; i < devices->remotes->len; at += remote_at(devices, i++)->device_count)
        ok &= mb_remote_await(remote_at(devices, i), request, devices->elapsed_times + at,
                              ok ? error : NULL);
    return ok;
}

static void begin_span(mb_all_devices *devices)
{
    for (size_t i = 0; i < devices->count; i++)
        devices->speed_records[i].seconds = 0;
    devices->worked = 0;
    devices->steps = 0;
}

bool mb_all_devices_distribute(mb_all_devices *devices, mb_state *state, mb_error *error)
{
    const double began = mb_all_devices_clock(devices);
    const bool first = !devices->state;
    devices->state = state;
    if (!best_shares(devices, devices->shares))
        return mb_refuse(error,
                         "%" PRIu64 " walkers do not fit on these %zu devices" MB_REMEDY
                         "Use fewer walkers, smaller groups of them, or more devices",
                         state->walkers, devices->count);
    if (!make_views(devices, error))
        return false;
    size_t at = mb_local_devices_count(devices->local);
    for (size_t i = 0; i < devices->remotes->len; at += remote_at(devices, i++)->device_count)
        mb_remote_distribute(remote_at(devices, i), devices->shares + at);
    bool ok = mb_local_devices_distribute(
        devices->local, devices->remotes->len ? devices->view : state, devices->shares, error);
    ok = await_remotes(devices, (mb_step_request){0}, ok, error);
    for (size_t i = 0; i < devices->count; i++)
        devices->elapsed_times[i].steps_per_launch = 1;
    devices->warm = false;
    devices->partition_s = first ? 0 : mb_all_devices_clock(devices) - began;
    devices->since_partition_s = 0;
    begin_span(devices);
    return ok;
}

/* A device without walkers counts with its best speed so far, so that one stall does not exclude it
 * for ever. */
static void measure_speeds(mb_all_devices *devices)
{
    double slowest = INFINITY;
    for (size_t i = 0; i < devices->count; i++) {
        mb_device_capacity *capacity = &devices->capacities[i];
        speed_record *record = &devices->speed_records[i];
        if (!devices->shares[i])
            continue;
        capacity->speed = (double)mb_padded_walkers(capacity, devices->shares[i]) *
                          (double)devices->steps / fmax(record->seconds, 1e-9);
        record->best_speed = fmax(record->best_speed, capacity->speed);
        slowest = fmin(slowest, capacity->speed);
    }
    for (size_t i = 0; i < devices->count; i++)
        if (!devices->shares[i])
            devices->capacities[i].speed = devices->speed_records[i].best_speed > 0
                                               ? devices->speed_records[i].best_speed
                                               : slowest;
}

bool mb_all_devices_need_rebalance(mb_all_devices *devices)
{
    if (devices->count == 1 || devices->worked < devices->span)
        return false;
    measure_speeds(devices);
    devices->since_partition_s += devices->worked;
    begin_span(devices);
    devices->span = fmin(2 * devices->span, LONGEST_SPAN);
    g_autofree uint64_t *better = g_new(uint64_t, devices->count);
    if (!best_shares(devices, better))
        return false;
    const double gain = mb_partition_seconds(devices->capacities, devices->count, devices->shares) /
                        mb_partition_seconds(devices->capacities, devices->count, better);
    /* The run's length is unknown, so wait until the imbalance has cost as much as rebalancing. */
    return gain > LEAST_GAIN && devices->since_partition_s * (1 - 1 / gain) > devices->partition_s;
}

uint64_t mb_all_devices_steps_per_request(const mb_all_devices *devices)
{
    uint64_t steps_per_launch = UINT64_MAX / LAUNCHES_PER_REQUEST;
    for (size_t i = 0; i < devices->count; i++)
        if (devices->shares[i])
            steps_per_launch = MIN(steps_per_launch, devices->elapsed_times[i].steps_per_launch);
    return devices->count > 1 ? LAUNCHES_PER_REQUEST * steps_per_launch : steps_per_launch;
}

static void gather(mb_all_devices *devices, mb_step_request request)
{
    for (size_t process = 0; request.save && process <= devices->remotes->len; process++) {
        mb_state *view = *view_of(devices, process);
        if (view)
            devices->state->step = view->step;
        if (view && (request.save & MB_TALLY))
            mb_state_collect(devices->state, view);
    }
}

/* The suspensions of all ranks, as far as they have been reported. */
static uint64_t suspensions_of(const mb_all_devices *devices)
{
    uint64_t count = mb_stopwatch_read(devices->stopwatch).suspensions;
    for (size_t i = 0; i < devices->remotes->len; i++)
        count += remote_at(devices, i)->suspensions;
    return count;
}

/* Estimate a request's time from the earlier ones. The kernels' time is proportional to the steps,
 * and the rest is the same for each request. */
static mb_request_elapsed estimated_time(const mb_all_devices *devices, uint64_t steps)
{
    const double part = (double)steps / (double)MAX(devices->timed_steps, 1);
    const mb_request_elapsed *sum = &devices->timed;
    const double rest_s =
        fmax(sum->wall_s - sum->kernel_s, 0) / (double)MAX(devices->timed_requests, 1);
    return (mb_request_elapsed){part * sum->kernel_s + rest_s, part * sum->kernel_s,
                                .host_clock_s = part * sum->host_clock_s};
}

/* Add the devices' elapsed times, for a request that took `wall_s`, to the measurements. */
static mb_request_elapsed record_times(mb_all_devices *devices, uint64_t steps, double wall_s)
{
    const mb_device_elapsed *longest = devices->elapsed_times;
    for (size_t i = 0; i < devices->count; i++) {
        if (devices->elapsed_times[i].kernel_s > longest->kernel_s)
            longest = &devices->elapsed_times[i];
        devices->speed_records[i].seconds += devices->warm ? devices->elapsed_times[i].launch_s : 0;
    }
    *(devices->warm ? &devices->worked : &devices->partition_s) += wall_s;
    if (devices->warm && steps > 0) {
        devices->steps += steps;
        devices->timed_steps += steps;
        devices->timed_requests++;
        devices->timed.wall_s += wall_s;
        devices->timed.kernel_s += longest->kernel_s;
        devices->timed.host_clock_s += longest->host_clock_s;
    }
    return (mb_request_elapsed){wall_s, longest->kernel_s, .host_clock_s = longest->host_clock_s};
}

bool mb_all_devices_work(mb_all_devices *devices, mb_step_request request, mb_request_elapsed *took,
                         mb_error *error)
{
    const double began = mb_all_devices_clock(devices);
    const uint64_t suspensions = suspensions_of(devices);
    for (size_t process = 0; process <= devices->remotes->len; process++)
        if (*view_of(devices, process))
            (*view_of(devices, process))->step = devices->state->step;
    /* The short messages go first, so that all ranks wake at once. */
    for (size_t i = 0; i < devices->remotes->len; i++)
        mb_remote_request(remote_at(devices, i), request);
    for (size_t i = 0; i < devices->remotes->len; i++)
        mb_remote_load(remote_at(devices, i), request);
    bool ok = mb_local_devices_work(devices->local, request, devices->elapsed_times, error);
    if (!await_remotes(devices, request, ok, error))
        return false;
    gather(devices, request);

    if (suspensions_of(devices) != suspensions)
        *took = estimated_time(devices, request.steps);
    else
        *took = record_times(devices, request.steps, mb_all_devices_clock(devices) - began);
    for (size_t i = 0; i < devices->count; i++)
        took->work += devices->elapsed_times[i].work;
    devices->warm |= request.steps > 0;
    return true;
}
