/* The tables of a tuning run that are meant for people to read. */
#include "bench/report/tables/tables.h"

#include "bench/report/data/machine_state.h"

#include <math.h>
#include <string.h>

void mb_cells_job(mb_table *table, const mb_recorded_job *job)
{
    mb_table_text(table, job->series);
    mb_table_json(table, json_object_get(job->problem, "L"));
}

void mb_cells_interval(mb_table *table, mb_estimate estimate)
{
    const double width = estimate.high - estimate.low;
    const int digits = width > 0 && width < pow(10, -mb_decimals(estimate.value, 3)) ? 4 : 3;
    mb_table_rounded(table, estimate.value, digits);
    int decimals = mb_decimals(estimate.value, digits);
    if (isfinite(estimate.low) && isfinite(estimate.high))
        mb_table_textf(table, "%.*f–%.*f", decimals, estimate.low, decimals, estimate.high);
    else
        mb_table_text(table, "");
}

static bool has_several_units(const mb_results *results)
{
    for (size_t i = 0; i < results->jobs->len; i++)
        if (strcmp(((const mb_recorded_job *)results->jobs->pdata[i])->unit, results->unit) != 0)
            return true;
    return false;
}

void mb_columns_time(mb_table *table, const mb_results *results)
{
    if (has_several_units(results))
        mb_table_column(table, "unit");
    mb_table_column(table, "ns/%s", results->unit);
}

void mb_cells_unit(mb_table *table, const mb_results *results, const mb_recorded_job *job)
{
    if (has_several_units(results))
        mb_table_text(table, job->unit);
}

static bool has_energy(const mb_results *results)
{
    for (size_t i = 0; i < results->jobs->len; i++)
        if (mb_candidate_energy(((const mb_recorded_job *)results->jobs->pdata[i])->winner).value >
            0)
            return true;
    return false;
}

mb_table *mb_summary_table(const mb_results *results, bool named)
{
    mb_table *table = mb_table_new("device", "L", "walkers", NULL);
    mb_columns_time(table, results);
    const char *const rest[] = {"95% interval", "speed-up", "× floor", "ties"};
    for (size_t i = 0; i < G_N_ELEMENTS(rest); i++)
        mb_table_column(table, "%s", rest[i]);
    const bool with_energy = has_energy(results);
    if (with_energy) {
        mb_table_column(table, "nJ/%s", results->unit);
        mb_table_column(table, "W");
    }
    if (named)
        mb_table_column(table, "winner");
    for (size_t i = 0; i < results->jobs->len; i++) {
        const mb_recorded_job *job = results->jobs->pdata[i];
        mb_cells_job(table, job);
        mb_table_json(table, json_object_get(job->winner, "walkers"));
        mb_cells_unit(table, results, job);
        mb_cells_interval(table, mb_candidate_time(job->winner));
        mb_table_rounded(table, mb_recorded_job_speedup(job).value, 3);
        mb_table_rounded(table, mb_recorded_job_over_floor(job).value, 3);
        mb_table_real(table, job->winner && !job->origin->stats ? (double)job->ties->len : NAN, 6);
        if (with_energy) {
            const double nj = mb_candidate_energy(job->winner).value;
            mb_table_rounded(table, nj, 3);
            mb_table_rounded(table, nj > 0 ? mb_real(job->winner, "watts") : NAN, 3);
        }
        if (named)
            mb_table_text(table, job->winner    ? mb_text(job->winner, "variant")
                                 : job->verdict ? "none: no variant passed"
                                                : "none: interrupted");
    }
    return table;
}

mb_table *mb_floors_table(const mb_results *results)
{
    mb_table *table = mb_table_new("device", "L", "floor", "binds", NULL);
    mb_columns_time(table, results);
    mb_table_column(table, "95%% interval");
    mb_table_column(table, "winner/floor");
    mb_table_column(table, "its 95%% interval");
    for (size_t i = 0; i < results->jobs->len; i++) {
        const mb_recorded_job *job = results->jobs->pdata[i];
        for (size_t j = 0; j < job->floors->len; j++) {
            const mb_measured_floor *floor = &g_array_index(job->floors, mb_measured_floor, j);
            mb_cells_job(table, job);
            mb_table_text(table, mb_text(floor->record, "name"));
            mb_table_text(table, j == 0 ? "yes" : "no");
            mb_cells_unit(table, results, job);
            mb_cells_interval(table, floor->ns);
            mb_cells_interval(table,
                              mb_ratio(mb_candidate_paired_time(job->winner), floor->paired_ns, 0));
        }
    }
    return table;
}

mb_table *mb_phases_table(const mb_results *results)
{
    mb_table *table = mb_table_new("device", "L", "phase", NULL);
    mb_columns_time(table, results);
    mb_table_column(table, "%% of a step");
    for (size_t i = 0; i < results->jobs->len; i++) {
        const mb_recorded_job *job = results->jobs->pdata[i];
        json_t *times = job->winner ? json_object_get(job->phases, "ns") : NULL;
        const char *phase = NULL;
        const json_t *ns = NULL;
        double total = 0;
        json_object_foreach (times, phase, ns)
            total += json_number_value(ns);
        json_object_foreach (times, phase, ns) {
            mb_cells_job(table, job);
            mb_table_text(table, phase);
            mb_cells_unit(table, results, job);
            mb_table_rounded(table, json_number_value(ns), 3);
            mb_table_rounded(table, 100 * json_number_value(ns) / total, 2);
        }
    }
    return table;
}

typedef struct {
    const mb_recorded_job *job;
    const json_t *example;
    const char *cause;
    int64_t count;
} failure_group;

/* What a device merely declined comes last. */
static int gravest_first(const void *left, const void *right)
{
    const failure_group *a = *(failure_group *const *)left;
    const failure_group *b = *(failure_group *const *)right;
    int order = mb_is(a->example, "status", "declined") - mb_is(b->example, "status", "declined");
    order = order ? order : strcmp(mb_text(b->example, "status"), mb_text(a->example, "status"));
    return order ? order : strcmp(a->cause, b->cause);
}

static void group_failures(const mb_recorded_job *job, GPtrArray *groups, GHashTable *by_key)
{
    for (size_t i = 0; i < job->candidates->len; i++) {
        const json_t *candidate = job->candidates->pdata[i];
        if (mb_candidate_ok(candidate))
            continue;
        const char *cause = mb_text(candidate, "reason_key");
        g_autofree char *key =
            g_strjoin("\n", mb_candidate_status(candidate), cause, job->device_name, NULL);
        failure_group *group = g_hash_table_lookup(by_key, key);
        if (!group) {
            group = g_new(failure_group, 1);
            *group = (failure_group){job, candidate, cause, 0};
            g_ptr_array_add(groups, group);
            g_hash_table_insert(by_key, g_steal_pointer(&key), group);
        }
        group->count++;
    }
}

mb_table *mb_failures_table(const mb_results *results)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < results->jobs->len; i++)
        group_failures(results->jobs->pdata[i], groups, by_key);
    g_ptr_array_sort(groups, gravest_first);
    mb_table *table = mb_table_new("status", "cause", "device", "candidates", "first at L",
                                   "its reason", "to repeat it", NULL);
    for (size_t i = 0; i < groups->len; i++) {
        const failure_group *group = groups->pdata[i];
        mb_table_text(table, mb_candidate_status(group->example));
        mb_table_text(table, group->cause);
        mb_table_text(table, group->job->device_name);
        mb_table_integer(table, group->count);
        mb_table_json(table, json_object_get(group->job->problem, "L"));
        mb_table_text(table, mb_text(group->example, "reason"));
        mb_table_text(table, mb_text(group->example, "reproduce"));
    }
    return table;
}

mb_table *mb_devices_table(const mb_results *results)
{
    mb_table *table =
        mb_table_new("device", "type", "units", "driver", "source", "config", "started", NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < results->jobs->len; i++) {
        const mb_recorded_job *job = results->jobs->pdata[i];
        const char *hash = mb_text(job->record, "source_hash");
        if (!g_hash_table_add(seen,
                              g_strjoin("\n", job->device_name, hash, job->origin->path, NULL)))
            continue;
        mb_table_text(table, job->device_name);
        mb_table_text(table, mb_text(job->device, "type"));
        mb_table_json(table, json_object_get(job->device, "units"));
        mb_table_text(table, mb_text(job->device, "driver"));
        mb_table_text(table, hash);
        mb_table_text(table, mb_text(job->origin->header, "config_name"));
        mb_table_text(table, job->started);
    }
    return table;
}

static void add_ranking(mb_table *table, const mb_results *results, const mb_recorded_job *job,
                        const GPtrArray *knobs, size_t limit)
{
    g_autoptr(GPtrArray) ranking = mb_ranked_variants(job);
    for (size_t i = 0; i < MIN(ranking->len, limit); i++) {
        json_t *candidate = ranking->pdata[i];
        mb_cells_job(table, job);
        mb_table_text(table, candidate == job->winner ? "winner"
                             : g_ptr_array_find(job->ties, candidate, NULL)
                                 ? "tie"
                                 : mb_candidate_status(candidate));
        mb_table_text(table, mb_text(candidate, "phase"));
        mb_cells_unit(table, results, job);
        mb_cells_interval(table, mb_candidate_time(candidate));
        mb_cells_members(table, json_object_get(candidate, "knobs"), knobs);
    }
}

mb_table *mb_ranking_table(const mb_results *results, size_t limit)
{
    g_autoptr(GPtrArray) knobs = mb_knob_names(results->jobs);
    mb_table *table = mb_table_new("device", "L", "status", "phase", NULL);
    mb_columns_time(table, results);
    mb_table_column(table, "95%% interval");
    mb_columns_named(table, knobs);
    for (size_t i = 0; i < results->jobs->len; i++)
        add_ranking(table, results, results->jobs->pdata[i], knobs,
                    MAX(limit / results->jobs->len, 1));
    return table;
}

G_GNUC_PRINTF(2, 3) static void caution(GPtrArray *all, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_ptr_array_find_with_equal_func(all, text, g_str_equal, NULL))
        g_ptr_array_add(all, g_steal_pointer(&text));
}

static bool winner_skips_floor(const mb_recorded_job *job)
{
    const json_t *floor = g_array_index(job->floors, mb_measured_floor, 0).record;
    const char *knob = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(job->winner, "knobs"), knob, value) {
        g_autoptr(GString) assignment = g_string_new("");
        mb_append_assignment(assignment, knob, value);
        if (mb_is(floor, "skipped_by", assignment->str))
            return true;
    }
    return false;
}

static void job_cautions(GPtrArray *all, const mb_recorded_job *job)
{
    g_autofree char *title = mb_recorded_job_title(job);
    if (*job->notice)
        caution(all, "%s", job->notice);
    size_t wrong = 0, on_other_clock = 0;
    for (size_t i = 0; i < job->candidates->len; i++) {
        const json_t *candidate = job->candidates->pdata[i];
        wrong += mb_is(candidate, "status", "wrong");
        on_other_clock += job->winner && mb_recorded_job_publishes(job, candidate) &&
                          mb_is(candidate, "clock", "host") != mb_recorded_job_wall_clock(job);
    }
    if (on_other_clock)
        caution(all,
                "%s: %zu of the finalists had another clock than the winner; see `clock` in "
                "measurements.csv",
                title, on_other_clock);
    if (wrong)
        caution(all, "%s: wrong results from %zu of the candidates; see tables/failures.md", title,
                wrong);
    if (mb_recorded_job_over_floor(job).high < 1 && !winner_skips_floor(job))
        caution(all,
                "%s: the winner beat its floor, so the floor is too high. Tune for longer, "
                "on a quiet machine",
                title);
    for (size_t i = 0; i < job->tradeoffs->len; i++)
        if (*mb_text(job->tradeoffs->pdata[i], "reason"))
            caution(all, "%s: no %s: %s", title, mb_text(job->tradeoffs->pdata[i], "name"),
                    mb_text(job->tradeoffs->pdata[i], "reason"));
    if (*mb_text(job->phases, "reason"))
        caution(all, "%s: no times of phases: %s", title, mb_text(job->phases, "reason"));
    if (*mb_text(job->solution, "reason"))
        caution(all, "%s: no time to solution: %s", title, mb_text(job->solution, "reason"));
    for (size_t i = 0; i < job->warnings->len; i++)
        caution(all, "%s: %s", title, mb_text(job->warnings->pdata[i], "text"));
}

GPtrArray *mb_result_warnings(const mb_results *results)
{
    GPtrArray *all = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < results->origins->len; i++) {
        const mb_result_source *origin = results->origins->pdata[i];
        if (!origin->complete)
            caution(all, "%s: the run did not finish. %s", origin->path,
                    mb_unfinished_remedy(origin));
        for (size_t j = 0; j < origin->warnings->len; j++)
            caution(all, "%s", mb_text(origin->warnings->pdata[j], "text"));
    }
    for (size_t i = 0; i < results->jobs->len; i++)
        job_cautions(all, results->jobs->pdata[i]);
    return all;
}
