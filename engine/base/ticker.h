/* A thread that calls a function at a steady rate. A deadline that is counted in ticks does not run
 * out while the process is suspended. */
#ifndef MB_BASE_TICKER_H
#define MB_BASE_TICKER_H

enum { MB_TICKS_PER_SECOND = 4 };

typedef struct mb_ticker mb_ticker;

mb_ticker *mb_ticker_start(void (*tick)(void *context), void *context);

/* One whose first tick comes after this time, suspended or not. */
mb_ticker *mb_ticker_start_after(double seconds, void (*tick)(void *context), void *context);

/* Waits for a tick that is under way. `ticker` may be NULL. */
void mb_ticker_stop(mb_ticker *ticker);

/* The ticks after which at least this time has passed. */
int mb_ticks(double seconds);

#endif
