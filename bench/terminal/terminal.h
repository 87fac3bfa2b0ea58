/* The commands' listener. Notices and progress go to standard error: progress as one line that is
 * redrawn on a terminal, and as a plain line now and then otherwise. */
#ifndef MB_TERMINAL_TERMINAL_H
#define MB_TERMINAL_TERMINAL_H

#include "bench/session/listener.h"

/* Its `stop` is mb_stop_signal, and its guard ends all ranks. */
extern const mb_listener mb_terminal;

/* A listener's `record`, for a tuning that has a journal and a report. It gives a failed candidate
 * the command that repeats it, and shows the first few at once. */
void mb_terminal_take_record(void *data, json_t *record, const mb_tuner_job *job);

/* Announce one of several runs, and put its title before its lines of progress. */
void mb_terminal_begin_run(const char *title);

/* Make way for other output than the listener's. */
void mb_terminal_clear(void);

#endif
