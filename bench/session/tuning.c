#include "bench/session/tuning.h"

#include "engine/base/clock.h"
#include "engine/base/os.h"
#include "engine/base/stop_signal_set.h"
#include "engine/base/ticker.h"
#include "engine/device/cache_fallback.h"
#include "engine/device/topology.h"
#include "engine/sensors/energy_meter.h"
#include "engine/tune/job/variant_lists.h"
#include "engine/tune/job/verify_variants.h"

bool mb_hardware_find(const mb_config *config, bool guest, mb_notice_sink warnings,
                      mb_hardware *hardware, mb_error *error)
{
    if (!guest)
        mb_limit_cpu_threads(1);
    if (!mb_devices_find(&hardware->all, error) ||
        !mb_select_configured(&hardware->all, config->values, &hardware->chosen, error))
        return false;
    if (hardware->chosen.notice)
        mb_notify(warnings, "%s", hardware->chosen.notice);
    if (guest)
        g_ptr_array_set_size(hardware->chosen.devices, 1);
    for (guint i = 0; i < hardware->chosen.devices->len; i++) {
        mb_device *device = hardware->chosen.devices->pdata[i];
        if (guest && g_str_equal(device->runtime, "PoCL") && !mb_check_pocl_cache(error))
            return false;
        mb_device_probe_images(device);
        if (!mb_config_fits(config, device, error))
            return false;
    }
    return true;
}

void mb_hardware_clear(mb_hardware *hardware)
{
    mb_selection_clear(&hardware->chosen);
    mb_devices_clear(&hardware->all);
}

mb_worker_setup mb_own_workers(const json_t *values)
{
    static const char *const argv[] = {"muca-bench", "worker", NULL};
    return (mb_worker_setup){.program = mb_own_program(),
                             .argv = argv,
                             .compile_deadline = mb_real(values, "compile_deadline"),
                             .run_deadline = mb_real(values, "run_deadline")};
}

mb_tuning mb_tuning_of(const mb_config *config, const mb_hardware *hardware)
{
    const json_t *values = config->values;
    mb_tuning tuning = {
        .workload = config->workload,
        .problems = config->problems,
        .space = config->space,
        .methods = config->methods,
        .method_count = config->parts ? config->parts->len : 0,
        .goal = json_object_get(values, "methods") ? mb_text(values, "rank_by") : NULL,
        .target = mb_real(values, "target_error"),
        .devices = (const mb_device *const *)hardware->chosen.devices->pdata,
        .device_count = hardware->chosen.devices->len,
        .notice = hardware->chosen.notice,
        .budget = mb_real(values, "budget"),
        .evaluations = (size_t)mb_int(values, "evaluations"),
        .seed = (uint32_t)mb_int(values, "search_seed"),
        .baseline = !json_object_get(values, "suite"),
        .coverage = mb_flag(values, "coverage"),
        .minimise_energy = mb_is(values, "objective", "energy"),
        .floor_space = mb_flag(values, "floors") ? mb_variants_read : NULL,
        .worker = mb_own_workers(values),
    };
    mb_strategy_named(mb_text(values, "search"), &tuning.strategy, NULL);
    return tuning;
}

void mb_tuning_session_clear(mb_tuning_session *session)
{
    mb_journal_close(session->journal);
    mb_folder_release(session->folder);
    mb_tuner_free(session->tuner);
    mb_stopwatch_free(session->stopwatch);
}

static void halt_if_due(void *context)
{
    mb_tuning_session *session = context;
    if (!session->stopwatch)
        return;
    const double asleep =
        mb_now() - session->started - mb_stopwatch_read(session->stopwatch).seconds;
    if (*session->listener->stop || asleep > MAX(session->tuning.budget, MB_BRIEF_BUDGET) / 4)
        session->halt = 1;
}

static bool take_record(void *context, json_t *record, const mb_tuner_job *job, mb_error *error)
{
    mb_tuning_session *session = context;
    if (mb_is(record, "cause", "device"))
        g_strlcpy(session->trouble, mb_text(record, "text"), sizeof session->trouble);
    session->listener->record(session->listener->data, record, job);
    halt_if_due(session);
    return !session->journal || mb_journal_write(session->journal, record, error);
}

static void take_progress(void *context, const mb_progress *progress)
{
    mb_tuning_session *session = context;
    const mb_device *device = progress->job->device;
    const uint64_t bit = UINT64_C(1) << device->index % 64;
    if (!(session->announced & bit))
        mb_notify(session->listener->notices, "%s on %s",
                  session->tuning.retime ? "Timing" : "Tuning", device->label);
    session->announced |= bit;
    session->listener->tuning(session->listener->data, progress);
    halt_if_due(session);
}

static bool check_energy_objective(const mb_tuning *tuning, mb_error *error)
{
    if (tuning->goal)
        return mb_refuse(error, "objective" MB_CAUSE "`methods` are ranked by their time to "
                                "solution" MB_REMEDY "Tune each method's workload by itself");
    g_autofree char *cpus = mb_binding();
    for (size_t i = 0; i < tuning->device_count; i++) {
        g_autoptr(mb_sensors) sensors = mb_sensors_open(tuning->devices[i], cpus);
        mb_error trouble = {0};
        if (!mb_energy_counter_works(sensors, &trouble))
            return mb_refuse(error,
                             "objective" MB_CAUSE "energy cannot be measured on %s: %s" MB_REMEDY
                             "%s. Or use 'objective: time'",
                             tuning->devices[i]->label, trouble.cause, trouble.remedy);
    }
    return true;
}

bool mb_tuning_plan(mb_tuning_session *session, mb_error *error)
{
    if (session->tuning.minimise_energy && !check_energy_objective(&session->tuning, error))
        return session->config && mb_config_locate(session->config, error);
    session->tuning.record = take_record;
    session->tuning.progress = take_progress;
    session->tuning.context = session;
    session->tuner = mb_tuner_new(&session->tuning, error);
    const json_t *skipped = session->tuner ? mb_tuner_skipped(session->tuner) : NULL;
    for (size_t i = 0; i < json_array_size(skipped); i++)
        mb_notify(session->listener->warnings, "%s", json_string_value(json_array_get(skipped, i)));
    return session->tuner != NULL;
}

static void keep_answer(void *kept, G_GNUC_UNUSED const json_t *knobs, const json_t *answer)
{
    *(json_t **)kept = json_deep_copy(answer);
}

bool mb_tuning_try_users_kernel(const mb_tuning_session *session, mb_error *error)
{
    const mb_config *config = session->config;
    if (!config->custom)
        return true;
    const mb_tuner_job *job = mb_tuner_jobs(session->tuner)->pdata[0];
    json_auto_t *baseline = mb_job_baseline(job, NULL);
    json_auto_t *list = json_array();
    mb_variants_add(list, mb_variant_runnable(job, baseline));
    json_auto_t *answer = NULL;
    mb_verify_variants(&session->tuning.worker, job, list, false, keep_answer, &answer);
    mb_error reason;
    mb_error_of_answer(&reason, answer);
    if (mb_has_status(answer, MB_STATUS_FAILED) && reason.fault == MB_BAD_INPUT)
        return mb_error_copy(error, &reason) || mb_config_locate(config, error);
    if (!mb_has_status(answer, MB_STATUS_BUILD_FAILED))
        return true;
    mb_notify(session->listener->warnings, "%s", mb_text(answer, "log"));
    g_autofree char *knobs = mb_assignments(json_array_get(list, 0), NULL);
    return mb_refuse(error, "%s (with %s)" MB_REMEDY "Mend the kernel, or rule this variant out",
                     mb_text(answer, "reason"), knobs);
}

/* A run that was killed in its first line has left nothing to resume. */
static bool restore(const mb_tuning_session *session, mb_error *error)
{
    const char *folder = session->folder->path;
    if (mb_journal_lacks_first_record(folder))
        return true;
    json_auto_t *records = mb_journal_read(folder, error);
    bool damaged = false;
    for (size_t i = 0; i < json_array_size(records); i++) {
        const char *damage = mb_journal_damage(json_array_get(records, i));
        if (damage)
            mb_notify(session->listener->file_warnings, "%s", damage);
        damaged |= damage != NULL;
    }
    if (!records || mb_tuner_resume(session->tuner, records, error))
        return records != NULL;
    if (damaged)
        mb_refuse(
            error,
            "its damaged journal does not match the plan, so none of its results can be reused");
    return mb_error_prefix(error, "cannot resume the run in %s: ", folder);
}

bool mb_tuning_open(mb_tuning_session *session, const char *out, bool resume, mb_error *error)
{
    const mb_listener *listener = session->listener;
    const char *name = session->config->name;
    const mb_folder *folder = session->folder =
        mb_folder_claim(out, name, MB_JOURNAL_FILE, resume, error);
    if (folder && resume && !folder->resumed)
        mb_notify(listener->notices, "There is no run to resume, so a new one begins in %s",
                  folder->path);
    if (!folder || !folder->resumed)
        return folder != NULL;
    if (restore(session, error)) {
        mb_notify(listener->notices,
                  mb_tuning_complete(session)
                      ? "The run in %s is finished. To tune again, leave out --resume"
                      : "Resuming the run in %s",
                  folder->path);
        return true;
    }
    error->fault = MB_BAD_INPUT;
    if (out)
        return mb_error_add_remedy(error, "Begin a new run in another folder%s",
                                   mb_phrase->folder_option);
    mb_error_add_remedy(error, "A new run begins");
    mb_notify(listener->file_warnings, "%s", error->text);
    g_clear_pointer(&session->folder, mb_folder_release);
    session->folder = mb_folder_claim(NULL, name, MB_JOURNAL_FILE, false, error);
    return session->folder != NULL;
}

bool mb_tuning_run(mb_tuning_session *session, const char *command, mb_error *error)
{
    const mb_config *config = session->config;
    if (!session->folder)
        return mb_tuner_run(session->tuner, error);
    mb_journal *journal = session->journal = mb_journal_open(session->folder->path, error);
    return journal &&
           mb_journal_begin(journal, command, config->name, config->text, config->values, error) &&
           mb_tuner_run(session->tuner, error) &&
           mb_journal_end(journal, mb_now() - session->started, mb_tuning_complete(session), error);
}

bool mb_tuning_run_awake(mb_tuning_session *session, mb_error *error)
{
    session->stopwatch = mb_stopwatch_start();
    session->started = mb_now();
    session->tuning.worker.stop = &session->halt;
    mb_ticker *ticker = mb_ticker_start(halt_if_due, session);
    const bool ok = mb_tuner_run(session->tuner, error);
    mb_ticker_stop(ticker);
    return ok;
}

bool mb_tuning_complete(const mb_tuning_session *session)
{
    const GPtrArray *jobs = mb_tuner_jobs(session->tuner);
    for (guint i = 0; i < jobs->len; i++)
        if (!((const mb_tuner_job *)jobs->pdata[i])->verdict)
            return false;
    return true;
}

bool mb_tuning_succeeded(const mb_tuning_session *session, mb_error *error)
{
    const int stop = *session->listener->stop;
    if (!mb_tuning_complete(session))
        return stop ? mb_fail(error, "interrupted by %s", mb_stop_signal_name(stop))
                    : mb_fail(error, "%s", session->trouble);
    const GPtrArray *jobs = mb_tuner_jobs(session->tuner);
    for (guint i = 0; i < jobs->len; i++) {
        const mb_tuner_job *job = jobs->pdata[i];
        if (!job->floor_of && !mb_job_verdict_candidate(job, "winner"))
            return mb_fail(error, "no verified winner for %s on %s: %s", job->label,
                           job->device->label, mb_job_failure_reason(job));
    }
    return true;
}
