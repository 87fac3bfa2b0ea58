/* The `best` command, which gives the tuned launch parameters. */
#include "bench/cli/command.h"

#include "bench/report/data/filter.h"
#include "bench/report/export/launch_parameters.h"
#include "bench/report/export/shipped_files.h"
#include "bench/session/tuning.h"
#include "engine/base/text.h"
#include "engine/tune/job/verify_variants.h"

#include <inttypes.h>

static struct {
    char *format, *size, *up_to, *walkers, *across;
} given_options;

static const GOptionEntry options[] = {
    {"format", 0, 0, G_OPTION_ARG_FILENAME, &given_options.format,
     "table (the default), json, options, header, cl, or ship for a header and its source",
     "FORMAT"},
    {"L", 'L', 0, G_OPTION_ARG_FILENAME, &given_options.size,
     "This lattice size, or else the nearest", "L"},
    {"up-to", 0, 0, G_OPTION_ARG_FILENAME, &given_options.up_to,
     "With --format ship, cover every size up to this one (default 1024)", "L"},
    {"walkers", 0, 0, G_OPTION_ARG_FILENAME, &given_options.walkers,
     "Give launch sizes for this many walkers", "N"},
    {"across", 0, 0, G_OPTION_ARG_FILENAME, &given_options.across,
     "Name one variant that is near-best across L, devices or all", "WHAT"},
    {0},
};

typedef enum { TABLE, JSON, OPTIONS, HEADER, SOURCE, SHIP } output_format;
static const char *const format_names[] = {"table", "json", "options", "header",
                                           "cl",    "ship", NULL};
static const char *const file_names[] = {"best.txt", "best.json", "best.options",
                                         "best.h",   "best.cl",   "best.h"};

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

/* `second` gets the source that is shipped with a header. */
static bool append(output_format format, GPtrArray *choices, const mb_best_request *request,
                   const mb_database_request *wanted, GString *text, GString *second,
                   mb_error *error)
{
    if (format == TABLE || format == JSON)
        return (format == TABLE ? mb_launch_table : mb_launch_json)(choices, text, error);
    const bool single = format == OPTIONS || (format == SOURCE && (wanted->L || choices->len == 1));
    if ((single && !narrow_to_one(choices, request, error)) || !none_rejected(choices, error))
        return false;
    if (single)
        return format == OPTIONS ? mb_launch_options(choices, text, error)
                                 : mb_ship_one(choices->pdata[0], text, error);
    return format == SOURCE ? mb_ship(choices, wanted, NULL, text, error)
                            : mb_ship(choices, wanted, text, format == SHIP ? second : NULL, error);
}

static bool run(const mb_arguments *arguments, mb_error *error)
{
    int format = given_options.format
                     ? mb_choose_word("--format", given_options.format, format_names, error)
                     : 0;
    g_auto(mb_filter) filter = {0};
    mb_best_request request = {0};
    if (format < 0 || !mb_filter_parse(arguments, given_options.size, &filter, error) ||
        !read_request(&request, error))
        return false;
    if (format == SHIP && !arguments->out)
        return mb_refuse(error,
                         "--format ship writes two files" MB_REMEDY "Name a folder with --out");
    if (format != SHIP && given_options.up_to)
        return mb_refuse(error, "--up-to is for another format" MB_REMEDY "Add --format ship");
    mb_database_request wanted = {filter.L, request.walkers, MB_EVERY_L_UP_TO, format == SHIP};
    if (!mb_positive_option("--up-to", given_options.up_to, &wanted.up_to, error))
        return false;
    request.L = format == SHIP ? 0 : filter.L; /* it keeps every winner, and adds this size */
    filter.L = 0;                              /* other sizes are there to fall back on */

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
        request.verify = format != TABLE ? verify_variant : NULL;
    }
    g_autoptr(GPtrArray) choices = mb_choose_variants(jobs, &request, error);
    g_autoptr(GString) text = g_string_new("");
    g_autoptr(GString) source = g_string_new("");
    if (!choices || !append((output_format)format, choices, &request, &wanted, text, source, error))
        return false;
    g_autoptr(mb_output) output =
        arguments->out ? mb_results_output(arguments->out, "best", results, NULL, error) : NULL;
    return (output || !arguments->out) &&
           mb_print_or_write(text, output, file_names[format], error) &&
           (format != SHIP || mb_print_or_write(source, output, file_names[SOURCE], error));
}

const mb_command mb_command_best = {
    .name = "best",
    .usage = "[DIR...]",
    .summary = "Give the tuned launch parameters, from result folders or your store",
    .options = options,
    .max_words = -1,
    .run = run,
};
