/* The `simulate` command, which runs a config's simulation or study, and writes the results. */
#include "bench/cli/command.h"
#include "bench/config/yaml.h"
#include "bench/folders/report_folder.h"
#include "bench/folders/study_folder.h"
#include "bench/registry/workloads.h"
#include "bench/report/pages/simulation_report.h"
#include "bench/report/pages/study_report.h"
#include "bench/session/simulation_record.h"
#include "bench/session/study_session.h"
#include "bench/session/walker_advice.h"
#include "bench/terminal/command_line.h"
#include "bench/terminal/launch_ranks.h"
#include "bench/terminal/stop_signals.h"
#include "bench/terminal/terminal.h"
#include "bench/text/escape.h"
#include "bench/text/prose.h"
#include "engine/base/clock.h"
#include "engine/simulate/walltime.h"

static gboolean resume, no_figures;

static const GOptionEntry options[] = {
    {"resume", 0, 0, G_OPTION_ARG_NONE, &resume,
     "Resume from the checkpoint in --out, or of this config's last run", NULL},
    {"no-figures", 0, 0, G_OPTION_ARG_NONE, &no_figures,
     "Leave the figures and the page to 'muca-bench report'", NULL},
    {0},
};

static double last_launch(const mb_config *config, const mb_ranks *ranks)
{
    return mb_walltime_last_launch(json_object_get(config->values, "simulation"), ranks->started);
}

/* A page is discarded when its run changes, so one that is there is up to date. */
static bool has_page(const char *folder)
{
    g_autofree char *page = g_build_filename(folder, MB_PAGE_FILE, NULL);
    g_autofree char *paper = g_build_filename(folder, MB_LATEX_FILE, NULL);
    return g_file_test(page, G_FILE_TEST_EXISTS) && g_file_test(paper, G_FILE_TEST_EXISTS);
}

/* Analyse a finished run and present it, unless it is `known` from an earlier command. A check that
 * it has failed goes into `failure`. */
static bool conclude(const mb_session *session, bool known, mb_error *failure, mb_error *error)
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
    *failure = findings->failure;

    if (known)
        fputs("It was finished before, with the same settings\n", stderr);
    else
        mb_simulation_print(session->run->method->report, session->record, findings);
    (void)fflush(stdout);
    for (size_t i = 0; i < json_array_size(findings->warnings); i++)
        fprintf(stderr, "warning: %s\n", json_string_value(json_array_get(findings->warnings, i)));
    mb_advise_on_walkers(session, findings);
    mb_session_watch_walltime(session, "writing the report");
    return no_figures || (known && has_page(folder)) ||
           mb_simulation_report(folder, folder, 0, last_launch(session->config, session->ranks),
                                error);
}

static void announce_results(const char *folder)
{
    mb_catch_stop_signals(); /* nothing is left to stop */
    fprintf(stderr, "The results are in %s\n", folder);
}

/* Only with a `simulation` section does `tune` take the problem as the simulation runs it. `varied`
 * chooses one of a study's problems, or is NULL. */
static char *tuning_command(const mb_config *config, json_t *varied, const mb_arguments *arguments)
{
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func(g_free);
    if (!mb_node_get(config->document->root, "simulation"))
        g_ptr_array_add(sets, g_strdup("simulation={}"));
    for (char **set = arguments->sets; set && *set; set++)
        g_ptr_array_add(sets, g_strdup(*set));
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach (varied, key, value) {
        GString *set = g_string_new("problem.");
        mb_append_assignment(set, key, value);
        g_ptr_array_add(sets, g_string_free(set, FALSE));
    }
    g_ptr_array_add(sets, NULL);
    return mb_tuning_command(arguments->words[0], &(mb_arguments){.device = arguments->device,
                                                                  .sets = (char **)sets->pdata});
}

static bool run_single(const mb_config *config, mb_ranks *ranks, const char *earlier,
                       const mb_arguments *arguments, mb_error *error)
{
    g_auto(mb_session)
        session = {config, &mb_terminal, ranks, .to_resume = earlier,
                   .policy = {tuning_command(config, NULL, arguments), .defer_tuning = resume}};
    if (!mb_session_plan(&session, error) ||
        !mb_session_open(&session, arguments->out, resume, error) ||
        !mb_simulation_check_folder(&session, mb_workloads, error))
        return false;
    mb_catch_stop_signals();
    mb_error failure = {0};
    if (!mb_simulation_sample(&session, error) || !conclude(&session, false, &failure, error))
        return false;
    announce_results(session.folder->path);
    return !failure.fault || mb_error_copy(error, &failure);
}

static void abort_study_on_stop_signals(const mb_study_session *study)
{
    g_autofree char *rest = g_strdup_printf(", with the runs so far in %s. To continue, %s",
                                            study->folder->path, mb_phrase->repeat);
    mb_abort_on_stop_signals(rest);
}

/* The walltime is too short only if none of it went into sampling. */
static bool out_of_time(const mb_study_session *study)
{
    const double last = last_launch(study->config, study->ranks);
    return study->shared.sampled && last && mb_now() >= last;
}

static bool run_in_study(mb_study_session *study, const mb_study_run *run,
                         const mb_arguments *arguments, mb_error *failure, mb_error *error)
{
    abort_study_on_stop_signals(study);
    g_auto(mb_session) session = {
        .policy = {tuning_command(study->config, run->varied, arguments), .defer_tuning = resume}};
    if (!mb_study_session_open_run(study, run, &session, error))
        return false;
    if (!session.run->finished && out_of_time(study))
        return mb_study_stopped(&study->shared, "the walltime", error);
    mb_catch_stop_signals();
    if (mb_simulation_sample(&session, error))
        return conclude(&session, mb_study_session_keep_record(&session), failure, error);
    return !session.sampled && out_of_time(study) &&
           mb_study_stopped(&study->shared, "the walltime", error);
}

static bool analyse_study(mb_study_session *study, mb_error *error)
{
    abort_study_on_stop_signals(study);
    const mb_session watched = {.listener = study->listener,
                                .ranks = study->ranks,
                                .study = &study->shared,
                                .settings = json_object_get(study->config->values, "simulation")};
    mb_session_watch_walltime(&watched, "analysing the study");
    const char *folder = study->folder->path;
    g_auto(GStrv) runs = mb_study_folder_runs(folder, error);
    const mb_study_report_options report = {.until = last_launch(study->config, study->ranks),
                                            .tables_only = no_figures};
    const bool ok = runs && mb_study_report((const char *const *)runs, folder, report, error);
    mb_session_watch_walltime(&watched, NULL);
    return ok;
}

/* `failed` has at least one mb_study_run. */
static bool report_failures(const GPtrArray *failed, mb_error *error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < failed->len; i++)
        g_ptr_array_add(names, (char *)((const mb_study_run *)failed->pdata[i])->name);
    g_autoptr(GString) list = g_string_new("");
    mb_append_list(list, "", names);
    return mb_fail(error,
                   "checks failed in %s, as said above" MB_REMEDY "To change a setting for one "
                   "size alone, resume with --set by_size.%lld.simulation.KEY=VALUE",
                   list->str,
                   (long long)mb_int(((const mb_study_run *)failed->pdata[0])->varied, "L"));
}

static bool run_all(mb_study_session *study, const mb_arguments *arguments, mb_error *error)
{
    g_autoptr(GPtrArray) failed = g_ptr_array_new();
    for (guint i = 0; i < study->runs->len; i++) {
        mb_study_run *run = &g_array_index(study->runs, mb_study_run, i);
        g_autofree char *title =
            g_strdup_printf("%s, %u of %u", run->label, i + 1, study->runs->len);
        mb_terminal_begin_run(title);
        mb_error failure = {0};
        if (!run_in_study(study, run, arguments, &failure, error)) {
            if (i > 0)
                mb_error_add_remedy(error, "'muca-bench report' on %s analyses the runs so far",
                                    study->folder->path);
            return mb_error_prefix(error, "%s: ", title);
        }
        if (failure.fault) {
            mb_notice("%s: %s", run->label, failure.text);
            g_ptr_array_add(failed, run);
        }
        fputc('\n', stderr);
    }
    if (!analyse_study(study, error))
        return false;
    announce_results(study->folder->path);
    return failed->len == 0 || report_failures(failed, error);
}

/* What concerns the ranks and their devices is the same for every run. */
static void warn_once(void *said, const char *sentence)
{
    if (g_hash_table_add(said, g_strdup(sentence)))
        mb_notify(mb_terminal.warnings, "%s", sentence);
}

static bool run_study(const mb_config *config, mb_ranks *ranks, const char *out,
                      const mb_arguments *arguments, mb_error *error)
{
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    ranks->service.hooks.warnings = (mb_notice_sink){warn_once, said};
    g_auto(mb_study_session) study = {config, &mb_terminal, ranks, mb_workloads, .resume = resume};
    const bool ok = mb_study_session_open(&study, out, error) && run_all(&study, arguments, error);
    ranks->service.hooks.warnings = mb_terminal.warnings;
    return ok;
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
    const bool several =
        json_array_size(config->problems) > 1 || (earlier && mb_study_folder(earlier));
    return several && config->workload->simulation
               ? run_study(config, ranks, earlier ? earlier : arguments->out, arguments, error)
               : run_single(config, ranks, earlier, arguments, error);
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
