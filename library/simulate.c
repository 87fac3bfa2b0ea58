/* Running a job's simulation into a folder, as `muca-bench simulate --resume` would. */
#include "bench/session/simulation_record.h"
#include "bench/session/walker_advice.h"
#include "engine/base/clock.h"
#include "engine/base/text.h"
#include "library/job.h"

/* The library has no MPI. It has no alarm either, which would come on another thread. */
static mb_ranks only_rank(muca_job *job)
{
    const mb_rank_hooks hooks = {
        .choose_variant = mb_variant_for, .context = job, .warnings = job->listener.warnings};
    return (mb_ranks){.service = {.ranks = 1,
                                  .hooks = hooks,
                                  .devices = job->hardware.all,
                                  .guest = {job->config->workload, mb_device_of(job)}},
                      .started = mb_now()};
}

static bool conclude(muca_job *job, const mb_session *session, mb_error *error)
{
    const mb_findings *findings = job->findings = mb_simulation_conclude(session, error);
    for (size_t i = 0; findings && i < json_array_size(findings->warnings); i++)
        mb_notify(job->listener.warnings, "%s",
                  json_string_value(json_array_get(findings->warnings, i)));
    if (findings)
        mb_advise_on_walkers(session, findings);
    job->stop = 0; /* there is nothing left to stop */
    return findings && (!findings->failure.fault || mb_error_copy(error, &findings->failure));
}

static bool simulate(muca_job *job, const char *folder, mb_error *error)
{
    if (!folder)
        return mb_refuse(error, "a simulation needs a folder, for its checkpoints and results");
    mb_ranks ranks = only_rank(job);
    mb_config as_given = *job->config;
    as_given.problems = job->given;
    g_auto(mb_session) session = {&as_given, &job->listener, &ranks, .to_resume = folder,
                                  .policy = {.tuning_command = g_strdup("muca_tune")}};
    if (mb_session_plan(&session, error) && mb_session_open(&session, folder, true, error) &&
        mb_simulation_check_folder(&session, NULL, error) && mb_simulation_sample(&session, error))
        return conclude(job, &session, error);
    if (session.stopped)
        job->stop = MB_STOPPED_BY_LISTENER; /* the walltime gives MUCA_STOPPED too */
    return false;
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
