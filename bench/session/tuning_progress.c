#include "bench/session/tuning_progress.h"

#include "bench/report/data/results.h"
#include "bench/text/prose.h"
#include "engine/base/clock.h"
#include "engine/tune/job/screening_standings.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { FAILURES_SHOWN = 12 };
static const double REDRAW_SECONDS = 0.2;
static const double PLAIN_SECONDS = 5;

/* 0 unless standard error is a terminal that can redraw a line. */
static int terminal_width(void)
{
    struct winsize size = {0};
    if (!isatty(STDERR_FILENO) || g_strcmp0(g_getenv("TERM"), "dumb") == 0)
        return 0;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

void mb_display_clear(mb_display *display)
{
    if (display->drawn)
        fputs("\r\033[K", stderr);
    display->drawn = false;
}

static char *describe(const mb_progress *progress)
{
    const mb_tuner_job *job = progress->job;
    unsigned left = (unsigned)MIN(progress->seconds_left + 0.5, 1e9);
    GString *line = g_string_new("");
    if (left > 0)
        g_string_printf(line, "[%u:%02u left] ", left / 60, left % 60);
    else
        g_string_assign(line, "[finishing] ");
    g_string_append_printf(line, "%s: %s, %zu tried", job->label, progress->phase,
                           json_array_size(job->results));
    const json_t *best = mb_job_best(job, MB_CONTENDERS);
    if (best)
        g_string_append_printf(line, ", best so far %.3g ns/%s", mb_real(best, "ns"),
                               job->workload->unit);
    return g_string_free(line, FALSE);
}

void mb_display_progress(mb_display *display, const mb_progress *progress)
{
    const mb_device *device = progress->job->device;
    const uint64_t bit = UINT64_C(1) << device->index % 64;
    if (!(display->announced & bit)) {
        display->announced |= bit;
        mb_display_clear(display);
        fprintf(stderr, "Tuning on %s\n", device->label);
    }
    int width = terminal_width();
    if (mb_now() - display->shown_at < (width ? REDRAW_SECONDS : PLAIN_SECONDS))
        return;
    display->shown_at = mb_now();
    display->drawn = width > 0;
    g_autofree char *line = describe(progress);
    if (width)
        fprintf(stderr, "\r%.*s\033[K", width - 1, line);
    else
        fprintf(stderr, "%s\n", line);
}

void mb_display_record(mb_display *display, const json_t *record, const mb_tuner_job *job)
{
    if (!mb_is(record, "type", "candidate") || mb_succeeded(record) ||
        mb_has_status(record, MB_STATUS_DECLINED) || display->failures++ > FAILURES_SHOWN)
        return;
    mb_display_clear(display);
    if (display->failures > FAILURES_SHOWN) {
        fputs("More candidates have failed; the journal has them all.\n", stderr);
        return;
    }
    g_autofree char *knobs = mb_candidate_knobs(record, NULL);
    g_autofree char *subject = g_strdup_printf("%s: the variant %s", job->label, knobs);
    g_autoptr(GString) text = g_string_new("");
    mb_append_wrapped(text, subject);
    fprintf(stderr, "%s  is marked %s: %s\n", text->str, mb_text(record, "status"),
            mb_text(record, "reason"));
}
