/* The signals with which a user or a scheduler asks a run to stop. */
#ifndef MB_BASE_STOP_SIGNAL_SET_H
#define MB_BASE_STOP_SIGNAL_SET_H

#include <signal.h>

sigset_t mb_stop_signals(void);

/* Such as "SIGTERM", for one of them. */
const char *mb_stop_signal_name(int number);

#endif
