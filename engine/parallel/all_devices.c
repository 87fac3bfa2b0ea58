#include "engine/parallel/all_devices.h"

#include "engine/base/stopwatch.h"
#include "engine/parallel/remote_devices.h"

#include <inttypes.h>
#include <math.h>

/* Devices wait for each other after every order, which costs less after several launches. */
enum { LAUNCHES_PER_ORDER = 3 };

/* Speeds are taken over spans that double, and a deal must gain this much. */
static const double FIRST_SPAN = 0.5, LONGEST_SPAN = 60, LEAST_GAIN = 1.05;

typedef struct {
    double seconds;    /* of launches, in this span */
    double best_speed; /* 0 until it has been measured */
} pacer;

struct mb_all_devices {
    mb_local_devices *local_devices;
    GArray *remotes;
    mb_state *state, *view; /* `view` has the own team's walkers, if there are remotes */

    size_t size; /* of each of these */
    mb_device_capacity *capacities;
    uint64_t *shares;
    mb_device_elapsed *elapsed_times;
    pacer *pacers;

    bool warm;           /* an order has had steps since the deal; the first may compile */
    double deal_s;       /* what the last deal and its load took */
    double since_deal;   /* seconds of the spans that have ended since */
    double span, worked; /* seconds to measure for, and those of the orders so far */
    uint64_t steps;      /* in those orders */

    mb_stopwatch *stopwatch;
    mb_request_elapsed timed; /* summed over the orders with steps that no suspension has touched */
    uint64_t timed_steps, timed_orders;
};

static mb_remote *remote_at(const mb_all_devices *all_devices, size_t index)
{
    return &g_array_index(all_devices->remotes, mb_remote, index);
}

mb_all_devices *mb_all_devices_new(mb_local_devices *local_devices, mb_communicator *communicator,
                                   const size_t *sizes)
{
    mb_all_devices *all_devices = g_new(mb_all_devices, 1);
    *all_devices = (mb_all_devices){local_devices, g_array_new(FALSE, FALSE, sizeof(mb_remote)),
                                    .size = mb_local_devices_count(local_devices),
                                    .span = FIRST_SPAN, .stopwatch = mb_stopwatch_start()};
    for (int rank = 1; communicator && rank < communicator->size; rank++) {
        mb_remote remote = {communicator, rank, .size = sizes[rank]};
        if (remote.size > 0)
            g_array_append_val(all_devices->remotes, remote);
        all_devices->size += remote.size;
    }
    all_devices->capacities = g_new0(mb_device_capacity, all_devices->size);
    all_devices->shares = g_new0(uint64_t, all_devices->size);
    all_devices->elapsed_times = g_new0(mb_device_elapsed, all_devices->size);
    all_devices->pacers = g_new0(pacer, all_devices->size);
    size_t at = 0;
    for (; at < mb_local_devices_count(local_devices); at++)
        all_devices->capacities[at] = mb_local_devices_capacity(local_devices, at);
    for (size_t i = 0; i < all_devices->remotes->len; at += remote_at(all_devices, i++)->size)
        mb_remote_connect(remote_at(all_devices, i), all_devices->capacities + at);
    for (size_t i = 0; i < all_devices->size; i++)
        all_devices->capacities[i].speed = 1;
    return all_devices;
}

void mb_all_devices_free(mb_all_devices *all_devices)
{
    if (!all_devices)
        return;
    for (size_t i = 0; i < all_devices->remotes->len; i++)
        mb_remote_release(remote_at(all_devices, i));
    g_array_unref(all_devices->remotes);
    mb_local_devices_free(all_devices->local_devices);
    mb_stopwatch_free(all_devices->stopwatch);
    mb_state_free(all_devices->view);
    g_free(all_devices->capacities);
    g_free(all_devices->shares);
    g_free(all_devices->elapsed_times);
    g_free(all_devices->pacers);
    g_free(all_devices);
}

size_t mb_all_devices_count(const mb_all_devices *all_devices)
{
    return all_devices->size;
}

uint64_t mb_all_devices_walkers(const mb_all_devices *all_devices, size_t index)
{
    return all_devices->shares[index];
}

int mb_all_devices_stop(const mb_all_devices *all_devices)
{
    int stop = 0;
    for (size_t i = 0; !stop && i < all_devices->remotes->len; i++)
        stop = remote_at(all_devices, i)->stop;
    return stop;
}

double mb_all_devices_clock(const mb_all_devices *all_devices)
{
    return mb_stopwatch_read(all_devices->stopwatch).seconds;
}

static bool best_shares(const mb_all_devices *all_devices, uint64_t *shares)
{
    uint64_t group = 0;
    for (size_t i = 0; i < all_devices->state->field_count; i++)
        if (all_devices->state->fields[i].group)
            group = mb_common_multiple(group, all_devices->state->fields[i].group);
    return mb_partition_walkers(all_devices->capacities, all_devices->size,
                                all_devices->state->walkers, group, shares);
}

/* The leader's is team 0. */
static mb_state **view_of(mb_all_devices *all_devices, size_t local_devices)
{
    return local_devices ? &remote_at(all_devices, local_devices - 1)->view : &all_devices->view;
}

static bool make_views(mb_all_devices *all_devices, mb_error *error)
{
    const uint64_t *share = all_devices->shares;
    uint64_t offset = 0;
    for (size_t local_devices = 0;
         all_devices->remotes->len > 0 && local_devices <= all_devices->remotes->len;
         local_devices++) {
        uint64_t count = 0;
        for (size_t n = local_devices ? remote_at(all_devices, local_devices - 1)->size
                                      : mb_local_devices_count(all_devices->local_devices);
             n; n--)
            count += *share++;
        mb_state **view = view_of(all_devices, local_devices);
        mb_state_free(*view);
        *view = count ? mb_state_view(all_devices->state, offset, count, error) : NULL;
        if (count && !*view)
            return false;
        offset += count;
    }
    return true;
}

/* All are heard, also after a failure, so that they can be let go. */
static bool await_remotes(mb_all_devices *all_devices, mb_step_request order, bool ok,
                          mb_error *error)
{
    size_t at = mb_local_devices_count(all_devices->local_devices);
    for (size_t i = 0; i < all_devices->remotes->len; at += remote_at(all_devices, i++)->size)
        ok &= mb_remote_await(remote_at(all_devices, i), order, all_devices->elapsed_times + at,
                              ok ? error : NULL);
    return ok;
}

static void begin_span(mb_all_devices *all_devices)
{
    for (size_t i = 0; i < all_devices->size; i++)
        all_devices->pacers[i].seconds = 0;
    all_devices->worked = 0;
    all_devices->steps = 0;
}

bool mb_all_devices_distribute(mb_all_devices *all_devices, mb_state *state, mb_error *error)
{
    const double began = mb_all_devices_clock(all_devices);
    const bool first = !all_devices->state;
    all_devices->state = state;
    if (!best_shares(all_devices, all_devices->shares))
        return mb_refuse(error,
                         "%" PRIu64 " walkers do not fit on these %zu devices. Use fewer walkers, "
                         "smaller groups of them, or more devices",
                         state->walkers, all_devices->size);
    if (!make_views(all_devices, error))
        return false;
    size_t at = mb_local_devices_count(all_devices->local_devices);
    for (size_t i = 0; i < all_devices->remotes->len; at += remote_at(all_devices, i++)->size)
        mb_remote_distribute(remote_at(all_devices, i), all_devices->shares + at);
    bool ok = mb_local_devices_distribute(all_devices->local_devices,
                                          all_devices->remotes->len ? all_devices->view : state,
                                          all_devices->shares, error);
    ok = await_remotes(all_devices, (mb_step_request){0}, ok, error);
    for (size_t i = 0; i < all_devices->size; i++)
        all_devices->elapsed_times[i].pace = 1;
    all_devices->warm = false;
    all_devices->deal_s = first ? 0 : mb_all_devices_clock(all_devices) - began;
    all_devices->since_deal = 0;
    begin_span(all_devices);
    return ok;
}

/* A device without walkers is judged by its best, so that one stall cannot lose it for good. */
static void measure_speeds(mb_all_devices *all_devices)
{
    double slowest = INFINITY;
    for (size_t i = 0; i < all_devices->size; i++) {
        mb_device_capacity *capacity = &all_devices->capacities[i];
        pacer *past = &all_devices->pacers[i];
        if (!all_devices->shares[i])
            continue;
        capacity->speed = (double)mb_padded_walkers(capacity, all_devices->shares[i]) *
                          (double)all_devices->steps / fmax(past->seconds, 1e-9);
        past->best_speed = fmax(past->best_speed, capacity->speed);
        slowest = fmin(slowest, capacity->speed);
    }
    for (size_t i = 0; i < all_devices->size; i++)
        if (!all_devices->shares[i])
            all_devices->capacities[i].speed =
                all_devices->pacers[i].best_speed > 0 ? all_devices->pacers[i].best_speed : slowest;
}

bool mb_all_devices_need_rebalance(mb_all_devices *all_devices)
{
    if (all_devices->size == 1 || all_devices->worked < all_devices->span)
        return false;
    measure_speeds(all_devices);
    all_devices->since_deal += all_devices->worked;
    begin_span(all_devices);
    all_devices->span = fmin(2 * all_devices->span, LONGEST_SPAN);
    g_autofree uint64_t *better = g_new(uint64_t, all_devices->size);
    if (!best_shares(all_devices, better))
        return false;
    const double gain =
        mb_partition_seconds(all_devices->capacities, all_devices->size, all_devices->shares) /
        mb_partition_seconds(all_devices->capacities, all_devices->size, better);
    /* The end is unknown, so a deal is made once doing without has cost as much. */
    return gain > LEAST_GAIN && all_devices->since_deal * (1 - 1 / gain) > all_devices->deal_s;
}

uint64_t mb_all_devices_steps_per_launch(const mb_all_devices *all_devices)
{
    uint64_t pace = UINT64_MAX / LAUNCHES_PER_ORDER;
    for (size_t i = 0; i < all_devices->size; i++)
        if (all_devices->shares[i])
            pace = MIN(pace, all_devices->elapsed_times[i].pace);
    return all_devices->size > 1 ? LAUNCHES_PER_ORDER * pace : pace;
}

static void gather(mb_all_devices *all_devices, mb_step_request order)
{
    for (size_t local_devices = 0; order.save && local_devices <= all_devices->remotes->len;
         local_devices++) {
        mb_state *view = *view_of(all_devices, local_devices);
        if (view)
            all_devices->state->step = view->step;
        if (view && (order.save & MB_TALLY))
            mb_state_collect(all_devices->state, view);
    }
}

/* Of all ranks, as far as they have told. */
static uint64_t suspensions_of(const mb_all_devices *all_devices)
{
    uint64_t count = mb_stopwatch_read(all_devices->stopwatch).suspensions;
    for (size_t i = 0; i < all_devices->remotes->len; i++)
        count += remote_at(all_devices, i)->suspensions;
    return count;
}

/* The kernels' time goes by the steps, and the rest by the orders. */
static mb_request_elapsed usual_time(const mb_all_devices *all_devices, uint64_t steps)
{
    const double part = (double)steps / (double)MAX(all_devices->timed_steps, 1);
    const mb_request_elapsed *sum = &all_devices->timed;
    const double rest_s =
        fmax(sum->wall_s - sum->kernel_s, 0) / (double)MAX(all_devices->timed_orders, 1);
    return (mb_request_elapsed){part * sum->kernel_s + rest_s, part * sum->kernel_s,
                                part * sum->host_clock_s};
}

/* Learn from the efforts of an order that took `wall_s`. */
static mb_request_elapsed account(mb_all_devices *all_devices, uint64_t steps, double wall_s)
{
    const mb_device_elapsed *longest = all_devices->elapsed_times;
    for (size_t i = 0; i < all_devices->size; i++) {
        if (all_devices->elapsed_times[i].kernel_s > longest->kernel_s)
            longest = &all_devices->elapsed_times[i];
        all_devices->pacers[i].seconds +=
            all_devices->warm ? all_devices->elapsed_times[i].launch_s : 0;
    }
    *(all_devices->warm ? &all_devices->worked : &all_devices->deal_s) += wall_s;
    if (all_devices->warm && steps > 0) {
        all_devices->steps += steps;
        all_devices->timed_steps += steps;
        all_devices->timed_orders++;
        all_devices->timed.wall_s += wall_s;
        all_devices->timed.kernel_s += longest->kernel_s;
        all_devices->timed.host_clock_s += longest->host_clock_s;
    }
    return (mb_request_elapsed){wall_s, longest->kernel_s, longest->host_clock_s};
}

bool mb_all_devices_work(mb_all_devices *all_devices, mb_step_request order,
                         mb_request_elapsed *took, mb_error *error)
{
    const double began = mb_all_devices_clock(all_devices);
    const uint64_t suspensions = suspensions_of(all_devices);
    for (size_t local_devices = 0; local_devices <= all_devices->remotes->len; local_devices++)
        if (*view_of(all_devices, local_devices))
            (*view_of(all_devices, local_devices))->step = all_devices->state->step;
    /* The short messages go first, so that all ranks wake at once. */
    for (size_t i = 0; i < all_devices->remotes->len; i++)
        mb_remote_request(remote_at(all_devices, i), order);
    for (size_t i = 0; i < all_devices->remotes->len; i++)
        mb_remote_load(remote_at(all_devices, i), order);
    bool ok =
        mb_local_devices_work(all_devices->local_devices, order, all_devices->elapsed_times, error);
    if (!await_remotes(all_devices, order, ok, error))
        return false;
    gather(all_devices, order);

    if (suspensions_of(all_devices) != suspensions)
        *took = usual_time(all_devices, order.steps);
    else
        *took = account(all_devices, order.steps, mb_all_devices_clock(all_devices) - began);
    all_devices->warm |= order.steps > 0;
    return true;
}
