#include "engine/run/crew.h"

#include "engine/base/stopwatch.h"
#include "engine/run/remote.h"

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

struct mb_crew {
    mb_team *team;
    GArray *remotes;
    mb_state *state, *view; /* `view` has the own team's walkers, if there are remotes */

    size_t size; /* of each of these */
    mb_taker *takers;
    uint64_t *shares;
    mb_effort *efforts;
    pacer *pacers;

    bool warm;           /* an order has had steps since the deal; the first may compile */
    double deal_s;       /* what the last deal and its load took */
    double since_deal;   /* seconds of the spans that have ended since */
    double span, worked; /* seconds to measure for, and those of the orders so far */
    uint64_t steps;      /* in those orders */

    mb_stopwatch *stopwatch;
    mb_order_time timed; /* summed over the orders with steps that no suspension has touched */
    uint64_t timed_steps, timed_orders;
};

static mb_remote *remote_at(const mb_crew *crew, size_t index)
{
    return &g_array_index(crew->remotes, mb_remote, index);
}

mb_crew *mb_crew_new(mb_team *team, mb_link *link, const size_t *sizes)
{
    mb_crew *crew = g_new(mb_crew, 1);
    *crew =
        (mb_crew){team, g_array_new(FALSE, FALSE, sizeof(mb_remote)), .size = mb_team_size(team),
                  .span = FIRST_SPAN, .stopwatch = mb_stopwatch_start()};
    for (int rank = 1; link && rank < link->size; rank++) {
        mb_remote remote = {link, rank, .size = sizes[rank]};
        if (remote.size > 0)
            g_array_append_val(crew->remotes, remote);
        crew->size += remote.size;
    }
    crew->takers = g_new0(mb_taker, crew->size);
    crew->shares = g_new0(uint64_t, crew->size);
    crew->efforts = g_new0(mb_effort, crew->size);
    crew->pacers = g_new0(pacer, crew->size);
    size_t at = 0;
    for (; at < mb_team_size(team); at++)
        crew->takers[at] = mb_team_taker(team, at);
    for (size_t i = 0; i < crew->remotes->len; at += remote_at(crew, i++)->size)
        mb_remote_meet(remote_at(crew, i), crew->takers + at);
    for (size_t i = 0; i < crew->size; i++)
        crew->takers[i].speed = 1;
    return crew;
}

void mb_crew_free(mb_crew *crew)
{
    if (!crew)
        return;
    for (size_t i = 0; i < crew->remotes->len; i++)
        mb_remote_release(remote_at(crew, i));
    g_array_unref(crew->remotes);
    mb_team_free(crew->team);
    mb_stopwatch_free(crew->stopwatch);
    mb_state_free(crew->view);
    g_free(crew->takers);
    g_free(crew->shares);
    g_free(crew->efforts);
    g_free(crew->pacers);
    g_free(crew);
}

size_t mb_crew_size(const mb_crew *crew)
{
    return crew->size;
}

uint64_t mb_crew_share(const mb_crew *crew, size_t index)
{
    return crew->shares[index];
}

int mb_crew_stop(const mb_crew *crew)
{
    int stop = 0;
    for (size_t i = 0; !stop && i < crew->remotes->len; i++)
        stop = remote_at(crew, i)->stop;
    return stop;
}

double mb_crew_clock(const mb_crew *crew)
{
    return mb_stopwatch_read(crew->stopwatch).seconds;
}

static bool best_shares(const mb_crew *crew, uint64_t *shares)
{
    uint64_t group = 0;
    for (size_t i = 0; i < crew->state->field_count; i++)
        if (crew->state->fields[i].group)
            group = mb_common_multiple(group, crew->state->fields[i].group);
    return mb_share(crew->takers, crew->size, crew->state->walkers, group, shares);
}

/* The leader's is team 0. */
static mb_state **view_of(mb_crew *crew, size_t team)
{
    return team ? &remote_at(crew, team - 1)->view : &crew->view;
}

static bool make_views(mb_crew *crew, mb_error *error)
{
    const uint64_t *share = crew->shares;
    uint64_t offset = 0;
    for (size_t team = 0; crew->remotes->len > 0 && team <= crew->remotes->len; team++) {
        uint64_t count = 0;
        for (size_t n = team ? remote_at(crew, team - 1)->size : mb_team_size(crew->team); n; n--)
            count += *share++;
        mb_state **view = view_of(crew, team);
        mb_state_free(*view);
        *view = count ? mb_state_view(crew->state, offset, count, error) : NULL;
        if (count && !*view)
            return false;
        offset += count;
    }
    return true;
}

/* All are heard, also after a failure, so that they can be let go. */
static bool await_remotes(mb_crew *crew, mb_order order, bool ok, mb_error *error)
{
    size_t at = mb_team_size(crew->team);
    for (size_t i = 0; i < crew->remotes->len; at += remote_at(crew, i++)->size)
        ok &= mb_remote_await(remote_at(crew, i), order, crew->efforts + at, ok ? error : NULL);
    return ok;
}

static void begin_span(mb_crew *crew)
{
    for (size_t i = 0; i < crew->size; i++)
        crew->pacers[i].seconds = 0;
    crew->worked = 0;
    crew->steps = 0;
}

bool mb_crew_deal(mb_crew *crew, mb_state *state, mb_error *error)
{
    const double began = mb_crew_clock(crew);
    const bool first = !crew->state;
    crew->state = state;
    if (!best_shares(crew, crew->shares))
        return mb_refuse(error,
                         "%" PRIu64 " walkers do not fit on these %zu devices. Use fewer walkers, "
                         "smaller groups of them, or more devices",
                         state->walkers, crew->size);
    if (!make_views(crew, error))
        return false;
    size_t at = mb_team_size(crew->team);
    for (size_t i = 0; i < crew->remotes->len; at += remote_at(crew, i++)->size)
        mb_remote_deal(remote_at(crew, i), crew->shares + at);
    bool ok =
        mb_team_deal(crew->team, crew->remotes->len ? crew->view : state, crew->shares, error);
    ok = await_remotes(crew, (mb_order){0}, ok, error);
    for (size_t i = 0; i < crew->size; i++)
        crew->efforts[i].pace = 1;
    crew->warm = false;
    crew->deal_s = first ? 0 : mb_crew_clock(crew) - began;
    crew->since_deal = 0;
    begin_span(crew);
    return ok;
}

/* A device without walkers is judged by its best, so that one stall cannot lose it for good. */
static void measure_speeds(mb_crew *crew)
{
    double slowest = INFINITY;
    for (size_t i = 0; i < crew->size; i++) {
        mb_taker *taker = &crew->takers[i];
        pacer *past = &crew->pacers[i];
        if (!crew->shares[i])
            continue;
        taker->speed = (double)mb_share_padded(taker, crew->shares[i]) * (double)crew->steps /
                       fmax(past->seconds, 1e-9);
        past->best_speed = fmax(past->best_speed, taker->speed);
        slowest = fmin(slowest, taker->speed);
    }
    for (size_t i = 0; i < crew->size; i++)
        if (!crew->shares[i])
            crew->takers[i].speed =
                crew->pacers[i].best_speed > 0 ? crew->pacers[i].best_speed : slowest;
}

bool mb_crew_lopsided(mb_crew *crew)
{
    if (crew->size == 1 || crew->worked < crew->span)
        return false;
    measure_speeds(crew);
    crew->since_deal += crew->worked;
    begin_span(crew);
    crew->span = fmin(2 * crew->span, LONGEST_SPAN);
    g_autofree uint64_t *better = g_new(uint64_t, crew->size);
    if (!best_shares(crew, better))
        return false;
    const double gain = mb_share_seconds(crew->takers, crew->size, crew->shares) /
                        mb_share_seconds(crew->takers, crew->size, better);
    /* The end is unknown, so a deal is made once doing without has cost as much. */
    return gain > LEAST_GAIN && crew->since_deal * (1 - 1 / gain) > crew->deal_s;
}

uint64_t mb_crew_pace(const mb_crew *crew)
{
    uint64_t pace = UINT64_MAX / LAUNCHES_PER_ORDER;
    for (size_t i = 0; i < crew->size; i++)
        if (crew->shares[i])
            pace = MIN(pace, crew->efforts[i].pace);
    return crew->size > 1 ? LAUNCHES_PER_ORDER * pace : pace;
}

static void gather(mb_crew *crew, mb_order order)
{
    for (size_t team = 0; order.save && team <= crew->remotes->len; team++) {
        mb_state *view = *view_of(crew, team);
        if (view)
            crew->state->step = view->step;
        if (view && (order.save & MB_TALLY))
            mb_state_collect(crew->state, view);
    }
}

/* Of all ranks, as far as they have told. */
static uint64_t suspensions_of(const mb_crew *crew)
{
    uint64_t count = mb_stopwatch_read(crew->stopwatch).suspensions;
    for (size_t i = 0; i < crew->remotes->len; i++)
        count += remote_at(crew, i)->suspensions;
    return count;
}

/* The kernels' time goes by the steps, and the rest by the orders. */
static mb_order_time usual_time(const mb_crew *crew, uint64_t steps)
{
    const double part = (double)steps / (double)MAX(crew->timed_steps, 1);
    const mb_order_time *sum = &crew->timed;
    const double rest_s = fmax(sum->wall_s - sum->kernel_s, 0) / (double)MAX(crew->timed_orders, 1);
    return (mb_order_time){part * sum->kernel_s + rest_s, part * sum->kernel_s,
                           part * sum->host_clock_s};
}

/* Learn from the efforts of an order that took `wall_s`. */
static mb_order_time account(mb_crew *crew, uint64_t steps, double wall_s)
{
    const mb_effort *longest = crew->efforts;
    for (size_t i = 0; i < crew->size; i++) {
        if (crew->efforts[i].kernel_s > longest->kernel_s)
            longest = &crew->efforts[i];
        crew->pacers[i].seconds += crew->warm ? crew->efforts[i].launch_s : 0;
    }
    *(crew->warm ? &crew->worked : &crew->deal_s) += wall_s;
    if (crew->warm && steps > 0) {
        crew->steps += steps;
        crew->timed_steps += steps;
        crew->timed_orders++;
        crew->timed.wall_s += wall_s;
        crew->timed.kernel_s += longest->kernel_s;
        crew->timed.host_clock_s += longest->host_clock_s;
    }
    return (mb_order_time){wall_s, longest->kernel_s, longest->host_clock_s};
}

bool mb_crew_work(mb_crew *crew, mb_order order, mb_order_time *took, mb_error *error)
{
    const double began = mb_crew_clock(crew);
    const uint64_t suspensions = suspensions_of(crew);
    for (size_t team = 0; team <= crew->remotes->len; team++)
        if (*view_of(crew, team))
            (*view_of(crew, team))->step = crew->state->step;
    /* The short messages go first, so that all ranks wake at once. */
    for (size_t i = 0; i < crew->remotes->len; i++)
        mb_remote_order(remote_at(crew, i), order);
    for (size_t i = 0; i < crew->remotes->len; i++)
        mb_remote_load(remote_at(crew, i), order);
    bool ok = mb_team_work(crew->team, order, crew->efforts, error);
    if (!await_remotes(crew, order, ok, error))
        return false;
    gather(crew, order);

    if (suspensions_of(crew) != suspensions)
        *took = usual_time(crew, order.steps);
    else
        *took = account(crew, order.steps, mb_crew_clock(crew) - began);
    crew->warm |= order.steps > 0;
    return true;
}
