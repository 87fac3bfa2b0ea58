#include "bench/terminal/terminal.h"

#include "bench/terminal/command_line.h"
#include "bench/terminal/stop_signals.h"
#include "bench/text/escape.h"
#include "bench/text/prose.h"
#include "engine/base/clock.h"
#include "engine/base/ticker.h"
#include "engine/tune/job/screening_standings.h"

#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { FAILURES_SHOWN = 12 };

/* Seconds between two lines of progress: on a terminal, and in the log of a tuning or a simulation.
 */
static const double REDRAW_SECONDS = 0.2, TUNING_LOG_SECONDS = 5, SAMPLING_LOG_SECONDS = 30;

/* Seconds before the walltime ends, in which the process can still exit. */
static const double EXIT_SECONDS = 0.15;

static atomic_bool drawn;       /* the cursor is on our line */
static _Atomic double shown_at; /* when the last line of progress was shown */

/* A run's pace is judged from its wall_s and its fraction done, when that last fell. */
static double since = NAN, fraction_since = NAN;
static char run_title[256]; /* ends with its punctuation, or is empty */

/* 0 unless standard error is a terminal that can redraw a line. */
static int terminal_width(void)
{
    struct winsize size = {0};
    if (!isatty(STDERR_FILENO) || g_strcmp0(g_getenv("TERM"), "dumb") == 0)
        return 0;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

void mb_terminal_clear(void)
{
    if (atomic_exchange(&drawn, false))
        fputs("\r\033[K", stderr);
}

static void print_line(G_GNUC_UNUSED void *listener, const char *sentence)
{
    mb_terminal_clear();
    fprintf(stderr, "%s\n", sentence);
}

static void print_file_warning(G_GNUC_UNUSED void *listener, const char *sentence)
{
    mb_terminal_clear();
    mb_notice("%s", sentence);
}

static bool is_due(double log_seconds)
{
    return mb_now() - shown_at >= (terminal_width() ? REDRAW_SECONDS : log_seconds);
}

static void draw(const GString *line)
{
    const int width = terminal_width();
    if (width)
        fprintf(stderr, "\r%.*s\033[K", width - 1, line->str);
    else
        fprintf(stderr, "%s\n", line->str);
    drawn = width > 0;
    shown_at = mb_now();
}

static void show_tuning(G_GNUC_UNUSED void *data, const mb_progress *progress)
{
    if (!is_due(TUNING_LOG_SECONDS))
        return;
    const mb_tuner_job *job = progress->job;
    unsigned left = (unsigned)MIN(progress->seconds_left + 0.5, 1e9);
    g_autoptr(GString) line = g_string_new("");
    if (left > 0)
        g_string_printf(line, "[%u:%02u left] ", left / 60, left % 60);
    else
        g_string_assign(line, "[finishing] ");
    g_string_append_printf(line, "%s: %s", job->label, progress->phase);
    if (json_array_size(job->results) > 0)
        g_string_append_printf(line, ", %zu tried", json_array_size(job->results));
    const json_t *best = mb_job_best(job, MB_CONTENDERS);
    if (best)
        g_string_append_printf(line, ", best so far %.3g ns/%s", mb_real(best, "ns"),
                               job->workload->unit);
    draw(line);
}

void mb_terminal_begin_run(const char *title)
{
    mb_terminal_clear();
    fprintf(stderr, "%s\n", title);
    g_snprintf(run_title, sizeof run_title, "%s: ", title);
    since = fraction_since = NAN;
}

static void show_sampling(G_GNUC_UNUSED void *data, const mb_run *run)
{
    if (isnan(since)) {
        since = run->wall_s;
        shown_at = mb_now();
    }
    if (!is_due(SAMPLING_LOG_SECONDS))
        return;
    double fraction = NAN;
    g_autoptr(GString) line = g_string_prepend(mb_run_describe(run, &fraction), run_title);
    if (!(fraction >= fraction_since)) {
        since = run->wall_s;
        fraction_since = fraction;
    }
    if (fraction > fraction_since)
        g_string_append_printf(line, ", %.0f s left",
                               (run->wall_s - since) * (1 - fraction) /
                                   (fraction - fraction_since));
    g_string_append_printf(line, "; %.3g %ss", run->updates, run->workload->unit);
    draw(line);
}

static void show_failure(const json_t *record, const mb_tuner_job *job)
{
    static atomic_uint failures;
    const unsigned count = mb_is_failed_candidate(record) ? ++failures : 0;
    if (count == FAILURES_SHOWN + 1)
        print_line(NULL, "More candidates have failed; the journal has them all.");
    if (count == 0 || count > FAILURES_SHOWN)
        return;
    g_autofree char *knobs = mb_assignments(mb_knobs_of(record), NULL);
    g_autofree char *subject = g_strdup_printf("%s: the variant %s", job->label, knobs);
    g_autoptr(GString) text = g_string_new("");
    mb_append_wrapped(text, subject);
    g_string_append_printf(text, "  is marked %s: %s", mb_text(record, "status"),
                           mb_text(record, "reason"));
    print_line(NULL, text->str);
}

void mb_terminal_take_record(G_GNUC_UNUSED void *data, json_t *record, const mb_tuner_job *job)
{
    if (!mb_is_failed_candidate(record))
        return;
    g_autofree char *command =
        mb_reproduce_command(job, mb_knobs_of(record), mb_walkers_of(record));
    json_object_set_new(record, "reproduce", mb_json_string(command));
    show_failure(record, job);
}

/* A simulation's tuning has no report, which would show these warnings. */
static void show_record(G_GNUC_UNUSED void *data, json_t *record, const mb_tuner_job *job)
{
    show_failure(record, job);
    if (mb_is(record, "cause", "device") || mb_is(record, "cause", "store"))
        print_line(NULL, mb_text(record, "text"));
}

static void give_up(void *message)
{
    mb_terminal_clear();
    mb_abort_all_ranks(message);
}

static void guard(double end, const mb_error *overdue)
{
    static mb_ticker *ticker;
    static mb_error kept;
    mb_ticker_stop(ticker);
    kept = *overdue;
    ticker = end ? mb_ticker_start_after(end - EXIT_SECONDS - mb_now(), give_up, kept.text) : NULL;
}

const mb_listener mb_terminal = {.notices = {.hear = print_line},
                                 .warnings = {.hear = print_line},
                                 .file_warnings = {.hear = print_file_warning},
                                 .stop = &mb_stop_signal,
                                 .record = show_record,
                                 .tuning = show_tuning,
                                 .sampling = show_sampling,
                                 .guard = guard};
