/* How the program answers the stop signals of engine/base/stop_signal_set.h. */
#ifndef MB_TERMINAL_STOP_SIGNALS_H
#define MB_TERMINAL_STOP_SIGNALS_H

#include <stdatomic.h>

/* Print the message and end the whole job at once, with status 1. From any thread. */
void mb_abort_all_ranks(const char *message);

/* Note whether SIGHUP is ignored, as under nohup. It then stops nothing. */
void mb_note_nohup(void);

/* The number of the stop signal that has been caught, or 0. */
extern atomic_int mb_stop_signal;

/* From now on, a stop signal only sets that. A second Ctrl-C ends the process. The first call of
 * this function or the next must come before any thread is started. */
void mb_catch_stop_signals(void);

/* From now on, a stop signal ends the job at once, with "stopped by SIGTERM" and then `rest`. So
 * does one that has been caught before. This is for work that has nothing to save. */
void mb_abort_on_stop_signals(const char *rest);

#endif
