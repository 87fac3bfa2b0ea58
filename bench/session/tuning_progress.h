/* A tuning run's progress, on standard error: one line that is redrawn on a terminal, and a plain
 * line now and then otherwise. */
#ifndef MB_SESSION_TUNING_PROGRESS_H
#define MB_SESSION_TUNING_PROGRESS_H

#include "engine/tune/schedule/tuner.h"

typedef struct {
    bool drawn;      /* the cursor is on our line */
    double shown_at; /* when the last line was shown */
    unsigned failures;
    uint64_t announced; /* a bit for each device, by its index */
} mb_display;

void mb_display_progress(mb_display *display, const mb_progress *progress);

/* Report a failed candidate at once. After the first few, the journal alone has them. */
void mb_display_record(mb_display *display, const json_t *record, const mb_tuner_job *job);

/* Make way for other output. */
void mb_display_clear(mb_display *display);

#endif
