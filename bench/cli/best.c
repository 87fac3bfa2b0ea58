/* The `best` command, which gives the tuned launch parameters. */
#include "bench/cli/command.h"

#include "bench/report/data/filter.h"
#include "bench/report/export/launch_parameters.h"
#include "bench/session/tuning.h"
#include "engine/base/text.h"
#include "engine/tune/job/verify_variants.h"

#include <inttypes.h>

static struct {
    char *format, *size, *walkers, *across;
} given_options;

static const GOptionEntry options[] = {
    {"format", 0, 0, G_OPTION_ARG_FILENAME, &given_options.format,
     "table (the default), json, options, header, or cl for a standalone kernel", "FORMAT"},
    {"L", 'L', 0, G_OPTION_ARG_FILENAME, &given_options.size,
     "This lattice size, or else the nearest", "L"},
    {"walkers", 0, 0, G_OPTION_ARG_FILENAME, &given_options.walkers,
     "Give launch sizes for this many walkers", "N"},
    {"across", 0, 0, G_OPTION_ARG_FILENAME, &given_options.across,
     "Name one variant that is near-best across L, devices or all", "WHAT"},
    {0},
};

typedef struct {
    const char *file;
    bool (*append)(const GPtrArray *choices, GString *out, mb_error *error);
    bool single;    /* it has room for one launch */
    bool verifies;  /* winners from another kernel source are verified on today's */
    bool annotated; /* it can say that one has failed there */
} form;

static const char *const form_names[] = {"table", "json", "options", "header", "cl", NULL};
static const form forms[] = {
    {"best.txt", mb_launch_table, .annotated = true},
    {"best.json", mb_launch_json, .verifies = true, .annotated = true},
    {"best.options", mb_launch_options, .single = true, .verifies = true},
    {"best.h", mb_launch_header, .verifies = true},
    {"best.cl", mb_launch_kernel, .single = true, .verifies = true},
};

static bool read_request(mb_best_request *request, mb_error *error)
{
    static const char *const words[] = {"L", "devices", "all", NULL};
    if (given_options.across) {
        int index = mb_choose_word("--across", given_options.across, words, error);
        if (index < 0)
            return false;
        request->across = (mb_across)(MB_ACROSS_SIZES + index);
    }
    return mb_positive_option("--walkers", given_options.walkers, &request->walkers, error);
}

static bool verify_variant(const mb_workload *workload, const json_t *problem, const json_t *space,
                           json_t *knobs, const mb_device *device, mb_error *reason)
{
    json_auto_t *required = json_pack("{ss}", "workload", workload->name);
    json_auto_t *defaults = mb_settings_complete(mb_config_keys, required, reason);
    const mb_worker_setup workers = mb_own_workers(defaults);
    g_autoptr(mb_tuner_job) job = mb_job_new(workload, problem, space, device, reason);
    return job && mb_verify_variant(&workers, job, knobs, reason);
}

static bool none_rejected(const GPtrArray *choices, mb_error *error)
{
    for (size_t i = 0; i < choices->len; i++)
        if (((const mb_choice *)choices->pdata[i])->rejected)
            return mb_fail(error,
                           "a stored winner fails on today's kernel source" MB_REMEDY "Tune again");
    return true;
}

static bool is_fresh(const mb_choice *choice)
{
    return !choice->stale && !choice->new_source;
}

/* Leave one choice, which is for what was asked. A fresh one is preferred to the others. */
static bool narrow_to_one(GPtrArray *choices, const mb_best_request *request, mb_error *error)
{
    bool any_fresh = false;
    for (size_t i = 0; i < choices->len; i++)
        any_fresh |= is_fresh(choices->pdata[i]);
    for (unsigned i = choices->len; any_fresh && request->L && request->present && i-- > 0;)
        if (!is_fresh(choices->pdata[i]))
            g_ptr_array_remove_index(choices, i);
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    for (size_t i = 0; i < choices->len; i++)
        g_ptr_array_add(jobs, (void *)((const mb_choice *)choices->pdata[i])->job);
    if (choices->len > 1)
        return mb_refuse_listing(error, "this format has room for one winner", jobs);
    const mb_choice *choice = choices->pdata[0];
    if ((request->L && choice->L != request->L) ||
        (request->walkers && choice->walkers != request->walkers))
        return mb_fail(error,
                       "the only launch known is for L=%" PRId64 " and %" PRId64 " walkers, and "
                       "would run another problem" MB_REMEDY "Tune the one that you need",
                       choice->L, choice->walkers);
    return true;
}

static bool run(const mb_arguments *arguments, mb_error *error)
{
    int format = given_options.format
                     ? mb_choose_word("--format", given_options.format, form_names, error)
                     : 0;
    g_auto(mb_filter) filter = {0};
    mb_best_request request = {0};
    if (format < 0 || !mb_filter_parse(arguments, given_options.size, &filter, error) ||
        !read_request(&request, error))
        return false;
    request.L = filter.L;
    filter.L = 0; /* other sizes are there to fall back on */

    g_autoptr(mb_results) results =
        arguments->word_count ? mb_results_read((const char *const *)arguments->words, error)
                              : mb_results_from_store();
    g_autoptr(GPtrArray) jobs = results ? mb_filter_jobs(&filter, results, error) : NULL;
    if (!jobs)
        return false;
    /* The store is this machine's, so its drivers count. There may be none. */
    g_auto(mb_devices) present = {0};
    if (!arguments->word_count) {
        (void)mb_devices_find(&present, NULL);
        request.present = &present;
        request.verify = forms[format].verifies ? verify_variant : NULL;
    }
    g_autoptr(GPtrArray) choices = mb_choose_variants(jobs, &request, error);
    g_autoptr(GString) text = g_string_new("");
    if (!choices || (forms[format].single && !narrow_to_one(choices, &request, error)) ||
        (!forms[format].annotated && !none_rejected(choices, error)) ||
        !forms[format].append(choices, text, error))
        return false;
    g_autoptr(mb_output) output =
        arguments->out ? mb_results_output(arguments->out, "best", results, NULL, error) : NULL;
    return (output || !arguments->out) &&
           mb_print_or_write(text, output, forms[format].file, error);
}

const mb_command mb_command_best = {
    .name = "best",
    .usage = "[DIR...]",
    .summary = "Give the tuned launch parameters, from result folders or your store",
    .options = options,
    .max_words = -1,
    .run = run,
};
