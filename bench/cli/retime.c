/* The `retime` command, which verifies and times a run's winners again, without a search. */
#include "bench/cli/command.h"
#include "bench/report/data/deployed.h"
#include "bench/report/data/filter.h"
#include "bench/report/pages/comparison_report.h"
#include "bench/report/pages/tuning_report.h"
#include "bench/session/tuning.h"
#include "bench/terminal/command_line.h"
#include "bench/terminal/stop_signals.h"
#include "bench/terminal/terminal.h"
#include "engine/base/clock.h"
#include "engine/base/text.h"
#include "engine/device/topology.h"
#include "engine/parallel/ranks.h"

#include <stdio.h>

static const double SECONDS_PER_WINNER = 11;

static struct {
    char *limit, *noise, *budget, *size;
} given_options;

static const GOptionEntry options[] = {
    {"fail-slower", 0, 0, G_OPTION_ARG_FILENAME, &given_options.limit,
     "Exit 1 if a winner is this much slower; 3 if it cannot tell", "15%"},
    {"noise", 0, 0, G_OPTION_ARG_FILENAME, &given_options.noise,
     "How far two runs of the same thing differ, 19 times in 20; estimated if not given", "3%"},
    {"budget", 0, 0, G_OPTION_ARG_FILENAME, &given_options.budget,
     "Time the winners for at most this long in all; 11 s for each if not given", "2m"},
    {"L", 'L', 0, G_OPTION_ARG_FILENAME, &given_options.size, "Only this lattice size", "L"},
    {0},
};

static bool find_devices(const char *selector, mb_hardware *hardware, mb_error *error)
{
    mb_limit_cpu_threads(1);
    return mb_devices_find(&hardware->all, error) &&
           (!selector ||
            mb_select(&hardware->all, (const char *[]){selector, NULL}, &hardware->chosen, error));
}

/* The run's own config, marked as a retiming of it. */
static json_t *values_of(const mb_result_source *origin, double budget)
{
    const json_t *recorded = json_object_get(origin->header, "config");
    json_t *values = json_is_object(recorded) ? json_deep_copy(recorded) : json_object();
    json_auto_t *own = json_pack("{sf sb sb s{so ss}}", "budget", budget, "coverage", false,
                                 "floors", false, "retime", "of", mb_json_string(origin->path),
                                 "started", mb_text(origin->header, "started"));
    json_object_update(values, own);
    json_object_del(values, "objective");
    return values;
}

/* A binary from the cache would hide a compiler that no longer works. */
static mb_tuning tuning_of(const mb_deployed *deployed, const json_t *values)
{
    static const char *const argv[] = {"muca-bench", "worker", "--from-source", NULL};
    const mb_config *first = deployed->configs->pdata[0];
    mb_tuning tuning = {.methods = (const mb_ranked_workload *)(void *)deployed->winners->data,
                        .method_count = deployed->winners->len,
                        .retime = true,
                        .skipped = deployed->left_out,
                        .devices = (const mb_device *const *)deployed->devices->pdata,
                        .device_count = deployed->devices->len,
                        .budget = mb_real(values, "budget"),
                        .worker = mb_own_workers(first->values)};
    tuning.worker.argv = argv;
    tuning.worker.compile_deadline =
        MAX(tuning.worker.compile_deadline, mb_real(values, "compile_deadline"));
    tuning.worker.run_deadline = MAX(tuning.worker.run_deadline, mb_real(values, "run_deadline"));
    tuning.worker.stop = mb_terminal.stop;
    return tuning;
}

typedef struct {
    mb_results *results;
    mb_deployed deployed;
    mb_thresholds thresholds;
    double budget; /* 0 for the default */
} request;

static void clear_request(request *self)
{
    mb_deployed_clear(&self->deployed);
    mb_results_free(self->results);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(request, clear_request)

static bool fail_for_left_out(const request *self, mb_error *error)
{
    return mb_fail(error, "%s", json_string_value(json_array_get(self->deployed.left_out, 0)));
}

/* What is broken or missing fails the command even without a gate. */
static bool conclude(const request *self, const mb_tuning_session *session, mb_error *error)
{
    const char *folder = session->folder->path;
    g_autoptr(mb_results) now = mb_results_read((const char *[]){folder, NULL}, error);
    if (!now || !mb_report(now, folder, 0, NULL, error))
        return false;
    if (!mb_tuning_complete(session))
        return mb_tuning_succeeded(session, error);
    fputs("\nThe earlier run is A, and this one is B:\n\n", stdout);
    return mb_compare_runs(&(mb_compared_run){self->results, self->deployed.jobs},
                           &(mb_compared_run){now, now->jobs}, self->thresholds, NULL, error) &&
           mb_tuning_succeeded(session, error) &&
           (!json_array_size(self->deployed.left_out) || fail_for_left_out(self, error));
}

static bool retime(const request *self, const char *out, mb_error *error)
{
    const mb_result_source *origin = ((mb_recorded_job *)self->deployed.jobs->pdata[0])->origin;
    json_auto_t *values = values_of(
        origin, self->budget > 0 ? self->budget : SECONDS_PER_WINNER * self->deployed.winners->len);
    const mb_config config = {
        .name = "retime", .text = (char *)mb_text(origin->header, "config_text"), .values = values};
    mb_listener listener = mb_terminal;
    listener.record = mb_terminal_take_record;
    g_auto(mb_tuning_session)
        session = {tuning_of(&self->deployed, values), &listener, &config, .started = mb_now()};
    if (!mb_tuning_plan(&session, error) || !mb_tuning_open(&session, out, false, error))
        return false;
    g_autofree char *command = mb_command_line(mb_argv);
    mb_catch_stop_signals();
    const bool ok = mb_tuning_run(&session, command, error);
    mb_terminal_clear();
    return ok && conclude(self, &session, error);
}

static bool read_budget(const char *text, double *budget, mb_error *error)
{
    if (text && !mb_parse_duration(text, budget, error))
        return mb_error_prefix(error, "--budget: ");
    return !text || *budget > 0 ||
           mb_refuse(error, "--budget: %s leaves no time" MB_REMEDY "Give one such as 30s", text);
}

static bool run(const mb_arguments *arguments, mb_error *error)
{
    mb_abort_on_stop_signals(" before the run began");
    g_auto(mb_hardware) hardware = {0};
    g_auto(mb_filter) filter = {0};
    g_auto(request) self = {0};
    if (!mb_refuse_several_ranks("retime", error) ||
        !mb_thresholds_read(given_options.limit, given_options.noise, &self.thresholds, error) ||
        !read_budget(given_options.budget, &self.budget, error) ||
        !mb_filter_parse(arguments, given_options.size, &filter, error))
        return false;
    filter.device = NULL; /* it chooses among this machine's */
    self.results = mb_results_read((const char *const *)arguments->words, error);
    g_autoptr(GPtrArray) jobs = self.results ? mb_filter_jobs(&filter, self.results, error) : NULL;
    if (jobs && self.results->origins->len > 1)
        return mb_refuse(error, "%s holds several runs" MB_REMEDY "Give the folder of one of them",
                         arguments->words[0]);
    if (!jobs || !find_devices(arguments->device, &hardware, error))
        return false;
    mb_deployed_find(jobs, &hardware, arguments->device, &self.deployed);
    if (!self.deployed.winners->len && !json_array_size(self.deployed.left_out))
        return mb_fail(error, "%s has no winner" MB_REMEDY "Finish or repeat its run",
                       arguments->words[0]);
    return self.deployed.winners->len ? retime(&self, arguments->out, error)
                                      : fail_for_left_out(&self, error);
}

const mb_command mb_command_retime = {
    .name = "retime",
    .usage = "DIR",
    .summary = "Verify and time a run's winners again, without a search",
    .options = options,
    .min_words = 1,
    .max_words = 1,
    .run = run,
};
