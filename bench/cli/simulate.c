/* The `simulate` command, which runs a config's simulation and writes its results. */
#include "bench/cli/command.h"
#include "bench/config/yaml.h"
#include "bench/registry/workloads.h"
#include "bench/report/pages/simulation_report.h"
#include "bench/session/simulation_record.h"
#include "bench/session/walker_advice.h"
#include "bench/terminal/command_line.h"
#include "bench/terminal/launch_ranks.h"
#include "bench/terminal/stop_signals.h"
#include "bench/terminal/terminal.h"
#include "engine/simulate/walltime.h"

static gboolean resume, no_figures;

static const GOptionEntry options[] = {
    {"resume", 0, 0, G_OPTION_ARG_NONE, &resume,
     "Resume from the checkpoint in --out, or of this config's last run", NULL},
    {"no-figures", 0, 0, G_OPTION_ARG_NONE, &no_figures,
     "Leave the figures and the page to 'muca-bench report'", NULL},
    {0},
};

static bool conclude(const mb_session *session, mb_error *error)
{
    const char *folder = session->folder->path;
    g_autofree char *unsaved = g_strdup_printf(
        ", with a checkpoint of the finished run in %s. To analyse it, repeat the command with "
        "--resume",
        folder);
    mb_abort_on_stop_signals(unsaved);
    mb_terminal_clear();
    g_autoptr(mb_findings) findings = mb_simulation_conclude(session, error);
    if (!findings)
        return false;

    mb_simulation_print(session->run->method->report, session->record, findings);
    (void)fflush(stdout);
    for (size_t i = 0; i < json_array_size(findings->warnings); i++)
        fprintf(stderr, "warning: %s\n", json_string_value(json_array_get(findings->warnings, i)));
    mb_advise_on_walkers(session, findings);
    mb_session_watch_walltime(session, "writing the report");
    const double until = mb_walltime_last_launch(session->run->settings, session->ranks->started);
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
    mb_abort_on_stop_signals(" before the run began");
    g_autoptr(mb_config) config =
        mb_config_read(arguments->words[0], arguments, mb_simulation_keys, error);
    if (!config)
        return false;
    g_autofree char *earlier =
        resume ? mb_folder_to_resume(arguments->out, config->name, MB_SIMULATION_FILE) : NULL;
    g_auto(mb_session)
        session = {config, &mb_terminal, ranks, .to_resume = earlier,
                   .policy = {tuning_command(config, arguments), .defer_tuning = resume}};
    if (!mb_session_plan(&session, error) ||
        !mb_session_open(&session, arguments->out, resume, error) ||
        !mb_simulation_check_folder(&session, mb_workloads, error))
        return false;
    mb_catch_stop_signals();
    return mb_simulation_sample(&session, error) && conclude(&session, error);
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
