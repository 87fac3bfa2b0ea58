#include "engine/sensors/energy_meter.h"

#include "engine/base/clock.h"

#include <stdatomic.h>

enum { POLL_MICROSECONDS = 2000, MOST_POLLS = 500 };

/* A running total, of joules or of work, at a moment. */
typedef struct {
    double time, total;
} mark;

/* Polls are counted, and not timed, so that a suspension does not look like a dead counter. */
static bool await_step(mb_sensors *sensors, mark *step)
{
    double before = mb_sensors_joules(sensors);
    for (int polls = 0; polls < MOST_POLLS; polls++) {
        g_usleep(POLL_MICROSECONDS);
        const double joules = mb_sensors_joules(sensors);
        *step = (mark){mb_now(), joules};
        if (joules > before)
            return true;
        before = joules;
    }
    return false;
}

static bool fail_counter(const mb_sensors *sensors, mb_error *error)
{
    return mb_fail(error,
                   "the energy counter (%s) does not advance" MB_REMEDY
                   "Check its driver. In a virtual machine, the counter may be a dummy",
                   mb_sensors_energy_source(sensors, NULL));
}

bool mb_energy_counter_works(mb_sensors *sensors, mb_error *error)
{
    return mb_sensors_energy_source(sensors, error) &&
           (await_step(sensors, &(mark){0}) || fail_counter(sensors, error));
}

typedef struct {
    mb_sensors *sensors;
    double seconds;
    size_t wanted, found;
    mark steps[MB_ENERGY_WINDOWS + 1];
    atomic_bool over;
} watch;

static void *watch_counter(void *context)
{
    watch *self = context;
    for (; self->found < self->wanted && !self->over; self->found++) {
        g_usleep((gulong)(1e6 * self->seconds * (self->found ? 1 : MB_ENERGY_WARM_UP)));
        if (!await_step(self->sensors, &self->steps[self->found]))
            break;
    }
    self->over = true;
    return NULL;
}

static double work_until(const GArray *launches, double time)
{
    const mark *end = &g_array_index(launches, mark, 1);
    while (end->time < time)
        end++;
    const mark *start = end - 1;
    return start->total +
           (end->total - start->total) * (time - start->time) / (end->time - start->time);
}

bool mb_meter_energy(mb_sensors *sensors, mb_metered_launch *launch, void *context, double seconds,
                     mb_energy_window *windows, size_t count, mb_error *error)
{
    g_autoptr(GArray) launches = g_array_new(FALSE, FALSE, sizeof(mark));
    mark done = {mb_now(), 0};
    g_array_append_val(launches, done);
    watch self = {.sensors = sensors, .seconds = seconds, .wanted = count + 1};
    GThread *watcher = g_thread_new("energy", watch_counter, &self);
    bool launched = true;
    for (bool last = false; launched && !last;) {
        double work = 0;
        launched = launch(context, &work);
        last = self.over; /* before the time is taken, so that the last mark follows every step */
        done = (mark){mb_now(), done.total + work};
        g_array_append_val(launches, done);
    }
    self.over = true;
    g_thread_join(watcher);
    if (!launched)
        return false;
    if (self.found < self.wanted)
        return fail_counter(sensors, error);
    for (size_t i = 0; i < count; i++) {
        const mark *from = &self.steps[i];
        const mark *to = &self.steps[i + 1];
        windows[i] =
            (mb_energy_window){to->total - from->total, to->time - from->time,
                               work_until(launches, to->time) - work_until(launches, from->time)};
    }
    return true;
}
