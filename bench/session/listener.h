/* A session's only way to its user. Sessions never print, catch a signal or end the process. */
#ifndef MB_SESSION_LISTENER_H
#define MB_SESSION_LISTENER_H

#include "engine/simulate/run.h"
#include "engine/tune/schedule/tuner.h"

/* While several devices are tuned, its functions may be called on several threads at once. */
typedef struct {
    mb_notice_sink notices;       /* what the session is doing */
    mb_notice_sink warnings;      /* what the user may want to act on */
    mb_notice_sink file_warnings; /* the same, about the files of a folder */
    const atomic_int *stop;       /* becomes a signal's number or MB_STOPPED_BY_LISTENER */

    /* Sees each record of a tuning before the journal does, and may add to it. */
    void (*record)(void *data, json_t *record, const mb_tuner_job *job);
    void (*tuning)(void *data, const mb_progress *progress);
    void (*sampling)(void *data, const mb_run *run); /* before every launch */
    void *data;

    /* May end the process with the error at the mb_now time `end`, unless it is called again
     * before. An `end` of 0 is never. May be NULL. */
    void (*guard)(double end, const mb_error *overdue);
} mb_listener;

#endif
