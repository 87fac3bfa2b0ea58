/* The commands' listener. Notices and progress go to standard error: progress as one line that is
 * redrawn on a terminal, and as a plain line now and then otherwise. */
#ifndef MB_TERMINAL_TERMINAL_H
#define MB_TERMINAL_TERMINAL_H

#include "bench/session/listener.h"

/* Its `stop` is mb_stop_signal, and its guard ends all ranks. */
extern const mb_listener mb_terminal;

/* Report a failed candidate at once. After the first few, the journal alone has them. */
void mb_terminal_show_failure(const json_t *record, const mb_tuner_job *job);

/* Make way for other output than the listener's. */
void mb_terminal_clear(void);

#endif
