/* A clock that stands still while the process is suspended, by a signal, a frozen cgroup or a
 * paused virtual machine. A thread looks at the time regularly, and a gap of over half a second
 * between two looks counts as a suspension. */
#ifndef MB_BASE_STOPWATCH_H
#define MB_BASE_STOPWATCH_H

#include <glib.h>

typedef struct mb_stopwatch mb_stopwatch;

typedef struct {
    double seconds; /* since the start. A suspension takes up to a quarter of a second with it */
    unsigned suspensions;
} mb_stopwatch_reading;

mb_stopwatch *mb_stopwatch_start(void);
void mb_stopwatch_free(mb_stopwatch *stopwatch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_stopwatch, mb_stopwatch_free)

mb_stopwatch_reading mb_stopwatch_read(mb_stopwatch *stopwatch);

#endif
