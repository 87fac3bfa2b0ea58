/* The `tune` command, which tunes a config's problems into a result folder and reports on them. */
#include "bench/cli/command.h"
#include "bench/report/pages/tuning_report.h"
#include "bench/session/tuning.h"
#include "bench/terminal/command_line.h"
#include "bench/terminal/stop_signals.h"
#include "bench/terminal/terminal.h"
#include "bench/text/prose.h"
#include "engine/base/clock.h"
#include "engine/parallel/ranks.h"
#include "engine/tune/job/variant_lists.h"

#include <inttypes.h>
#include <stdio.h>

static gboolean dry_run, resume;

static void print_entry(const char *phase, const char *text)
{
    enum { INDENT = 11 };
    g_autoptr(GPtrArray) lines = mb_wrap(text, MB_TERMINAL_WIDTH - INDENT);
    for (guint i = 0; i < lines->len; i++)
        printf("    %-7s%s\n", i ? "" : phase, (const char *)lines->pdata[i]);
}

/* The first of a list has all its knobs given, and the others those that differ from it. */
static void print_variants(const mb_tuner_job *job, const char *phase, const json_t *list)
{
    size_t i = 0;
    json_t *knobs = NULL;
    json_array_foreach (list, i, knobs) {
        json_auto_t *shown = mb_changed_members(knobs, i ? json_array_get(list, 0) : NULL);
        g_autofree char *name = mb_assignments(shown, NULL);
        mb_plan plan;
        mb_error reason;
        g_autofree char *text = mb_job_plan(job, knobs, job->walkers, &plan, &reason)
                                    ? g_strdup_printf("%zu work-items in groups of %zu (%s)",
                                                      plan.global, plan.local, name)
                                    : g_strdup_printf("declined: %s (%s)", reason.text, name);
        print_entry(phase, text);
    }
}

static void print_job(const mb_tuning *tuning, const mb_tuner_job *job)
{
    printf("  %s: %zu variants, %s%" PRIu64 " walkers\n", job->label, mb_space_size(job->space),
           job->automatic ? "at least " : "", job->walkers);
    print_variants(job, "start", job->starts);
    json_auto_t *base = mb_variant_runnable(job, json_array_get(job->starts, 0));
    if (!base || !tuning->coverage)
        return;
    json_auto_t *held = mb_variants_pairs_base(job, base);
    json_auto_t *pairs = mb_variants_pairs(job, held);
    json_auto_t *sweep = mb_variants_sweep(job, base);
    print_variants(job, "pairs", pairs);
    print_variants(job, "sweep", sweep);
}

static void print_plan(const mb_config *config, const mb_tuning *tuning, const GPtrArray *jobs)
{
    printf("Plan for %s: budget %g s, %s search",
           tuning->goal    ? "ranking the methods"
           : config->parts ? "the suite"
                           : config->workload->name,
           tuning->budget, mb_text(config->values, "search"));
    if (tuning->evaluations)
        printf(", at most %zu evaluations per job", tuning->evaluations);
    printf(".\n%sPairs and sweeps are shown around the first start.\nThe first variant of each "
           "kind has all its knobs given, and the others those that differ.\n",
           tuning->baseline ? "Each problem also has its baseline timed. " : "");
    const mb_device *device = NULL;
    for (guint i = 0; i < jobs->len; i++) {
        const mb_tuner_job *job = jobs->pdata[i];
        if (job->device != device)
            printf("\n%s\n", (device = job->device)->label);
        print_job(tuning, job);
    }
}

static bool tune(mb_tuning_session *session, mb_error *error)
{
    const char *folder = session->folder->path;
    g_autofree char *command = mb_command_line(mb_argv);
    mb_catch_stop_signals();
    const bool ok = mb_tuning_run(session, command, error);
    mb_terminal_clear();
    if (!ok || !mb_report_run(folder, error))
        return false;
    if (mb_tuning_succeeded(session, error))
        return true;
    if (mb_tuning_complete(session))
        return mb_error_add_remedy(error, "Every candidate's reason is in %s/measurements.csv",
                                   folder);
    return mb_stop_signal &&
           mb_error_add_remedy(error, "Add --resume to continue with the run in %s", folder);
}

static bool run(const mb_arguments *arguments, mb_error *error)
{
    double began = mb_now();
    mb_abort_on_stop_signals(" before the run began");
    if (!mb_refuse_several_ranks("tune", error))
        return false;
    g_autoptr(mb_config) config = mb_config_read(arguments->words[0], arguments, NULL, error);
    g_auto(mb_hardware) hardware = {0};
    if (!config || !mb_config_as_simulated(config, error) ||
        !mb_hardware_find(config, false, mb_terminal.warnings, &hardware, error))
        return false;
    mb_listener listener = mb_terminal;
    listener.record = mb_terminal_take_record;
    g_auto(mb_tuning_session)
        session = {mb_tuning_of(config, &hardware), &listener, config, .started = began};
    session.tuning.worker.stop = listener.stop;
    if (!mb_tuning_plan(&session, error))
        return false;
    if (dry_run) {
        print_plan(config, &session.tuning, mb_tuner_jobs(session.tuner));
        return true;
    }
    return mb_tuning_try_users_kernel(&session, error) &&
           mb_tuning_open(&session, arguments->out, resume, error) && tune(&session, error);
}

static const GOptionEntry options[] = {
    {"dry-run", 0, 0, G_OPTION_ARG_NONE, &dry_run, "Print the plan, and run nothing", NULL},
    {"resume", 0, 0, G_OPTION_ARG_NONE, &resume, "Resume an interrupted run", NULL},
    {0},
};

const mb_command mb_command_tune = {
    .name = "tune",
    .usage = "CONFIG",
    .summary = "Find, verify and time the fastest variant for each device and problem",
    .options = options,
    .min_words = 1,
    .max_words = 1,
    .run = run,
};
