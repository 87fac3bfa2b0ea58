/* The `tune` command, which tunes a config's problems into a result folder and reports on them. */
#include "bench/cli/command.h"
#include "bench/folders/folder.h"
#include "bench/report/pages/tuning_report.h"
#include "bench/session/command_line.h"
#include "bench/session/stop_signals.h"
#include "bench/session/tuning.h"
#include "bench/session/tuning_progress.h"
#include "bench/text/escape.h"
#include "bench/text/prose.h"
#include "engine/base/clock.h"
#include "engine/base/stop_signal_set.h"
#include "engine/parallel/ranks.h"
#include "engine/tune/job/variant_lists.h"
#include "engine/tune/records/journal.h"

#include <inttypes.h>
#include <stdio.h>

static gboolean dry_run, resume;
static const atomic_int *stop;

typedef struct {
    mb_journal *journal;
    mb_display display;
    char trouble[1024]; /* why a device was given up */
} listener;

static bool take_record(void *context, json_t *record, const mb_tuner_job *job, mb_error *error)
{
    listener *self = context;
    bool failed = mb_is(record, "type", "candidate") && !mb_succeeded(record);
    if (failed && !mb_has_status(record, MB_STATUS_DECLINED)) {
        g_autofree char *command =
            mb_reproduce_command(job, mb_knobs_of(record), (uint64_t)mb_int(record, "walkers"));
        json_object_set_new(record, "reproduce", mb_json_string(command));
    }
    if (mb_is(record, "cause", "device"))
        g_strlcpy(self->trouble, mb_text(record, "text"), sizeof self->trouble);
    mb_display_record(&self->display, record, job);
    return mb_journal_write(self->journal, record, error);
}

static void take_progress(void *context, const mb_progress *progress)
{
    mb_display_progress(&((listener *)context)->display, progress);
}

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
           tuning->goal ? "ranking the methods" : config->workload->name, tuning->budget,
           mb_text(config->values, "search"));
    if (tuning->evaluations)
        printf(", at most %zu evaluations per job", tuning->evaluations);
    printf(".\nEach problem also has its baseline timed. Pairs and sweeps are shown around the "
           "first start.\nThe first variant of each kind has all its knobs given, and the others "
           "those that differ.\n");
    const mb_device *device = NULL;
    for (guint i = 0; i < jobs->len; i++) {
        const mb_tuner_job *job = jobs->pdata[i];
        if (job->device != device)
            printf("\n%s\n", (device = job->device)->label);
        print_job(tuning, job);
    }
}

/* A run that was killed in its first line has left nothing to resume. */
static bool resume_from_journal(mb_tuner *tuner, const char *folder, mb_error *error)
{
    if (mb_journal_lacks_first_record(folder))
        return true;
    json_auto_t *records = mb_journal_read(folder, error);
    bool damaged = false;
    for (size_t i = 0; i < json_array_size(records); i++) {
        const char *damage = mb_journal_damage(json_array_get(records, i));
        if (damage)
            mb_notice("%s", damage);
        damaged |= damage != NULL;
    }
    if (!records || mb_tuner_resume(tuner, records, error))
        return records != NULL;
    g_autofree char *cause = g_strdup(error->text);
    return mb_refuse(error, "cannot resume the run in %s: %s, so none of its results can be reused",
                     folder, damaged ? "its damaged journal does not match the plan" : cause);
}

static bool all_done(const GPtrArray *jobs)
{
    for (guint i = 0; i < jobs->len; i++)
        if (!((const mb_tuner_job *)jobs->pdata[i])->verdict)
            return false;
    return true;
}

static mb_folder *choose_folder(const mb_arguments *arguments, const mb_config *config,
                                mb_tuner *tuner, mb_error *error)
{
    g_autoptr(mb_folder) folder =
        mb_folder_claim(arguments->out, config->name, MB_JOURNAL_FILE, resume, error);
    if (folder && resume && !folder->resumed)
        fprintf(stderr, "There is no run to resume, so a new one begins in %s\n", folder->path);
    if (!folder || !folder->resumed)
        return g_steal_pointer(&folder);
    if (resume_from_journal(tuner, folder->path, error)) {
        fprintf(stderr,
                all_done(mb_tuner_jobs(tuner))
                    ? "The run in %s is finished. To tune again, leave out --resume\n"
                    : "Resuming the run in %s\n",
                folder->path);
        return g_steal_pointer(&folder);
    }
    g_autofree char *cause = g_strdup(error->text);
    if (arguments->out) {
        mb_refuse(error, "%s" MB_REMEDY "Begin a new run in another folder with --out", cause);
        return NULL;
    }
    fprintf(stderr, "muca-bench: %s. A new run begins\n", cause);
    return mb_folder_claim(NULL, config->name, MB_JOURNAL_FILE, false, error);
}

static bool check_outcome(const listener *observer, const GPtrArray *jobs, const char *folder,
                          mb_error *error)
{
    if (!all_done(jobs) && !*stop)
        return mb_fail(error, "%s", observer->trouble);
    if (!all_done(jobs))
        return mb_fail(error,
                       "interrupted by %s" MB_REMEDY "Add --resume to continue with the run in %s",
                       mb_stop_signal_name(*stop), folder);
    for (guint i = 0; i < jobs->len; i++) {
        const mb_tuner_job *job = jobs->pdata[i];
        if (!job->floor_of && !mb_job_verdict_candidate(job, "winner"))
            return mb_fail(error,
                           "no verified winner for %s on %s: %s" MB_REMEDY
                           "Every candidate's reason is in %s/measurements.csv",
                           job->label, job->device->label, mb_job_failure_reason(job), folder);
    }
    return true;
}

static bool tune(const mb_config *config, mb_tuner *tuner, listener *observer, const char *folder,
                 double began, mb_error *error)
{
    mb_catch_stop_signals();
    g_autoptr(mb_journal) journal = observer->journal = mb_journal_open(folder, error);
    g_autofree char *command = mb_command_line(mb_argv);
    if (!journal ||
        !mb_journal_begin(journal, command, config->name, config->text, config->values, error))
        return false;
    bool ok = mb_tuner_run(tuner, error);
    mb_display_clear(&observer->display);
    const GPtrArray *jobs = mb_tuner_jobs(tuner);
    return ok && mb_journal_end(journal, mb_now() - began, all_done(jobs), error) &&
           mb_report_run(folder, error) && check_outcome(observer, jobs, folder, error);
}

static bool run(const mb_arguments *arguments, mb_error *error)
{
    double began = mb_now();
    stop = mb_catch_stop_signals();
    mb_abort_on_stop_signals(" before the run began");
    if (!mb_refuse_several_ranks("tune", error))
        return false;
    g_autoptr(mb_config) config = mb_config_read(arguments->words[0], arguments, NULL, error);
    g_auto(mb_hardware) hardware = {0};
    if (!config || !mb_config_as_simulated(config, error) ||
        !mb_hardware_find(config, &hardware, error))
        return false;
    listener observer = {0};
    mb_tuning tuning = mb_tuning_of(config, &hardware);
    tuning.worker.stop = stop;
    tuning.record = take_record;
    tuning.progress = take_progress;
    tuning.context = &observer;
    g_autoptr(mb_tuner) tuner = mb_plan_tuning(&tuning, error);
    if (!tuner)
        return false;
    if (dry_run) {
        print_plan(config, &tuning, mb_tuner_jobs(tuner));
        return true;
    }
    if (!mb_try_users_kernel(config, &tuning, tuner, error))
        return false;
    g_autoptr(mb_folder) folder = choose_folder(arguments, config, tuner, error);
    return folder && tune(config, tuner, &observer, folder->path, began, error);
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
