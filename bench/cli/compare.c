/* The `compare` command, which compares the times of two runs. */
#include "bench/cli/command.h"

#include "bench/report/data/comparable.h"
#include "bench/report/data/comparison.h"
#include "bench/report/data/cudamuca_stats.h"
#include "bench/report/data/filter.h"
#include "bench/report/tables/tables.h"
#include "bench/text/escape.h"
#include "engine/base/text.h"
#include "engine/tune/records/journal.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static struct {
    char *limit, *noise, *size;
} given_options;

static const GOptionEntry options[] = {
    {"fail-slower", 0, 0, G_OPTION_ARG_FILENAME, &given_options.limit,
     "Exit 1 if a winner in B is slower by more than this, beyond the noise", "5%"},
    {"noise", 0, 0, G_OPTION_ARG_FILENAME, &given_options.noise,
     "How far two runs of the same thing differ, 19 times in 20; estimated if not given", "3%"},
    {"L", 'L', 0, G_OPTION_ARG_FILENAME, &given_options.size, "Only this lattice size", "L"},
    {0},
};

typedef struct {
    mb_results *results;
    GPtrArray *jobs;
} side;

static void clear_side(side *one)
{
    g_clear_pointer(&one->jobs, g_ptr_array_unref);
    mb_results_free(one->results);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(side, clear_side)

/* A bare 0.05 could mean 5% or 0.05%, and a pass-or-fail check must not guess. */
static bool read_percent(const char *option, const char *text, double *fraction, mb_error *error)
{
    if (!text)
        return true;
    g_autofree char *number = g_strndup(text, strcspn(text, "%"));
    if (strcmp(text + strlen(number), "%") != 0 ||
        !mb_parse_real(g_strstrip(number), fraction, NULL) || *fraction < 0)
        return mb_refuse(error, "%s: '%s' is not a percentage" MB_REMEDY "Write it like 5%%",
                         option, text);
    *fraction /= 100;
    return true;
}

static bool read_side(const char *path, const mb_filter *filter, side *one, mb_error *error)
{
    g_autofree char *stats = mb_stats_file(path);
    one->results =
        stats ? mb_stats_read(stats, error) : mb_results_read((const char *[]){path, NULL}, error);
    if (one->results)
        one->jobs =
            mb_filter_jobs(stats ? &(mb_filter){.L = filter->L} : filter, one->results, error);
    return one->jobs != NULL;
}

/* What the rows' times are, where they are not spans of events. */
typedef struct {
    bool sum_against_span, wall_against_events;
} bases;

/* Notes the bases of a row's times in `seen`. Returns the words that its verdict needs after it. */
static const char *note_bases(const json_t *a, const json_t *b, bases *seen)
{
    if (!a || !b)
        return "";
    mb_time_basis in_a = mb_candidate_basis(a), in_b = mb_candidate_basis(b);
    if (in_a != MB_WALL_CLOCK && in_b != MB_WALL_CLOCK) {
        seen->sum_against_span |= in_a != in_b;
        return "";
    }
    if (in_a == in_b)
        return " (wall clock)";
    seen->wall_against_events = true;
    return in_a == MB_WALL_CLOCK ? " (A by wall clock)" : " (B by wall clock)";
}

static void append_bases(GString *out, const bases *seen)
{
    if (seen->sum_against_span)
        g_string_append(out, "\nOne run is of journal format 1, which left out the gaps between "
                             "launches. Both are\ntherefore given as sums of kernel events, which "
                             "may be less than the newer run's own times.\n");
    if (seen->wall_against_events)
        g_string_append(out,
                        "\nWhere one side alone is by the wall clock, the ratio is not of like "
                        "with like: that side\nincludes the host's overhead, and the other's "
                        "profiling events do not.\n");
}

static void add_row(mb_table *table, const mb_pairing *pair, const char *what, const json_t *a,
                    const json_t *b, double noise, bases *seen)
{
    mb_estimate ratio = mb_ratio_between_runs(a, b, noise);
    if (strcmp(pair->a->series, pair->b->series) == 0)
        mb_table_text(table, pair->a->series);
    else
        mb_table_textf(table, "%s → %s", pair->a->series, pair->b->series);
    mb_table_json(table, json_object_get(pair->a->problem, "L"));
    mb_table_text(table, what);
    mb_table_rounded(table, mb_time_against(a, b).value, 4);
    mb_table_rounded(table, mb_time_against(b, a).value, 4);
    mb_cells_interval(table, ratio);
    mb_table_textf(table, "±%.1f%%", 100 * noise);
    const char *verdict = !a || !b             ? (a ? "none in B" : "none in A")
                          : !mb_differs(ratio) ? "within noise"
                          : ratio.value > 1    ? "slower"
                                               : "faster";
    mb_table_textf(table, "%s%s", verdict, note_bases(a, b, seen));
}

static mb_table *ratios_table(const GArray *pairings, const char *unit, bases *seen)
{
    g_autofree char *in_a = g_strconcat("A ns/", unit, NULL);
    g_autofree char *in_b = g_strconcat("B ns/", unit, NULL);
    mb_table *table = mb_table_new("device", "L", "kernel", in_a, in_b, "B/A", "95% interval",
                                   "noise", "B is", NULL);
    for (size_t i = 0; i < pairings->len; i++) {
        const mb_pairing *pair = &g_array_index(pairings, mb_pairing, i);
        add_row(table, pair, "winner", pair->a->winner, pair->b->winner, pair->noise, seen);
        if (pair->a->baseline && pair->b->baseline)
            add_row(table, pair, "baseline", pair->a->baseline, pair->b->baseline,
                    pair->baseline_noise, seen);
    }
    return table;
}

static void append_list(GString *out, const char *heading, const GPtrArray *lines)
{
    if (lines->len)
        g_string_append_printf(out, "\n%s\n", heading);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < lines->len; i++) {
        if (!g_hash_table_add(seen, lines->pdata[i]))
            continue;
        g_string_append(out, "  ");
        mb_escape_line(out, lines->pdata[i]);
        g_string_append_c(out, '\n');
    }
}

/* The titles of the jobs that have a winner and are in no pairing. */
static GPtrArray *unpaired(const GPtrArray *jobs, const GArray *pairings)
{
    GPtrArray *titles = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) paired = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < pairings->len; i++) {
        g_hash_table_add(paired, (void *)g_array_index(pairings, mb_pairing, i).a);
        g_hash_table_add(paired, (void *)g_array_index(pairings, mb_pairing, i).b);
    }
    for (size_t i = 0; i < jobs->len; i++) {
        const mb_recorded_job *job = jobs->pdata[i];
        if (job->winner && !g_hash_table_contains(paired, job))
            g_ptr_array_add(titles, mb_recorded_job_title(job));
    }
    return titles;
}

static void append_context(GString *out, const side *a, const side *b, const GArray *pairings)
{
    g_autoptr(GPtrArray) differences = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < pairings->len; i++)
        mb_pairing_differences(&g_array_index(pairings, mb_pairing, i), differences);
    append_list(out, "What differs, from A to B:", differences);
    if (!differences->len)
        g_string_append(out, "\nDevice, driver, kernel source and winners are the same.\n");
    if (mb_is_cudamuca(a->jobs->pdata[0]) || mb_is_cudamuca(b->jobs->pdata[0]))
        g_string_append(out, "\nA stats.dat names no device and has no interval. Its time is for a "
                             "whole weight iteration,\nwith the host's share, and with "
                             "thermalisation steps, which fill no histogram.\n");
    const side *const sides[] = {a, b};
    for (size_t i = 0; i < 2; i++) {
        g_autoptr(GPtrArray) alone = unpaired(sides[i]->jobs, pairings);
        g_autoptr(GPtrArray) cautions = mb_result_warnings(sides[i]->results);
        append_list(out, i ? "Only in B:" : "Only in A:", alone);
        append_list(out, i ? "Warnings in B:" : "Warnings in A:", cautions);
    }
}

/* A device with a winner in A that is in no pairing, or NULL: a new driver may have lost it. */
static const char *lost_device(const GPtrArray *jobs, const GArray *pairings)
{
    g_autoptr(GHashTable) paired = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < pairings->len; i++)
        g_hash_table_add(paired, g_array_index(pairings, mb_pairing, i).a->device_name);
    for (size_t i = 0; i < jobs->len; i++) {
        const mb_recorded_job *job = jobs->pdata[i];
        if (job->winner && !g_hash_table_contains(paired, job->device_name))
            return job->device_name;
    }
    return NULL;
}

static bool is_damaged(const side *one)
{
    const json_t *records = ((const mb_result_source *)one->results->origins->pdata[0])->records;
    return mb_journal_damage(json_array_get(records, json_array_size(records) - 1)) != NULL;
}

static bool check_slowdown(const side *a, const side *b, const GArray *pairings, double limit,
                           mb_error *error)
{
    if (is_damaged(a) || is_damaged(b))
        return mb_fail(error,
                       "%s's journal is damaged, and what it lacks could hide a "
                       "slow-down" MB_REMEDY "Copy it again, or repeat its run",
                       is_damaged(a) ? "A" : "B");
    size_t slower = 0;
    size_t lost = 0;
    size_t compared = 0;
    for (size_t i = 0; i < pairings->len; i++) {
        const mb_pairing *pair = &g_array_index(pairings, mb_pairing, i);
        mb_estimate ratio = mb_ratio_between_runs(pair->a->winner, pair->b->winner, pair->noise);
        g_autofree char *title = mb_recorded_job_title(pair->b);
        lost += pair->a->winner && !pair->b->winner;
        compared += !isnan(ratio.value);
        if (ratio.value > 1 + limit && mb_differs(ratio))
            slower++;
        else if (ratio.high > 1 + limit)
            mb_notice("%s: the noise could hide a slow-down of up to %.1f%%. For a sharper gate, "
                      "run both on a quiet machine",
                      title, 100 * (ratio.high - 1));
    }
    g_autoptr(GPtrArray) missing = unpaired(a->jobs, pairings);
    if (!((const mb_result_source *)b->results->origins->pdata[0])->complete)
        lost += missing->len;
    if (slower)
        return mb_fail(error, "B is more than %g%% slower in %zu of %zu comparisons", 100 * limit,
                       slower, compared);
    if (lost)
        return mb_fail(
            error, "B lacks a winner for %zu of A's problems" MB_REMEDY "Finish or repeat its run",
            lost);
    const char *device = lost_device(a->jobs, pairings);
    if (device) {
        g_autoptr(GString) name = g_string_new("");
        mb_escape_line(name, device);
        return mb_fail(error,
                       "B has nothing to compare with A's %s" MB_REMEDY
                       "Run B there, or choose the others with --device",
                       name->str);
    }
    return compared ||
           mb_fail(error, "A has no winner to compare B with" MB_REMEDY "Finish or repeat its run");
}

static bool check_units(const GArray *pairings, mb_error *error)
{
    for (size_t i = 0; i < pairings->len; i++) {
        const mb_pairing *pair = &g_array_index(pairings, mb_pairing, i);
        if (mb_is_cudamuca(pair->a) || mb_is_cudamuca(pair->b) || mb_same_unit(pair->a, pair->b))
            continue;
        g_autofree char *in_a = mb_unit_text(pair->a);
        g_autofree char *in_b = mb_unit_text(pair->b);
        g_autofree char *both = g_strdup_printf("A is in %s and B in %s", in_a, in_b);
        g_autoptr(GString) line = g_string_new("");
        mb_escape_line(line, both);
        return mb_refuse(error,
                         "%s, so their ratio would mean nothing" MB_REMEDY
                         "Run both with the same kernel.unit and kernel.updates",
                         line->str);
    }
    return true;
}

static bool run(const mb_arguments *arguments, mb_error *error)
{
    double limit = NAN;
    double noise = NAN;
    g_auto(mb_filter) filter = {0};
    g_auto(side) a = {0};
    g_auto(side) b = {0};
    if (!read_percent("--fail-slower", given_options.limit, &limit, error) ||
        !read_percent("--noise", given_options.noise, &noise, error) ||
        !mb_filter_parse(arguments, given_options.size, &filter, error) ||
        !read_side(arguments->words[0], &filter, &a, error) ||
        !read_side(arguments->words[1], &filter, &b, error))
        return false;
    g_autoptr(GArray) pairings = mb_pair_jobs(a.jobs, b.jobs, noise);
    if (!pairings->len)
        return mb_refuse(error,
                         "%s and %s share no problem" MB_REMEDY "Run both with the same workload, "
                         "L and settings; walkers and seed may differ",
                         arguments->words[0], arguments->words[1]);
    if (!check_units(pairings, error))
        return false;
    bases seen = {0};
    g_autoptr(mb_table) table = ratios_table(pairings, a.results->unit, &seen);
    g_autoptr(GString) text = g_string_new("");
    mb_table_append(table, MB_TERMINAL, text);
    append_bases(text, &seen);
    append_context(text, &a, &b, pairings);
    fputs(text->str, stdout);
    g_autoptr(mb_output) output =
        arguments->out ? mb_results_output(arguments->out, "compare", a.results, b.results, error)
                       : NULL;
    if (arguments->out && (!output || !mb_table_publish(table, output, "comparison", error)))
        return false;
    return isnan(limit) || check_slowdown(&a, &b, pairings, limit, error);
}

const mb_command mb_command_compare = {
    .name = "compare",
    .usage = "A B",
    .summary = "Compare two runs, or a run and a cudamuca stats.dat",
    .options = options,
    .min_words = 2,
    .max_words = 2,
    .run = run,
};
