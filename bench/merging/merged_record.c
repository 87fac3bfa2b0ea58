#include "bench/merging/merged_record.h"

#include "engine/base/version.h"

#include <math.h>

/* Appends the value unless an equal one is there. `seen` has the texts of those. */
static void add_distinct(json_t *list, json_t *seen, const char *text, json_t *value)
{
    if (!json_object_get(seen, text))
        json_array_append(list, value);
    json_object_set(seen, text, json_true());
}

static json_t *settings_of(const json_t *parts, const char *section)
{
    json_t *settings = json_object();
    for (size_t i = 0; i < json_array_size(parts); i++)
        json_object_update_missing(settings, json_object_get(json_array_get(parts, i), section));
    const char *key = NULL;
    json_t *first = NULL;
    json_object_foreach (settings, key, first) {
        json_auto_t *values = json_array();
        json_auto_t *seen = json_object();
        for (size_t i = 0; i < json_array_size(parts); i++) {
            json_t *value =
                json_object_get(json_object_get(json_array_get(parts, i), section), key);
            g_autofree char *text = mb_json_text(value);
            if (value)
                add_distinct(values, seen, text, value);
        }
        if (json_array_size(values) > 1)
            json_object_set(settings, key, values);
    }
    return settings;
}

/* The first with each device and variant, as a job array would repeat them thousands of times. */
static json_t *sessions_of(mb_finished_runs runs)
{
    json_t *sessions = json_array();
    json_auto_t *seen = json_object();
    for (size_t i = 0; i < runs.count; i++) {
        size_t index = 0;
        json_t *session = NULL;
        json_array_foreach (json_object_get(runs.at[i]->record, "sessions"), index, session) {
            g_autofree char *knobs = mb_json_text(json_object_get(session, "knobs"));
            g_autofree char *text =
                g_strconcat(mb_text(json_object_get(session, "device"), "label"), knobs, NULL);
            add_distinct(sessions, seen, text, session);
        }
    }
    return sessions;
}

static void add_totals(json_t *record, mb_finished_runs runs)
{
    static const char *const sums[] = {"updates", "kernel_s", "host_clock_s", "reduction_s",
                                       "wall_s"};
    double walkers = 0;
    double steps = 0;
    for (size_t i = 0; i < runs.count; i++) {
        walkers += (double)runs.at[i]->walkers;
        steps += (double)runs.at[i]->walkers * mb_real(runs.at[i]->record, "steps");
    }
    json_object_set_new(json_object_get(record, "problem"), "walkers",
                        json_integer((json_int_t)walkers));
    json_object_set_new(record, "steps", json_integer(llround(steps / walkers)));
    for (size_t k = 0; k < G_N_ELEMENTS(sums); k++) {
        double sum = 0;
        for (size_t i = 0; i < runs.count; i++)
            sum += mb_real(runs.at[i]->record, sums[k]);
        json_object_set_new(record, sums[k], mb_json_real(sum));
    }
}

static json_t *first_method_of(const mb_finished_run *run, const mb_method_report *method)
{
    if (json_object_get(run->record, "merged"))
        return mb_json_string(mb_text(run->record, "first_method"));
    g_autofree char *text =
        method->paragraph(run->record, json_object_get(run->record, "problem"), run->results);
    return mb_json_string(text);
}

json_t *mb_merged_record(mb_finished_runs runs, const mb_method_report *method,
                         const mb_findings *findings)
{
    static const char *const kept[] = {"format", "version",     "workload",   "method",
                                       "unit",   "config_name", "config_text"};
    json_t *record = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        mb_json_copy_member(record, runs.at[0]->record, kept[i]);
    json_t *parts = json_array();
    for (size_t i = 0; i < runs.count; i++)
        json_array_extend(parts, runs.at[i]->parts);
    json_auto_t *own = json_pack(
        "{ss so so so so so ss sO sO so}", "version", MB_VERSION, "problem",
        settings_of(parts, "problem"), "simulation", settings_of(parts, "simulation"), "merged",
        parts, "first_method", first_method_of(runs.at[0], method), "sessions", sessions_of(runs),
        "status", findings->failure.fault ? "failed" : "ok", "results", findings->summary,
        "warnings", findings->warnings, "failure", mb_json_string(findings->failure.text));
    json_object_update(record, own);
    add_totals(record, runs);
    return record;
}
