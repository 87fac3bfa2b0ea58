/* Running a job's simulation into a folder, as `muca-bench simulate --resume` would. */
#include "bench/session/simulation_record.h"
#include "engine/base/clock.h"
#include "engine/base/text.h"
#include "engine/simulate/walltime.h"
#include "library/job.h"

#include <math.h>

enum { START_FILE_LIMIT = 1 << 30 };

static bool keep_running(const mb_run *run, void *data)
{
    muca_job *job = data;
    double fraction = NAN;
    g_autofree char *what = run->method->describe(run->method_data, run->segment.steps, &fraction);
    g_autofree char *text =
        isfinite(fraction) ? g_strdup_printf("%s, %.0f%%", what, 100 * fraction) : g_strdup(what);
    mb_notify_listener(job, text, false);
    return !job->stop;
}

static void warn(void *job, const char *text)
{
    mb_notify_listener(job, text, true);
}

static bool restore_or_start(const mb_session *session, mb_error *error)
{
    mb_run *run = session->run;
    const char *folder = session->folder->path;
    if (!mb_run_restore(run, folder, error))
        return false;
    if (run->restored)
        return true;
    if (!mb_simulation_check_folder(session, NULL, error))
        return false;
    const char *path = mb_text(run->settings, run->method->start_setting);
    g_autofree char *text = *path ? mb_read_text(path, START_FILE_LIMIT, error) : NULL;
    return !*path || (text && (run->method->start_from(run->method_data, text, error) ||
                               mb_error_prefix(error, "%s:", path)));
}

static bool sample(muca_job *job, mb_session *session, json_t *record, mb_error *error)
{
    mb_run *run = session->run;
    const double until = mb_walltime_last_launch(run->settings, session->started);
    if (!mb_find_variant(job, until, error)) {
        if (job->stop || !until || mb_now() < until)
            return false;
        job->stop = 1;
        return mb_walltime_too_short(run->settings, "compiling and verifying a variant", error);
    }
    session->knobs = job->knobs;
    mb_simulation_record_session(record, session);
    g_autoptr(mb_queue) queue = mb_queue_open(job->device, error);
    g_autoptr(mb_instance) instance =
        queue ? mb_instance_new(queue, NULL, &job->model->workload, run->problem, job->knobs, error)
              : NULL;
    const mb_run_control control = {.folder = session->folder->path,
                                    .started = session->started,
                                    .should_continue = keep_running,
                                    .data = job};
    if (!instance || !mb_simulation_record_write(record, session, NULL, error) ||
        !mb_run_continue(run, instance, &control, error))
        return false;
    if (run->finished || !mb_simulation_record_write(record, session, NULL, error))
        return run->finished;
    mb_fail(error,
            "stopped by the %s, with a checkpoint in %s" MB_REMEDY
            "To continue, simulate into it again",
            job->stop ? "listener" : "walltime", session->folder->path);
    job->stop = 1;
    return false;
}

static bool conclude(muca_job *job, const mb_session *session, json_t *record, mb_error *error)
{
    mb_findings *findings = job->findings =
        mb_run_analyse(session->run, session->notice_sink, error);
    if (!findings)
        return false;
    for (size_t i = 0; i < json_array_size(findings->warnings); i++)
        mb_notify_listener(job, json_string_value(json_array_get(findings->warnings, i)), true);
    job->stop = 0; /* there is nothing left to stop */
    return mb_simulation_record_write(record, session, findings, error) &&
           (!findings->failure.fault || mb_error_copy(error, &findings->failure));
}

static bool simulate(muca_job *job, const char *path, mb_error *error)
{
    double started = mb_now();
    if (!path)
        return mb_refuse(error, "a simulation needs a folder, for its checkpoints and results");
    g_autoptr(mb_run) run = mb_run_new(&job->model->workload, mb_problem_of(job),
                                       json_object_get(job->config->values, "simulation"), error);
    g_autoptr(mb_folder) folder =
        run ? mb_folder_claim(path, NULL, MB_SIMULATION_FILE, true, error) : NULL;
    mb_session session = {.config = job->config,
                          .run = run,
                          .folder = folder,
                          .device = job->device,
                          .started = started,
                          .notice_sink = {warn, job}};
    if (!folder || !restore_or_start(&session, error))
        return false;
    json_auto_t *record = mb_simulation_record_new(&session);
    return (run->finished || sample(job, &session, record, error)) &&
           conclude(job, &session, record, error);
}

bool muca_simulate(muca_job *job, const char *folder, muca_error *error)
{
    mb_error cause = {0};
    job->stop = 0;
    g_clear_pointer(&job->findings, mb_findings_free);
    return simulate(job, folder, &cause) || mb_to_public_error(&cause, job->stop, error);
}

size_t muca_column(const muca_job *job, const char *table, const char *column, double *values,
                   size_t room)
{
    const mb_result_table *series = job->findings ? mb_findings_find(job->findings, table) : NULL;
    int index = series ? mb_word_index(column, (const char *const *)series->columns) : -1;
    if (index < 0)
        return 0;
    for (size_t row = 0; row < MIN(room, mb_result_table_rows(series)); row++)
        values[row] = mb_result_table_row(series, row)[index];
    return mb_result_table_rows(series);
}
