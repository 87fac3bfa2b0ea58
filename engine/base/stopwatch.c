#include "engine/base/stopwatch.h"

#include "engine/base/clock.h"
#include "engine/base/ticker.h"

static const double LONGEST_GAP = 2.0 / MB_TICKS_PER_SECOND;

struct mb_stopwatch {
    mb_ticker *ticker;
    GMutex mutex; /* guards what follows */
    double last_read;
    mb_stopwatch_reading reading;
};

mb_stopwatch_reading mb_stopwatch_read(mb_stopwatch *stopwatch)
{
    g_mutex_lock(&stopwatch->mutex);
    const double now = mb_now();
    if (now - stopwatch->last_read > LONGEST_GAP)
        stopwatch->reading.suspensions++;
    else
        stopwatch->reading.seconds += now - stopwatch->last_read;
    stopwatch->last_read = now;
    const mb_stopwatch_reading reading = stopwatch->reading;
    g_mutex_unlock(&stopwatch->mutex);
    return reading;
}

static void look(void *stopwatch)
{
    mb_stopwatch_read(stopwatch);
}

mb_stopwatch *mb_stopwatch_start(void)
{
    mb_stopwatch *stopwatch = g_new0(mb_stopwatch, 1);
    g_mutex_init(&stopwatch->mutex);
    stopwatch->last_read = mb_now();
    stopwatch->ticker = mb_ticker_start(look, stopwatch);
    return stopwatch;
}

void mb_stopwatch_free(mb_stopwatch *stopwatch)
{
    if (!stopwatch)
        return;
    mb_ticker_stop(stopwatch->ticker);
    g_mutex_clear(&stopwatch->mutex);
    g_free(stopwatch);
}
