/* The `cuda` command, which times the same variants in OpenCL and in CUDA on one card. */
#include "bench/cli/command.h"
#include "bench/report/pages/tuning_report.h"
#include "bench/session/cuda_program.h"
#include "bench/session/tuning.h"
#include "bench/terminal/command_line.h"
#include "bench/terminal/stop_signals.h"
#include "bench/terminal/terminal.h"
#include "engine/base/clock.h"
#include "engine/parallel/ranks.h"
#include "engine/tune/schedule/side_by_side.h"
#include "kernels/muca-ising2d/workload.h"

/* A card's compute unit holds 4, 6 or 8 groups of 256 at once, according to a kernel's registers.
 * With 24 of them, no kernel is slowed by a last wave that is partly empty. */
enum { WALKERS_PER_UNIT = 24 * 256 };

static gboolean resume;

typedef struct {
    mb_tuning_session session;
    mb_cuda_program cuda; /* without a `card` if CUDA is not measured */
    mb_error why_not;
    const mb_device *devices[2];
} cuda_run;

static void clear_run(cuda_run *self)
{
    mb_tuning_session_clear(&self->session);
    mb_cuda_program_clear(&self->cuda);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cuda_run, clear_run)

/* The report's table has a row for each L, `weights` and `histogram`. */
static bool check_config(const mb_config *config, mb_error *error)
{
    if (config->workload != &mb_muca_ising2d || config->parts)
        return mb_refuse(error, "workload" MB_CAUSE "only muca-ising2d has a CUDA kernel" MB_REMEDY
                                "Leave out the config, or start from configs/cuda.yaml") ||
               mb_config_locate(config, error);
    if (mb_is(config->values, "objective", "energy"))
        return mb_refuse(error, "objective" MB_CAUSE "`cuda` compares only times" MB_REMEDY
                                "Leave it out") ||
               mb_config_locate(config, error);
    const char *name = NULL;
    const json_t *values = NULL;
    json_object_foreach (json_object_get(config->values, "problem"), name, values)
        if (json_array_size(values) > 1 && !g_str_equal(name, "L"))
            return mb_refuse(error,
                             "problem.%s" MB_CAUSE "`cuda` takes a list only for L" MB_REMEDY
                             "Run it once for each value",
                             name) ||
                   mb_config_locate(config, error);
    json_object_foreach (json_object_get(config->space, "knobs"), name, values)
        if (json_array_size(json_object_get(json_object_get(config->space, "only"), name)) != 1 &&
            !g_str_equal(name, "weights") && !g_str_equal(name, "histogram"))
            return mb_refuse(error,
                             "knobs.%s" MB_CAUSE
                             "`cuda` varies only weights and histogram" MB_REMEDY
                             "Give this knob one value, as configs/cuda.yaml does",
                             name) ||
                   mb_config_locate(config, error);
    return true;
}

/* A card without a driver ends a tuning. Here it is one more reason why CUDA is not measured, if
 * the config allows any device. */
static bool find_hardware(mb_config *config, mb_hardware *hardware, mb_error *error)
{
    if (mb_hardware_find(config, false, mb_terminal.warnings, hardware, error))
        return true;
    const json_t *selectors = json_object_get(config->values, "devices");
    const json_t *last = json_array_get(selectors, json_array_size(selectors) - 1);
    if (hardware->all.count == 0 || hardware->chosen.devices ||
        g_strcmp0(json_string_value(last), "any") != 0)
        return false;
    mb_notify(mb_terminal.warnings, "%s", error->cause);
    *error = (mb_error){0};
    mb_hardware_clear(hardware);
    json_object_set_new(config->values, "devices", json_pack("[s]", "any"));
    return mb_hardware_find(config, false, mb_terminal.warnings, hardware, error);
}

static void count_walkers(const mb_config *config, const mb_device *device)
{
    size_t i = 0;
    json_t *problem = NULL;
    json_array_foreach (config->problems, i, problem)
        if (mb_is(problem, "walkers", "auto"))
            json_object_set_new(problem, "walkers",
                                json_integer((json_int_t)device->units * WALKERS_PER_UNIT));
}

static void take_record(void *cuda_device, json_t *record, const mb_tuner_job *job)
{
    mb_terminal_take_record(NULL, record, job);
    if (job && job->device == cuda_device) { /* these two are OpenCL's */
        json_object_del(record, "options");
        json_object_del(record, "reproduce");
    }
}

static json_t *cuda_record(const cuda_run *self)
{
    const json_t *card = self->cuda.card;
    return card ? json_pack("{ss ss ss sb}", "type", "cuda", "toolkit", mb_text(card, "toolkit"),
                            "driver", mb_text(card, "driver"), "interleaved",
                            !mb_flag(card, "exclusive"))
                : json_pack("{ss ss}", "type", "cuda", "reason", self->why_not.text);
}

static bool measure(cuda_run *self, mb_error *error)
{
    mb_tuning_session *session = &self->session;
    const mb_config *config = session->config;
    const mb_worker_setup workers[] = {session->tuning.worker, self->cuda.worker};
    g_autofree char *command = mb_command_line(mb_argv);
    json_auto_t *outcome = cuda_record(self);
    mb_catch_stop_signals();
    mb_journal *journal = session->journal = mb_journal_open(session->folder->path, error);
    const bool ok =
        journal &&
        mb_journal_begin(journal, command, config->name, config->text, config->values, error) &&
        (mb_tuning_complete(session) || mb_journal_write(journal, outcome, error)) &&
        mb_tuner_run_side_by_side(session->tuner, workers, mb_flag(self->cuda.card, "exclusive"),
                                  error) &&
        mb_journal_end(journal, mb_now() - session->started, mb_tuning_complete(session), error);
    mb_terminal_clear();
    return ok;
}

static bool judge(const mb_tuning_session *session, mb_error *error)
{
    const char *folder = session->folder->path;
    if (!mb_tuning_complete(session))
        return mb_tuning_succeeded(session, error) ||
               (mb_stop_signal &&
                mb_error_add_remedy(error, "Add --resume to continue with the run in %s", folder));
    const GPtrArray *jobs = mb_tuner_jobs(session->tuner);
    unsigned failures = 0;
    for (guint i = 0; i < jobs->len; i++) {
        const mb_tuner_job *job = jobs->pdata[i];
        for (size_t j = 0; j < json_array_size(job->results); j++)
            failures += mb_is_failed_candidate(json_array_get(job->results, j));
    }
    return failures == 0 ||
           mb_fail(error, "%u variant%s failed" MB_REMEDY "The reasons are in %s/measurements.csv",
                   failures, failures > 1 ? "s" : "", folder);
}

/* Leaves the run with one device or two, and their jobs. */
static bool plan(cuda_run *self, const mb_device *opencl, mb_error *error)
{
    mb_tuning_session *session = &self->session;
    mb_tuning *tuning = &session->tuning;
    tuning->worker.stop = mb_terminal.stop;
    const bool both = mb_cuda_program_find(opencl, &tuning->worker, &self->cuda, &self->why_not);
    if (!both)
        mb_notify(mb_terminal.warnings, "CUDA is not measured: %s", self->why_not.text);
    self->devices[0] = opencl;
    self->devices[1] = &self->cuda.device;
    tuning->devices = self->devices;
    tuning->device_count = both ? 2 : 1;
    tuning->floor_space = NULL;
    count_walkers(session->config, opencl);
    if (!mb_config_fits(session->config, opencl, error) || !mb_tuning_plan(session, error))
        return false;
    if (both)
        mb_tuner_set_source(session->tuner, 1, mb_text(self->cuda.card, "source"));
    return true;
}

static bool run(const mb_arguments *arguments, mb_error *error)
{
    const double began = mb_now();
    mb_abort_on_stop_signals(" before the run began");
    if (!mb_refuse_several_ranks("cuda", error))
        return false;
    const char *path = arguments->word_count ? arguments->words[0] : "configs/cuda.yaml";
    g_autoptr(mb_config) config = mb_config_read(path, arguments, NULL, error);
    g_auto(mb_hardware) hardware = {0};
    if (!config || !check_config(config, error) || !find_hardware(config, &hardware, error))
        return false;
    const mb_device *opencl = hardware.chosen.devices->pdata[0];
    if (hardware.chosen.devices->len > 1)
        mb_notify(
            mb_terminal.notices,
            "Several devices match, and only the first is used. Choose another with --device");

    mb_listener listener = mb_terminal;
    g_auto(cuda_run)
        self = {.session = {mb_tuning_of(config, &hardware), &listener, config, .started = began}};
    listener.record = take_record;
    listener.data = &self.cuda.device;
    return plan(&self, opencl, error) &&
           mb_tuning_open(&self.session, arguments->out, resume, error) && measure(&self, error) &&
           mb_report_run(self.session.folder->path, error) && judge(&self.session, error);
}

static const GOptionEntry options[] = {
    {"resume", 0, 0, G_OPTION_ARG_NONE, &resume, "Time an interrupted run's variants again", NULL},
    {0},
};

const mb_command mb_command_cuda = {
    .name = "cuda",
    .usage = "[CONFIG]",
    .summary = "Time the same variants in OpenCL and in CUDA on one card",
    .options = options,
    .max_words = 1,
    .run = run,
};
