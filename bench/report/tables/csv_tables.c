/* measurements.csv and best.csv. Programs read these, so their columns' names must last. */
#include "bench/report/tables/tables.h"

#include "bench/report/data/comparable.h"
#include "bench/report/data/machine_state.h"

#include <math.h>
#include <string.h>

enum { DIGITS = 6 };

/* The columns that depend on the workload. */
typedef struct {
    GPtrArray *knobs, *settings;
} workload_columns;

void mb_cells_estimate(mb_table *table, mb_estimate estimate, int digits)
{
    mb_table_real(table, estimate.value, digits);
    mb_table_real(table, estimate.low, digits);
    mb_table_real(table, estimate.high, digits);
}

void mb_cells_members(mb_table *table, const json_t *object, const GPtrArray *names)
{
    for (size_t i = 0; i < names->len; i++)
        mb_table_json(table, json_object_get(object, names->pdata[i]));
}

void mb_columns_named(mb_table *table, const GPtrArray *names)
{
    for (size_t i = 0; i < names->len; i++)
        mb_table_column(table, "%s", (const char *)names->pdata[i]);
}

static const char *const first_columns[] = {"workload", "device", "L", "walkers",
                                            "variant",  "status", NULL};
static const char *const after_time[] = {"ci_low", "ci_high", "options", NULL};
static const char *const energy[] = {"nj", "nj_low", "nj_high", "watts", NULL};
static const char *const machine[] = {"other_load",    "clock_mhz", "memory_clock_mhz",
                                      "power_limit_w", "power_w",   "temperature_c",
                                      "device_load",   NULL};
static const char *const provenance[] = {"unit", "driver", "source_hash", "run", NULL};

static void add_columns(mb_table *table, const char *const *names)
{
    for (; *names; names++)
        mb_table_column(table, "%s", *names);
}

/* A user's knob or setting may have the name of another column, and then gets its section's too. */
static void add_workload_columns(mb_table *table, const char *section, const GPtrArray *names,
                                 const char *const *own)
{
    for (size_t i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        bool taken = g_strv_contains(first_columns, name) || g_strv_contains(after_time, name) ||
                     g_strv_contains(provenance, name) || g_strv_contains(energy, name) ||
                     g_strv_contains(machine, name) || g_strv_contains(own, name);
        mb_table_column(table, "%s%s", taken ? section : "", name);
    }
}

/* `own` names the columns between the workload's own and the provenance. */
static mb_table *begin_table(const GPtrArray *jobs, const char *unit, const char *const *own,
                             workload_columns *open)
{
    *open = (workload_columns){mb_knob_names(jobs), mb_problem_setting_names(jobs)};
    for (unsigned i = open->settings->len; i-- > 0;)
        if (g_strv_contains((const char *[]){"L", "walkers", NULL}, open->settings->pdata[i]))
            g_ptr_array_remove_index(open->settings, i);
    mb_table *table = mb_table_new(NULL, NULL);
    add_columns(table, first_columns);
    mb_table_column(table, "ns_per_%s", unit);
    add_columns(table, after_time);
    add_workload_columns(table, "knobs.", open->knobs, own);
    add_workload_columns(table, "problem.", open->settings, own);
    add_columns(table, own);
    add_columns(table, provenance);
    add_columns(table, energy);
    add_columns(table, machine);
    return table;
}

static void begin_row(mb_table *table, const workload_columns *open, const mb_recorded_job *job,
                      const json_t *candidate, const char *status)
{
    mb_table_text(table, job->workload);
    mb_table_text(table, job->device_name);
    mb_table_json(table, json_object_get(job->problem, "L"));
    mb_table_json(table, json_object_get(candidate ? candidate : job->problem, "walkers"));
    mb_table_text(table, mb_text(candidate, "variant"));
    mb_table_text(table, status);
    mb_cells_estimate(table, mb_candidate_time(candidate), DIGITS);
    mb_table_text(table, mb_text(candidate, "options"));
    mb_cells_members(table, json_object_get(candidate, "knobs"), open->knobs);
    mb_cells_members(table, job->problem, open->settings);
}

static mb_table *end_table(mb_table *table, workload_columns *open)
{
    g_ptr_array_unref(open->knobs);
    g_ptr_array_unref(open->settings);
    return table;
}

static void add_member(mb_table *table, const json_t *record, const char *key)
{
    const json_t *value = json_object_get(record, key);
    if (json_is_real(value))
        mb_table_real(table, json_real_value(value), DIGITS);
    else if (json_is_array(value))
        mb_table_integer(table, (int64_t)json_array_size(value));
    else
        mb_table_json(table, value);
}

static void end_row(mb_table *table, const mb_recorded_job *job, const json_t *candidate)
{
    mb_table_text(table, job->unit);
    mb_table_text(table, mb_text(job->device, "driver"));
    mb_table_text(table, mb_text(job->record, "source_hash"));
    mb_table_text(table, job->started);
    for (const char *const *member = energy; *member; member++)
        add_member(table, candidate, *member);
    for (const char *const *member = machine; *member; member++)
        add_member(table, json_object_get(candidate, "machine"), *member);
}

/* The member that holds a column. */
static const char *key_of(const json_t *candidate, const char *column)
{
    bool sum = strcmp(column, "event_sum_ns") == 0 && mb_candidate_ok(candidate) &&
               mb_candidate_basis(candidate) == MB_EVENT_SUM;
    return sum ? "ns" : column;
}

mb_table *mb_measurements_table(const GPtrArray *jobs, const char *unit)
{
    static const char *const members[] = {"id",
                                          "phase",
                                          "reason",
                                          "global",
                                          "local",
                                          "steps",
                                          "samples",
                                          "clock",
                                          "event_sum_ns",
                                          "anchor",
                                          "relative",
                                          "relative_low",
                                          "relative_high",
                                          "build_s",
                                          "kernel_s",
                                          "wall_s",
                                          "local_bytes",
                                          "private_bytes",
                                          NULL};
    workload_columns open;
    mb_table *table = begin_table(jobs, unit, members, &open);
    for (size_t i = 0; i < jobs->len; i++) {
        const mb_recorded_job *job = jobs->pdata[i];
        for (size_t j = 0; j < job->candidates->len; j++) {
            const json_t *candidate = job->candidates->pdata[j];
            begin_row(table, &open, job, candidate, mb_candidate_status(candidate));
            for (const char *const *member = members; *member; member++)
                add_member(table, candidate, key_of(candidate, *member));
            end_row(table, job, candidate);
        }
    }
    return end_table(table, &open);
}

/* One cell with this member of each record, separated by spaces. */
static void add_list(mb_table *table, const GPtrArray *records, const char *key)
{
    g_autoptr(GString) list = g_string_new("");
    for (size_t i = 0; i < records->len; i++)
        g_string_append_printf(list, "%s%s", i ? " " : "", mb_text(records->pdata[i], key));
    mb_table_text(table, list->str);
}

mb_table *mb_best_table(const mb_results *results)
{
    static const char *const own[] = {"global",       "local",           "saturation",
                                      "baseline_ns",  "speedup",         "speedup_low",
                                      "speedup_high", "floor",           "floor_ns",
                                      "floor_ratio",  "floor_ratio_low", "floor_ratio_high",
                                      "ties",         "warnings",        "notice",
                                      "clock",        "event_sum_ns",    "objective",
                                      "per_second",   "gb_per_s",        NULL};
    workload_columns open;
    mb_table *table = begin_table(results->jobs, results->unit, own, &open);
    for (size_t i = 0; i < results->jobs->len; i++) {
        const mb_recorded_job *job = results->jobs->pdata[i];
        const json_t *floor =
            job->floors->len ? g_array_index(job->floors, mb_measured_floor, 0).record : NULL;
        begin_row(table, &open, job, job->winner, mb_recorded_job_status(job));
        add_member(table, job->winner, "global");
        add_member(table, job->winner, "local");
        add_member(table, job->verdict, "saturation");
        add_member(table, job->baseline, "ns");
        mb_cells_estimate(table, mb_recorded_job_speedup(job), DIGITS);
        add_member(table, floor, "name");
        add_member(table, floor, "ns");
        mb_cells_estimate(table, mb_recorded_job_over_floor(job), DIGITS);
        add_list(table, job->ties, "variant");
        add_list(table, job->warnings, "cause");
        mb_table_text(table, job->notice);
        add_member(table, job->winner, "clock");
        add_member(table, job->winner, key_of(job->winner, "event_sum_ns"));
        mb_table_text(table, !job->winner                            ? ""
                             : mb_recorded_job_minimises_energy(job) ? "energy"
                                                                     : "time");
        mb_table_real(table, 1e9 / mb_candidate_time(job->winner).value, DIGITS);
        mb_table_real(table, mb_recorded_job_bandwidth(job), DIGITS);
        end_row(table, job, job->winner);
    }
    return end_table(table, &open);
}
