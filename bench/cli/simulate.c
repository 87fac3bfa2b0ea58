/* The `simulate` command, which runs a config's simulation and writes its results. */
#include "bench/cli/command.h"
#include "bench/config/yaml.h"
#include "bench/registry/workloads.h"
#include "bench/report/pages/simulation_report.h"
#include "bench/session/launch_ranks.h"
#include "bench/session/simulation_record.h"
#include "bench/session/stop_signals.h"
#include "bench/session/variant_choice.h"
#include "engine/base/table.h"
#include "engine/simulate/walltime.h"

static gboolean resume, no_figures;

static const GOptionEntry options[] = {
    {"resume", 0, 0, G_OPTION_ARG_NONE, &resume,
     "Resume from the checkpoint in --out, or of this config's last run", NULL},
    {"no-figures", 0, 0, G_OPTION_ARG_NONE, &no_figures,
     "Leave the figures and the page to 'muca-bench report'", NULL},
    {0},
};

/* What the folder shows of a run that is under way. */
typedef struct {
    json_t *record;
    unsigned device_starts; /* that are on record */
    size_t rows_kept;       /* the run's, when its rows were last looked at */
} partial_results;

static size_t rows_in_folder(const mb_session *session)
{
    g_autofree char *path = g_build_filename(session->folder->path, "thermo.csv", NULL);
    g_autoptr(mb_csv) csv = mb_csv_read(path, "beta", NULL);
    return csv ? mb_csv_rows(csv) : 0;
}

/* Only rows that a checkpoint holds are written, so a resumed run repeats them. A run that is being
 * lengthened keeps its earlier table until it has as many rows again. */
static bool write_rows(partial_results *self, const mb_session *session, mb_error *error)
{
    const mb_run *run = session->run;
    if (run->finished || run->rows_kept == self->rows_kept ||
        run->rows_kept != run->method->rows_done(run->method_data))
        return true;
    self->rows_kept = run->rows_kept;
    g_autoptr(mb_findings) findings = mb_run_analyse(session->run, mb_standard_error, error);
    if (!findings)
        return false;
    const mb_result_table *thermo = mb_findings_find(findings, "thermo");
    return !thermo || mb_result_table_rows(thermo) < MAX(rows_in_folder(session), 1) ||
           mb_simulation_record_write(self->record, session, findings, error);
}

/* The device and the variant are on record before the first launch, in case the run is killed. */
static bool keep_record(const mb_session *session, void *data, mb_error *error)
{
    partial_results *self = data;
    if (self->device_starts == session->device_starts)
        return write_rows(self, session, error);
    self->device_starts = session->device_starts;
    mb_simulation_record_session(self->record, session);
    return mb_simulation_record_write(self->record, session, NULL, error);
}

static bool conclude(mb_session *session, json_t *record, mb_error *error)
{
    const char *folder = session->folder->path;
    g_autofree char *unsaved = g_strdup_printf(
        ", with a checkpoint of the finished run in %s. To analyse it, repeat the command with "
        "--resume",
        folder);
    mb_abort_on_stop_signals(unsaved);
    mb_session_watch_walltime(session, "analysing the finished run");
    g_autoptr(mb_findings) findings = mb_run_analyse(session->run, mb_standard_error, error);
    if (!findings || !mb_simulation_record_write(record, session, findings, error))
        return false;

    mb_simulation_print(session->run->method->report, record, findings);
    (void)fflush(stdout);
    for (size_t i = 0; i < json_array_size(findings->warnings); i++)
        fprintf(stderr, "warning: %s\n", json_string_value(json_array_get(findings->warnings, i)));
    mb_session_watch_walltime(session, "writing the report");
    const double until = mb_walltime_last_launch(session->run->settings, session->started);
    if (!no_figures && !mb_simulation_report(folder, folder, 0, until, error))
        return false;
    mb_catch_stop_signals(); /* nothing is left to stop */
    fprintf(stderr, "The results are in %s\n", folder);
    return !findings->failure.fault || mb_error_copy(error, &findings->failure);
}

/* Only with a `simulation` section does `tune` take the problem as the simulation runs it. */
static char *tuning_command(const mb_config *config, const mb_arguments *arguments)
{
    g_autoptr(GPtrArray) sets = g_ptr_array_new();
    if (!mb_node_get(config->document->root, "simulation"))
        g_ptr_array_add(sets, "simulation={}");
    for (char **set = arguments->sets; set && *set; set++)
        g_ptr_array_add(sets, *set);
    g_ptr_array_add(sets, NULL);
    return mb_tuning_command(arguments->words[0], &(mb_arguments){.device = arguments->device,
                                                                  .sets = (char **)sets->pdata});
}

static bool run_on_leader(mb_ranks *ranks, const void *data, mb_error *error)
{
    const mb_arguments *arguments = data;
    g_auto(mb_session) session = {.ranks = ranks, .started = ranks->started};
    mb_abort_on_stop_signals(" before the run began");
    session.config = mb_config_read(arguments->words[0], arguments, mb_simulation_keys, error);
    if (!session.config || !mb_session_plan(&session, error) ||
        !mb_session_open(&session, arguments->out, resume, error) ||
        !mb_simulation_check_folder(&session, mb_workloads, error))
        return false;
    mb_catch_stop_signals();
    session.policy =
        (mb_variant_policy){tuning_command(session.config, arguments), .defer_tuning = resume};
    json_auto_t *record = mb_simulation_record_new(&session);
    partial_results shown = {.record = record};
    if (mb_session_run(&session, keep_record, &shown, error))
        return conclude(&session, record, error);
    mb_error unwritten = {0};
    if (!write_rows(&shown, &session, &unwritten))
        fprintf(stderr, "%s\n", unwritten.text);
    if (session.knobs)
        mb_simulation_record_write(record, &session, NULL, NULL);
    return false;
}

static bool run(const mb_arguments *arguments, mb_error *error)
{
    return mb_run_on_ranks(run_on_leader, arguments, error);
}

const mb_command mb_command_simulate = {
    .name = "simulate",
    .usage = "CONFIG",
    .summary = "Run the physics with the best known variant",
    .options = options,
    .min_words = 1,
    .max_words = 1,
    .run = run,
};
