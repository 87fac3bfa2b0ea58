/* The signals with which a user or a scheduler asks a run to stop. */
#ifndef MB_BASE_STOP_SIGNAL_SET_H
#define MB_BASE_STOP_SIGNAL_SET_H

#include <signal.h>

sigset_t mb_stop_signals(void);

/* Stands in for a signal's number if the caller of the library has asked for the stop. */
enum { MB_STOPPED_BY_LISTENER = -1 };

/* Such as "SIGTERM", for one of these numbers. */
const char *mb_stop_signal_name(int number);

#endif
