/* The `export` command, which writes tuning results in the formats of other tools. */
#include "bench/cli/command.h"

#include "bench/report/data/filter.h"
#include "bench/report/export/other_tuners.h"
#include "engine/base/text.h"

#include <inttypes.h>

static struct {
    char *format, *size;
} given_options;

static const GOptionEntry options[] = {
    {"format", 0, 0, G_OPTION_ARG_FILENAME, &given_options.format,
     "t4 (the default) for KTT, or space for replay", "FORMAT"},
    {"L", 'L', 0, G_OPTION_ARG_FILENAME, &given_options.size, "Only this lattice size", "L"},
    {0},
};

typedef struct {
    const char *suffix;
    void (*append)(const GPtrArray *jobs, GString *out);
    bool single; /* it has room for one job */
} form;

static const char *const form_names[] = {"t4", "space", NULL};
static const form forms[] = {{"t4.json", mb_export_t4, false}, {"csv", mb_export_space, true}};

/* Made of letters, digits and dashes, and not yet in `taken`, which gets it. */
static const char *file_name(const mb_recorded_job *job, const form *as, GHashTable *taken)
{
    g_autoptr(GString) stem = g_string_new("");
    for (const char *at = job->series; *at && stem->len < 120; at++) {
        if (g_ascii_isalnum(*at))
            g_string_append_c(stem, g_ascii_tolower(*at));
        else if (stem->len && stem->str[stem->len - 1] != '-')
            g_string_append_c(stem, '-');
    }
    bool open = stem->len && stem->str[stem->len - 1] != '-';
    if (job->L || !stem->len)
        g_string_append_printf(stem, "%sL%" PRId64, open ? "-" : "", job->L);
    else
        g_string_truncate(stem, stem->len - !open);
    char *name = g_strdup_printf("%s.%s", stem->str, as->suffix);
    for (int copy = 2; g_hash_table_contains(taken, name); copy++) {
        g_free(name);
        name = g_strdup_printf("%s-%d.%s", stem->str, copy, as->suffix);
    }
    g_hash_table_add(taken, name);
    return name;
}

static bool write_each(const GPtrArray *jobs, const form *as, mb_output *output, mb_error *error)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < jobs->len; i++) {
        g_autoptr(GPtrArray) one = g_ptr_array_new();
        g_ptr_array_add(one, jobs->pdata[i]);
        g_autoptr(GString) text = g_string_new("");
        as->append(one, text);
        if (!mb_print_or_write(text, output, file_name(jobs->pdata[i], as, taken), error))
            return false;
    }
    return true;
}

static bool run(const mb_arguments *arguments, mb_error *error)
{
    int format = given_options.format
                     ? mb_choose_word("--format", given_options.format, form_names, error)
                     : 0;
    g_auto(mb_filter) filter = {0};
    if (format < 0 || !mb_filter_parse(arguments, given_options.size, &filter, error))
        return false;
    g_autoptr(mb_results) results = mb_results_read((const char *const *)arguments->words, error);
    g_autoptr(GPtrArray) jobs = results ? mb_filter_jobs(&filter, results, error) : NULL;
    if (!jobs)
        return false;
    if (arguments->out) {
        g_autoptr(mb_output) output =
            mb_results_output(arguments->out, "export", results, NULL, error);
        return output && write_each(jobs, &forms[format], output, error);
    }
    if (forms[format].single && jobs->len > 1)
        return mb_refuse_listing(
            error, "a space is for one device and problem; --out DIR writes a file for each", jobs);
    g_autoptr(GString) text = g_string_new("");
    forms[format].append(jobs, text);
    return mb_print_or_write(text, NULL, NULL, error);
}

const mb_command mb_command_export = {
    .name = "export",
    .usage = "DIR...",
    .summary = "Write results as T4 JSON, or as a space for replay",
    .options = options,
    .min_words = 1,
    .max_words = -1,
    .run = run,
};
