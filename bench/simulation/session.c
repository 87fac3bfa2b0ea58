#include "bench/simulation/session.h"

#include "bench/simulations.h"
#include "bench/winner.h"
#include "engine/base/clock.h"
#include "engine/base/files.h"
#include "engine/device/topology.h"

#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum { START_FILE_LIMIT = 1 << 30, LOG_SECONDS = 30 };

static atomic_int caught; /* any of the driver's threads may take the signal */

void mb_session_clear(mb_session *session)
{
    mb_run_free(session->run);
    mb_config_free(session->config);
    mb_folder_release(session->folder);
    mb_hardware_clear(&session->hardware);
    json_decref(session->knobs);
}

/* For an error that starts with a key and a colon. */
static bool locate(const mb_config *config, mb_error *error)
{
    if (error->fault != MB_BAD_INPUT)
        return false;
    g_autofree char *key = g_strndup(error->text, strcspn(error->text, ":"));
    return mb_config_locate(config, key, error);
}

/* The first setting that has several values, or NULL. */
static const char *swept_setting(const mb_config *config)
{
    const char *name = NULL;
    json_t *values = NULL;
    json_object_foreach (json_object_get(config->values, "problem"), name, values)
        if (json_array_size(values) > 1)
            return name;
    return NULL;
}

bool mb_session_plan(mb_session *session, mb_error *error)
{
    const mb_config *config = session->config;
    const mb_simulation_entry *entry = mb_simulation_for(config->workload);
    if (!entry) {
        mb_refuse(error, "workload: %s can be tuned, but has no simulation",
                  config->workload->name);
        return locate(config, error);
    }
    const char *swept = swept_setting(config);
    if (swept) {
        mb_refuse(error,
                  "problem.%s: a simulation takes one value, not a list. Choose one with --set "
                  "problem.%s=VALUE",
                  swept, swept);
        return locate(config, error);
    }
    json_t *settings = json_object_get(config->values, "simulation");
    json_auto_t *problem =
        entry->simulation->problem(json_array_get(config->problems, 0), settings, error);
    if (!problem)
        return locate(config, error);
    json_array_set(config->problems, 0, problem);
    if (!mb_hardware_find(config, &session->hardware, error))
        return false;
    session->device = session->hardware.chosen.devices->pdata[0];
    const mb_workload *workload = config->workload;
    if (workload->supported && !workload->supported(problem, session->device, error)) {
        g_autofree char *reason = g_strdup(error->text);
        mb_refuse(error, "problem.%s", reason);
        return locate(config, error);
    }
    session->run = mb_run_new(entry->simulation, problem, settings, error);
    return session->run || locate(config, error);
}

static bool read_start(const mb_session *session, mb_error *error)
{
    const mb_run *run = session->run;
    const char *setting = run->simulation->start_setting;
    const char *path = setting ? mb_text(run->settings, setting) : "";
    if (!*path)
        return true;
    g_autofree char *text = mb_read_file(path, START_FILE_LIMIT, NULL, error);
    g_autofree char *key = g_strconcat("simulation.", setting, NULL);
    if (!text)
        return mb_config_locate(session->config, key, error);
    return run->simulation->start_from(run->method, text, error) ||
           mb_error_prefix(error, "%s:", path);
}

bool mb_session_open(mb_session *session, const char *out, const char *marker, bool resume,
                     mb_error *error)
{
    if (!resume && !read_start(session, error))
        return false;
    session->folder = mb_folder_claim(out, session->config->name, marker, resume, error);
    if (!session->folder || !resume)
        return session->folder;
    bool found = false;
    if (!mb_run_restore(session->run, session->folder->path, &found, error))
        return false;
    fprintf(stderr, found ? "Resuming the run in %s\n" : "There is no checkpoint in %s\n",
            session->folder->path);
    return found || read_start(session, error);
}

typedef struct {
    const mb_session *session;
    mb_watcher *watch;
    void *data;
    mb_error failure; /* the watcher's */
    bool terminal;
    double shown;                 /* when progress was last shown */
    double since, fraction_since; /* the start of the span from which time left is judged */
} monitor;

static void show_progress(monitor *self, const mb_run *run, double now)
{
    double fraction = NAN;
    g_autofree char *what = run->simulation->describe(run->method, run->stretch.steps, &fraction);
    g_autoptr(GString) line = g_string_new(what);
    if (!(fraction >= self->fraction_since)) {
        self->since = now;
        self->fraction_since = fraction;
    }
    if (isfinite(fraction))
        g_string_append_printf(line, ", %.0f%%", 100 * fraction);
    if (fraction > self->fraction_since)
        g_string_append_printf(line, ", %.0f s left",
                               (now - self->since) * (1 - fraction) /
                                   (fraction - self->fraction_since));
    fprintf(stderr, self->terminal ? "\r%s; %.3g %ss\033[K" : "%s; %.3g %ss\n", line->str,
            mb_run_updates(run), run->simulation->workload->unit);
    self->shown = now;
}

static bool go_on(const mb_run *run, void *data)
{
    monitor *self = data;
    double now = mb_now();
    if (now - self->shown >= (self->terminal ? 0.25 : LOG_SECONDS))
        show_progress(self, run, now);
    return (!self->watch || self->watch(self->session, self->data, &self->failure)) && !caught;
}

static void catch_signal(int number)
{
    caught = number;
}

static bool run_on(const mb_session *session, mb_instance *instance, monitor *watching,
                   mb_error *error)
{
    struct sigaction action = {.sa_handler = catch_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    (void)signal(SIGXFSZ, SIG_IGN); /* a limit on file sizes is then an error like a full disk */
    fprintf(stderr, "Simulating with %lld walkers on %s\n",
            (long long)mb_int(session->run->problem, "walkers"), session->device->label);
    const mb_run_control control = {session->folder->path, session->started, go_on, watching};
    bool ok = mb_run_continue(session->run, instance, &control, error);
    if (session->run->finished) { /* from here on nothing can be lost */
        (void)signal(SIGINT, SIG_DFL);
        (void)signal(SIGTERM, SIG_DFL);
    }
    if (watching->terminal)
        fputs("\r\033[K", stderr);
    return ok;
}

bool mb_session_run(mb_session *session, mb_watcher *watch, void *data, mb_error *error)
{
    mb_run *run = session->run;
    if (run->finished)
        return true;
    const mb_workload *workload = run->simulation->workload;
    session->knobs =
        mb_winner_knobs(workload, session->config->space, run->problem, session->device, error);
    g_autoptr(mb_queue) queue = session->knobs ? mb_queue_open(session->device, error) : NULL;
    if (!queue)
        return false;
    mb_pin_near(session->device);
    g_autoptr(mb_instance) instance =
        mb_instance_new(queue, NULL, workload, run->problem, session->knobs, error);
    monitor watching = {session,
                        watch,
                        data,
                        .terminal = isatty(STDERR_FILENO),
                        .shown = mb_now(),
                        .fraction_since = NAN};
    if (!instance || !run_on(session, instance, &watching, error))
        return false;
    if (watching.failure.fault)
        return mb_fail(error, "%s", watching.failure.text);
    const char *cause = !caught ? "the walltime" : caught == SIGINT ? "SIGINT" : "SIGTERM";
    return run->finished ||
           mb_fail(error,
                   "stopped by %s, with a checkpoint in %s. To go on, repeat the command with "
                   "--resume",
                   cause, session->folder->path);
}
