#include "bench/session/session.h"

#include "bench/session/tuning.h"
#include "engine/base/clock.h"
#include "engine/base/stop_signal_set.h"
#include "engine/base/text.h"
#include "engine/simulate/walltime.h"

enum { START_FILE_LIMIT = 1 << 30, DEVICES_SHOWN = 8 };

/* Of the time that equal devices work, below which the user is warned. */
static const double LEAST_FILL = 0.8;

/* A deferred tuning is given up if less time than this is left. */
static const double SECONDS_WORTH_TUNING = 120;

/* After sampling for so long, a run of a study tunes rather than keep a borrowed variant. */
static const double SECONDS_ON_BORROWED = 5 * MB_BRIEF_BUDGET;

static bool report_stop(const mb_session *session, const char *cause, mb_error *error)
{
    return mb_fail(error, "stopped by %s, with a checkpoint in %s" MB_REMEDY "To continue, %s",
                   cause, session->folder->path, mb_phrase->repeat);
}

bool mb_study_stopped(const mb_shared_session *study, const char *cause, mb_error *error)
{
    return mb_fail(error, "stopped by %s, with the runs so far in %s" MB_REMEDY "To continue, %s",
                   cause, study->folder, mb_phrase->repeat);
}

void mb_session_watch_walltime(const mb_session *session, const char *doing)
{
    if (!session->listener->guard)
        return;
    const double end = doing ? mb_walltime_end(session->settings, session->ranks->started) : 0;
    g_autofree char *cause = g_strconcat("the walltime while ", doing, NULL);
    mb_error overdue = {0};
    if (end && session->sampled)
        report_stop(session, cause, &overdue);
    else if (end && session->study && session->study->sampled)
        mb_study_stopped(session->study, cause, &overdue);
    else if (end)
        mb_walltime_too_short(session->settings, doing, &overdue);
    session->listener->guard(end, &overdue);
}

void mb_session_clear(mb_session *session)
{
    mb_session_watch_walltime(session, NULL);
    g_free(session->policy.tuning_command);
    json_decref(session->given);
    json_decref(session->settings);
    mb_run_free(session->run);
    mb_folder_release(session->folder);
    if (session->rank_devices)
        g_array_unref(session->rank_devices);
    json_decref(session->knobs);
    json_decref(session->devices);
    json_decref(session->record);
}

static bool locate(const mb_config *config, mb_error *error)
{
    return error->fault == MB_BAD_INPUT && mb_config_locate(config, error);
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

static const mb_rank_device *rank_devices_of(const mb_session *session)
{
    return &g_array_index(session->rank_devices, mb_rank_device, 0);
}

static mb_run_spec spec_of(const mb_config *config, const json_t *problem)
{
    return (mb_run_spec){config->workload, problem, config->space, config->values};
}

bool mb_session_fits(const mb_session *session, const json_t *problem, size_t count,
                     mb_error *error)
{
    const mb_rank_device *rank_devices = rank_devices_of(session);
    json_auto_t *problems = json_pack("[o]", mb_equal_share(problem, count));
    mb_config shared = *session->config;
    shared.problems = problems;
    g_autofree size_t *first_identical = mb_rank_devices_first_identical(rank_devices, count);
    for (size_t i = 0; i < count; i++) {
        if (first_identical[i] != i || mb_config_fits(&shared, &rank_devices[i].device, error))
            continue;
        return count > 1 &&
               mb_error_add_remedy(error, "That is for each of the %zu devices", count);
    }
    return true;
}

static GArray *offers_for(const mb_session *session, const mb_run_spec *spec, mb_error *error)
{
    mb_shared_session *study = session->study;
    if (!study)
        return mb_gather_offers(session->ranks, spec, error);
    if (!study->offers && !(study->offers = mb_gather_offers(session->ranks, spec, error)))
        return NULL;
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(mb_rank_device)),
                               study->offers->data, study->offers->len);
}

static bool assign_devices(mb_session *session, const json_t *problem, mb_error *error)
{
    const mb_run_spec spec = spec_of(session->config, problem);
    g_autoptr(GArray) offers = offers_for(session, &spec, error);
    if (!offers)
        return false;
    if (!mb_drop_unsupported(session->ranks, &spec, offers, error))
        return locate(session->config, error);
    session->rank_devices = mb_assign_devices(session->ranks, &spec, offers, error);
    return session->rank_devices &&
           mb_session_fits(session, problem, session->rank_devices->len, error);
}

bool mb_session_plan(mb_session *session, mb_error *error)
{
    const mb_config *config = session->config;
    if (!config->workload->simulation) {
        mb_refuse(error, "workload" MB_CAUSE "%s can be tuned, but has no simulation",
                  config->workload->name);
        return locate(config, error);
    }
    const char *swept = swept_setting(config);
    if (swept) {
        mb_refuse(error,
                  "problem.%s" MB_CAUSE "only `simulate` takes a list here" MB_REMEDY
                  "Choose one with --set problem.%s=VALUE",
                  swept, swept);
        return locate(config, error);
    }
    session->given = json_copy(json_array_get(config->problems, 0));
    json_t *settings = session->settings = json_copy(json_object_get(config->values, "simulation"));
    mb_session_keep_walkers(session);
    json_auto_t *problem = mb_simulated_problem(config->workload, session->given, settings, error);
    if (!problem)
        return locate(config, error);
    mb_session_watch_walltime(session, "setting up the run");
    if (!assign_devices(session, problem, error))
        return false;
    session->device = &rank_devices_of(session)->device;
    session->run = mb_run_new(config->workload, problem, settings, error);
    return session->run || locate(config, error);
}

static bool read_start(const mb_session *session, mb_error *error)
{
    const mb_run *run = session->run;
    const char *setting = run->method->start_setting;
    const char *path = setting ? mb_text(run->settings, setting) : "";
    if (!*path)
        return true;
    g_autofree char *text = mb_read_text(path, START_FILE_LIMIT, error);
    if (!text)
        return mb_error_blame(error, "simulation.%s", setting) ||
               mb_config_locate(session->config, error);
    return run->method->start_from(run->method_data, text, error) ||
           mb_error_prefix(error, "%s:", path);
}

bool mb_session_renew(mb_session *session, int64_t factor, mb_error *error)
{
    const mb_config *config = session->config;
    json_t *settings = session->settings;
    json_auto_t *plain = mb_simulated_problem(config->workload, session->given, settings, error);
    json_int_t walkers = factor * mb_int(plain, "walkers");
    const double most = mb_setting_named(config->workload->settings, "walkers")->high;
    if ((double)walkers > most)
        return mb_refuse(error,
                         "problem.walkers" MB_CAUSE "the limit is %.0f" MB_REMEDY "Use fewer",
                         most) ||
               locate(config, error);
    json_auto_t *larger = mb_json_with(session->given, "walkers", json_integer(walkers));
    json_auto_t *problem = mb_simulated_problem(config->workload, larger, settings, error);
    if (problem && !mb_workload_check(config->workload, problem, NULL, error))
        return mb_error_in_section(error, "problem") || locate(config, error);
    mb_run_free(session->run);
    session->run = problem ? mb_run_new(config->workload, problem, settings, error) : NULL;
    return session->run ? read_start(session, error) : locate(config, error);
}

bool mb_session_restore(mb_session *session, bool resume, mb_error *error)
{
    if (resume && !mb_run_restore(session->run, session->folder->path, error))
        return false;
    const bool found = session->run->restored;
    if (resume)
        mb_notify(session->listener->notices,
                  found ? "Resuming the run in %s" : "There is no checkpoint in %s",
                  session->folder->path);
    return found || read_start(session, error);
}

bool mb_session_open(mb_session *session, const char *out, bool resume, mb_error *error)
{
    if (!resume && !read_start(session, error))
        return false;
    session->folder =
        mb_folder_claim(out, session->config->name, MB_SIMULATION_FILE, resume, error);
    return session->folder && (!resume || (mb_session_adopt_recorded_settings(session, error) &&
                                           mb_session_restore(session, true, error)));
}

typedef struct {
    mb_session *session;
    mb_watcher *watch;
    void *data;
    mb_error failure;    /* the watcher's */
    uint64_t first_step; /* when the devices were last started */
    double first_s;      /* the run's wall_s then */
    bool paused;         /* for a deferred tuning */
} monitor;

/* A study's sizes differ too much for one winner, and its short runs are not worth a tuning. But a
 * floating-point run could not be repeated if it changed its variant on the way. */
static bool tunes_as_needed(const mb_session *session)
{
    return session->study && !session->run->workload->verified_steps;
}

/* Once it has sampled for as long as a tuning takes, a run has shown that it is not killed early.
 */
static bool tuning_due(const monitor *self)
{
    const mb_variant_policy *policy = &self->session->policy;
    const double sampled = self->session->run->wall_s - self->first_s;
    const bool due = policy->untuned ? sampled >= MB_BRIEF_BUDGET
                                     : policy->borrowed && tunes_as_needed(self->session) &&
                                           sampled >= SECONDS_ON_BORROWED;
    return self->session->device_starts == 1 && due &&
           (!policy->until || policy->until - mb_now() >= SECONDS_WORTH_TUNING);
}

static bool keep_running(const mb_run *run, void *data)
{
    monitor *self = data;
    const mb_listener *listener = self->session->listener;
    listener->sampling(listener->data, run);
    if (run->steps > self->first_step) /* from here on, the loop keeps to the walltime */
        mb_session_watch_walltime(self->session, NULL);
    self->paused = tuning_due(self);
    return self->watch(self->session, self->data, &self->failure) && !*listener->stop &&
           !self->paused;
}

void mb_session_record_walkers(const mb_session *session, const mb_all_devices *all_devices)
{
    for (size_t i = 0; i < mb_all_devices_count(all_devices); i++)
        json_object_set_new(json_array_get(session->devices, i), "walkers",
                            json_integer((json_int_t)mb_all_devices_walkers(all_devices, i)));
}

mb_all_devices *mb_session_start_devices(mb_session *session, size_t count, mb_error *error)
{
    const mb_rank_device *rank_devices = rank_devices_of(session);
    const mb_run *run = session->run;
    session->policy.until = mb_walltime_last_launch(run->settings, session->ranks->started);
    const mb_run_spec spec = spec_of(session->config, run->problem);
    json_auto_t *variants = mb_choose_device_variants(session->ranks, &spec, rank_devices, count,
                                                      &session->policy, error);
    g_autoptr(mb_all_devices) all_devices =
        variants ? mb_start_devices(session->ranks, &spec, rank_devices, variants) : NULL;
    if (!all_devices || !mb_all_devices_distribute(all_devices, run->checkpoint.state, error))
        return NULL;
    session->device_starts++;
    json_decref(session->knobs);
    session->knobs = json_incref(json_array_get(variants, 0));
    json_decref(session->devices);
    session->devices = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(session->devices,
                              json_pack("{si so so si so sO}", "rank", rank_devices[i].rank, "host",
                                        mb_json_string(rank_devices[i].host), "label",
                                        mb_json_string(rank_devices[i].device.label), "units",
                                        (int)rank_devices[i].device.units, "pci",
                                        mb_json_string(rank_devices[i].device.pci), "knobs",
                                        json_array_get(variants, i)));
    mb_session_record_walkers(session, all_devices);
    return g_steal_pointer(&all_devices);
}

/* Identical devices have the same variant. */
static bool repeats_bits(const mb_session *session)
{
    return !session->run->workload->verified_steps ||
           !mb_rank_devices_mixed(rank_devices_of(session), session->rank_devices->len);
}

static void announce(const mb_session *session, const mb_all_devices *all_devices)
{
    const mb_notice_sink notices = session->listener->notices;
    const size_t count = mb_all_devices_count(all_devices);
    const long long walkers = mb_int(session->run->problem, "walkers");
    if (count == 1) {
        mb_notify(notices, "Simulating with %lld walkers on %s", walkers, session->device->label);
        return;
    }
    mb_notify(notices, "Simulating with %lld walkers on %zu devices", walkers, count);
    uint64_t most = 0;
    for (size_t i = 0; i < count; i++) {
        const mb_rank_device *rank_device = &rank_devices_of(session)[i];
        most = MAX(most, mb_all_devices_walkers(all_devices, i));
        if (i < DEVICES_SHOWN)
            mb_notify(notices, "  rank %d on %s: %s", rank_device->rank, rank_device->host,
                      rank_device->device.label);
    }
    if (count > DEVICES_SHOWN)
        mb_notify(notices, "  and %zu more", count - DEVICES_SHOWN);
    double fill = (double)walkers / (double)(most * count);
    if (fill < LEAST_FILL)
        mb_notify(
            session->listener->warnings,
            "The walkers divide so coarsely that equal devices would work %.0f%% of the time. "
            "Use more walkers, or groups of them that divide among the devices",
            100 * fill);
    if (!repeats_bits(session))
        mb_notify(
            session->listener->warnings,
            "These devices round differently, and their shares follow their speed, so another "
            "run will agree with this one only within its errors");
    mb_notify(notices, "If the job is killed, --resume continues from the checkpoint in %s",
              session->folder->path);
}

static bool run_on(mb_session *session, mb_all_devices *all_devices, monitor *watching,
                   mb_error *error)
{
    announce(session, all_devices);
    mb_session_watch_walltime(session, "making the first launch and checkpoint");
    const mb_run_control control = {session->folder->path, session->ranks->started, keep_running,
                                    .data = watching};
    bool ok = mb_run_on_devices(session->run, all_devices, &control, error);
    mb_session_watch_walltime(session, NULL);
    session->sampled = true;
    if (session->study)
        session->study->sampled = true;
    mb_session_record_walkers(session, all_devices);
    return ok || mb_error_add_remedy(
                     error, "Checkpoints already written to %s are whole: %s, on any devices",
                     session->folder->path, mb_phrase->resume);
}

/* True if the run has finished, or has `paused`. */
static bool start_devices_and_run(mb_session *session, mb_watcher *watch, void *data, bool *paused,
                                  mb_error *error)
{
    const mb_run *run = session->run;
    mb_session_watch_walltime(session, "compiling and verifying a variant");
    g_autoptr(mb_all_devices) all_devices =
        mb_session_start_devices(session, session->rank_devices->len, error);
    monitor watching = {session, watch, data, .first_step = run->steps, .first_s = run->wall_s};
    if (!all_devices || !run_on(session, all_devices, &watching, error))
        return false;
    if (watching.failure.fault)
        return mb_error_copy(error, &watching.failure);
    const int own = *session->listener->stop;
    const int stop = own ? own : mb_all_devices_stop_signal(all_devices);
    *paused = watching.paused && !stop;
    session->stopped = !run->finished && !*paused;
    return !session->stopped ||
           report_stop(session, stop ? mb_stop_signal_name(stop) : "the walltime", error);
}

bool mb_session_run(mb_session *session, mb_watcher *watch, void *data, mb_error *error)
{
    bool ok = true;
    session->policy.defer_tuning |= tunes_as_needed(session);
    for (bool paused = !session->run->finished; ok && paused;) {
        ok = start_devices_and_run(session, watch, data, &paused, error);
        session->policy.defer_tuning = false;
        session->policy.retune = !session->policy.untuned;
    }
    mb_session_watch_walltime(session, NULL);
    return ok;
}
