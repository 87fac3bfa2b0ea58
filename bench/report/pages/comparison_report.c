#include "bench/report/pages/comparison_report.h"

#include "bench/report/data/comparable.h"
#include "bench/report/data/gate.h"
#include "bench/report/tables/tables.h"
#include "bench/text/escape.h"
#include "engine/base/text.h"
#include "engine/tune/records/journal.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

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

bool mb_thresholds_read(const char *limit, const char *noise, mb_thresholds *thresholds,
                        mb_error *error)
{
    *thresholds = (mb_thresholds){NAN, NAN};
    return read_percent("--fail-slower", limit, &thresholds->limit, error) &&
           read_percent("--noise", noise, &thresholds->noise, error);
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

/* `b` may be NULL. */
static void cells_pair(mb_table *table, const mb_recorded_job *a, const mb_recorded_job *b)
{
    if (!b || strcmp(a->series, b->series) == 0)
        mb_table_text(table, a->series);
    else
        mb_table_textf(table, "%s → %s", a->series, b->series);
    mb_table_json(table, json_object_get(a->problem, "L"));
}

static void add_row(mb_table *table, const mb_pairing *pair, const char *what, const json_t *a,
                    const json_t *b, double noise, bases *seen)
{
    mb_estimate ratio = mb_ratio_between_runs(a, b, noise);
    cells_pair(table, pair->a, pair->b);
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

static void append_context(GString *out, const mb_compared_run *a, const mb_compared_run *b,
                           const GArray *pairings)
{
    g_autoptr(GPtrArray) differences = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < pairings->len; i++)
        mb_pairing_differences(&g_array_index(pairings, mb_pairing, i), differences);
    append_list(out, "What differs, from A to B:", differences);
    if (!differences->len)
        g_string_append(out, "\nDevice, driver, kernel source and winners are the same.\n");
    const mb_compared_run *const sides[] = {a, b};
    for (size_t i = 0; i < 2; i++) {
        g_autoptr(GPtrArray) alone = unpaired(sides[i]->jobs, pairings);
        g_autoptr(GPtrArray) cautions = mb_result_warnings(sides[i]->results);
        append_list(out, i ? "Only in B:" : "Only in A:", alone);
        append_list(out, i ? "Warnings in B:" : "Warnings in A:", cautions);
    }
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

static bool is_damaged(const mb_compared_run *run)
{
    for (guint i = 0; i < run->results->origins->len; i++) {
        const json_t *records =
            ((const mb_result_source *)run->results->origins->pdata[i])->records;
        if (mb_journal_damage(json_array_get(records, json_array_size(records) - 1)))
            return true;
    }
    return false;
}

static mb_table *gate_table(const GArray *findings)
{
    mb_table *table = mb_table_new("device", "L", "typical B/A", "95% interval", "fastest B/A",
                                   "bounds", "gate", NULL);
    for (guint i = 0; i < findings->len; i++) {
        const mb_gate_finding *finding = &g_array_index(findings, mb_gate_finding, i);
        cells_pair(table, finding->a, finding->b);
        mb_cells_interval(table, finding->typical);
        mb_cells_interval(table, finding->fastest);
        mb_table_text(table, mb_gate_outcome_name(finding->outcome));
    }
    return table;
}

static void print_gate(const mb_table *table, const GArray *findings, double limit)
{
    g_autoptr(GString) text = g_string_new("");
    g_string_append_printf(text, "\nA's winners in B, which may be up to %g%% slower:\n\n",
                           100 * limit);
    mb_table_append(table, MB_TERMINAL, text);
    g_autoptr(GPtrArray) causes = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < findings->len; i++) {
        const mb_gate_finding *finding = &g_array_index(findings, mb_gate_finding, i);
        g_autofree char *title = mb_recorded_job_title(finding->a);
        if (finding->cause)
            g_ptr_array_add(causes, g_strconcat(title, ": ", finding->cause, NULL));
    }
    append_list(text, "Why these do not pass:", causes);
    fputs(text->str, stdout);
}

static bool apply_gate(const mb_compared_run *a, const mb_compared_run *b, const GArray *pairings,
                       double limit, mb_output *output, mb_error *error)
{
    if (is_damaged(a) || is_damaged(b))
        return mb_fail(error,
                       "%s's journal is damaged, and what it lacks could hide a "
                       "slow-down" MB_REMEDY "Copy it again, or repeat its run",
                       is_damaged(a) ? "A" : "B");
    g_autoptr(GArray) findings = mb_gate_findings(a->jobs, pairings, limit);
    g_autoptr(mb_table) table = gate_table(findings);
    if (findings->len)
        print_gate(table, findings, limit);
    return (!output || mb_table_publish(table, output, "gate", error)) &&
           mb_gate_passes(findings, limit, error);
}

static const char *path_of(const mb_compared_run *run)
{
    const mb_result_source *first = run->results->origins->pdata[0];
    return first->merged ? first->file : first->path;
}

bool mb_compare_runs(const mb_compared_run *a, const mb_compared_run *b, mb_thresholds thresholds,
                     const char *out, mb_error *error)
{
    g_autoptr(GArray) pairings = mb_pair_jobs(a->jobs, b->jobs, thresholds.noise);
    if (!pairings->len)
        return mb_refuse(error,
                         "%s and %s share no problem" MB_REMEDY "Run both with the same workload, "
                         "L and settings; walkers and seed may differ",
                         path_of(a), path_of(b));
    if (!check_units(pairings, error))
        return false;
    bases seen = {0};
    g_autoptr(mb_table) table = ratios_table(pairings, a->results->unit, &seen);
    g_autoptr(GString) text = g_string_new("");
    mb_table_append(table, MB_TERMINAL, text);
    append_bases(text, &seen);
    append_context(text, a, b, pairings);
    fputs(text->str, stdout);
    g_autoptr(mb_output) output =
        out ? mb_results_output(out, "compare", a->results, b->results, error) : NULL;
    if (out && (!output || !mb_table_publish(table, output, "comparison", error)))
        return false;
    return isnan(thresholds.limit) || apply_gate(a, b, pairings, thresholds.limit, output, error);
}
