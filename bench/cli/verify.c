/* The `verify` command, which checks variants against the reference without timing them. */
#include "bench/cli/command.h"
#include "bench/session/tuning.h"
#include "bench/terminal/terminal.h"
#include "engine/tune/job/variant_lists.h"
#include "engine/tune/job/verify_variants.h"

#include <inttypes.h>
#include <stdio.h>

static gboolean all, long_launches;

typedef struct {
    size_t passed, declined, failed;
} score;

static void print_outcome(void *context, const json_t *knobs, const json_t *answer)
{
    score *self = context;
    printf("%-13s", mb_text(answer, "status"));
    const char *knob = NULL;
    const json_t *value = NULL;
    json_object_foreach ((json_t *)knobs, knob, value) {
        g_autofree char *text = mb_json_text(value);
        printf(" %s=%s", knob, text);
    }
    printf("%s%s\n", mb_succeeded(answer) ? "" : ": ", mb_text(answer, "reason"));
    (void)fflush(stdout);
    if (mb_succeeded(answer)) {
        self->passed++;
    } else if (mb_has_status(answer, MB_STATUS_DECLINED)) {
        self->declined++;
    } else {
        self->failed++;
        if (*mb_text(answer, "log"))
            fprintf(stderr, "%s\n", mb_text(answer, "log"));
    }
}

static json_t *every_point(const mb_tuner_job *job)
{
    json_t *list = json_array();
    for (size_t point = 0; point < mb_space_size(job->space); point++)
        json_array_append_new(list, mb_space_knobs(job->space, point));
    return list;
}

static bool run(const mb_arguments *arguments, mb_error *error)
{
    if (arguments->word_count == 0 && !arguments->sets)
        return mb_refuse(error, "usage: muca-bench verify CONFIG" MB_REMEDY
                                "See 'muca-bench verify --help'");
    g_autoptr(mb_config) config = mb_config_read(arguments->words[0], arguments, NULL, error);
    g_auto(mb_hardware) hardware = {0};
    if (!config || !mb_hardware_find(config, false, mb_terminal.warnings, &hardware, error))
        return false;
    g_auto(mb_tuning_session)
        session = {mb_tuning_of(config, &hardware), &mb_terminal, .config = config};
    session.tuning.floor_space = NULL;
    session.tuning.minimise_energy = false;
    session.tuning.worker.echo = true; /* Oclgrind's findings, for one, are printed by the driver */
    if (!mb_tuning_plan(&session, error) || !mb_tuning_try_users_kernel(&session, error))
        return false;

    score total = {0};
    const mb_tuner_job *unchecked = NULL;
    for (guint i = 0; i < mb_tuner_jobs(session.tuner)->len; i++) {
        mb_tuner_job *job = mb_tuner_jobs(session.tuner)->pdata[i];
        job->automatic = false; /* nothing is too wide to be checked */
        json_auto_t *list = all ? every_point(job) : mb_variants_cover(job);
        printf("%s, %s, %" PRIu64 " walkers:\n", job->device->label, job->label, job->walkers);
        size_t passed_before = total.passed;
        mb_verify_variants(&session.tuning.worker, job, list, long_launches, print_outcome, &total);
        unchecked = total.passed == passed_before ? job : unchecked;
    }
    printf("%zu ok, %zu declined, %zu failed\n", total.passed, total.declined, total.failed);
    if (total.failed)
        return mb_fail(error, "%zu of %zu variants failed their check", total.failed,
                       total.failed + total.passed);
    return !unchecked ||
           mb_fail(error, "%s declined every variant for %s" MB_REMEDY "Allow other knob values",
                   unchecked->device->label, unchecked->label);
}

static const GOptionEntry options[] = {
    {"all", 0, 0, G_OPTION_ARG_NONE, &all, "Check every variant, not only every knob value", NULL},
    {"long", 0, 0, G_OPTION_ARG_NONE, &long_launches,
     "Also check launches as long as those that are timed", NULL},
    {0},
};

const mb_command mb_command_verify = {
    .name = "verify",
    .usage = "[CONFIG]",
    .summary = "Check every value of every knob against the reference, without timing",
    .options = options,
    .max_words = 1,
    .unused_options = MB_OUT,
    .run = run,
};
