#include "engine/base/ticker.h"

#include <glib.h>
#include <math.h>

struct mb_ticker {
    void (*tick)(void *context);
    void *context;
    double first; /* seconds */
    GAsyncQueue *stop;
    GThread *thread;
};

static void *keep_ticking(void *data)
{
    const mb_ticker *ticker = data;
    guint64 wait = (guint64)(fmax(ticker->first, 0) * G_USEC_PER_SEC);
    while (!g_async_queue_timeout_pop(ticker->stop, wait)) {
        ticker->tick(ticker->context);
        wait = G_USEC_PER_SEC / MB_TICKS_PER_SECOND;
    }
    return NULL;
}

mb_ticker *mb_ticker_start(void (*tick)(void *context), void *context)
{
    return mb_ticker_start_after(1.0 / MB_TICKS_PER_SECOND, tick, context);
}

mb_ticker *mb_ticker_start_after(double seconds, void (*tick)(void *context), void *context)
{
    mb_ticker *ticker = g_new(mb_ticker, 1);
    *ticker = (mb_ticker){tick, context, seconds, .stop = g_async_queue_new()};
    ticker->thread = g_thread_new("ticker", keep_ticking, ticker);
    return ticker;
}

void mb_ticker_stop(mb_ticker *ticker)
{
    if (!ticker)
        return;
    g_async_queue_push(ticker->stop, ticker);
    g_thread_join(ticker->thread);
    g_async_queue_unref(ticker->stop);
    g_free(ticker);
}

int mb_ticks(double seconds)
{
    return (int)ceil(seconds * MB_TICKS_PER_SECOND) + 1;
}
