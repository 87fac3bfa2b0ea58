#include "bench/report/export/other_tuners.h"

#include "bench/report/tables/tables.h"
#include "bench/text/escape.h"
#include "engine/base/version.h"

#include <string.h>

static const char *outcome(const json_t *candidate)
{
    static const char *const words[][2] = {
        {"ok", "correct"},        {"declined", "constraints"}, {"build_failed", "compile"},
        {"wrong", "correctness"}, {"timeout", "timeout"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (strcmp(mb_candidate_status(candidate), words[i][0]) == 0)
            return words[i][1];
    return "runtime";
}

/* KTT's reader throws on two of the schema's words, and KTT itself calls both cases "runtime". */
static const char *invalidity(const json_t *candidate)
{
    const char *word = outcome(candidate);
    return g_str_equal(word, "constraints") || g_str_equal(word, "timeout") ? "runtime" : word;
}

static json_t *configuration(const mb_recorded_job *job, const json_t *candidate,
                             bool among_several)
{
    json_t *values = json_object();
    if (among_several) {
        json_object_set_new(values, "device", mb_json_string(job->series));
        json_object_set_new(values, "L", json_integer(job->L));
    }
    json_object_update(values, json_object_get(candidate, "knobs"));
    return values;
}

static json_t *t4_times(const json_t *candidate)
{
    json_t *samples = json_object_get(candidate, "samples");
    double build = 1e3 * mb_real(candidate, "build_s");
    double rest = 1e3 * (mb_real(candidate, "wall_s") - mb_real(candidate, "kernel_s")) - build;
    bool timed = mb_candidate_ok(candidate) && json_array_size(samples) > 0;
    json_t *runtimes =
        timed ? json_incref(samples)
              : json_pack("[o]",
                          mb_json_real(mb_candidate_ok(candidate) ? mb_real(candidate, "ns") : 0));
    /* The schema says compilation_time, and Kernel Tuner compilation. KTT needs a first runtime,
     * and `validation`, which is part of `framework` here. */
    return json_pack("{so so so so si si so}", "compilation_time", mb_json_real(build),
                     "compilation", mb_json_real(build), "framework", mb_json_real(MAX(rest, 0)),
                     "benchmark", mb_json_real(1e3 * mb_real(candidate, "kernel_s")),
                     "search_algorithm", 0, "validation", 0, "runtimes", runtimes);
}

static json_t *t4_measurements(const mb_recorded_job *job, const json_t *candidate)
{
    if (!mb_candidate_ok(candidate))
        return json_pack("[{ss ss ss}]", "name", "time", "value", outcome(candidate), "unit", "");
    g_autofree char *name = g_strconcat("ns_per_", job->unit, NULL);
    double ns = mb_real(candidate, "ns");
    return json_pack("[{ss sf ss} {ss sf ss ss}]", "name", "time", "value", ns, "unit", "ms",
                     "name", name, "value", ns, "unit", "ns", "type", "Double");
}

static json_t *t4_result(const mb_recorded_job *job, const json_t *candidate, bool among_several)
{
    return json_pack("{ss so so ss si s[s] so}", "timestamp", job->started, "configuration",
                     configuration(job, candidate, among_several), "times", t4_times(candidate),
                     "invalidity", invalidity(candidate), "correctness", mb_candidate_ok(candidate),
                     "objectives", "time", "measurements", t4_measurements(job, candidate));
}

static json_t *t4_problem(const mb_recorded_job *job)
{
    g_autofree char *scale =
        g_strconcat("ms per million units of work; a unit is one ", job->unit, NULL);
    return json_pack("{so ss ss ss sO? sI ss}", "device", mb_json_string(job->series), "driver",
                     mb_text(job->device, "driver"), "workload", job->workload, "source_hash",
                     mb_text(job->record, "source_hash"), "problem", job->problem, "walkers",
                     (json_int_t)job->walkers, "time", scale);
}

static const char *platform_of(const mb_recorded_job *job)
{
    return mb_text(job->device, "platform");
}

static const char *device_of(const mb_recorded_job *job)
{
    return *mb_text(job->device, "name") ? mb_text(job->device, "name") : job->device_name;
}

/* The jobs' distinct texts, with commas between them. */
static json_t *joined(const GPtrArray *jobs, const char *(*text_of)(const mb_recorded_job *job))
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    for (size_t i = 0; i < jobs->len; i++)
        if (!g_ptr_array_find_with_equal_func(texts, text_of(jobs->pdata[i]), g_str_equal, NULL))
            g_ptr_array_add(texts, (char *)text_of(jobs->pdata[i]));
    g_ptr_array_add(texts, NULL);
    g_autofree char *text = g_strjoinv(", ", (char **)texts->pdata);
    return mb_json_string(text);
}

static json_t *t4_metadata(const GPtrArray *jobs, json_t *problems)
{
    const char *started = jobs->len ? ((const mb_recorded_job *)jobs->pdata[0])->started : "";
    return json_pack("{ss ss ss so so ss so}", "generator", "muca-bench " MB_VERSION, "timeunit",
                     "milliseconds", "compute_api", "OpenCL", "platform", joined(jobs, platform_of),
                     "device", joined(jobs, device_of), "timestamp", started, "problems", problems);
}

void mb_export_t4(const GPtrArray *jobs, GString *out)
{
    json_t *problems = json_array();
    json_t *results = json_array();
    for (size_t i = 0; i < jobs->len; i++) {
        const mb_recorded_job *job = jobs->pdata[i];
        const GPtrArray *variants = job->variants;
        json_array_append_new(problems, t4_problem(job));
        for (size_t j = 0; j < variants->len; j++)
            json_array_append_new(results, t4_result(job, variants->pdata[j], jobs->len > 1));
    }
    json_auto_t *document = json_pack("{ss so so}", "schema_version", "1.0.0", "metadata",
                                      t4_metadata(jobs, problems), "results", results);
    mb_append_json(out, document);
}

void mb_export_space(const GPtrArray *jobs, GString *out)
{
    g_autoptr(GPtrArray) knobs = mb_knob_names(jobs);
    const GPtrArray *variants = ((const mb_recorded_job *)jobs->pdata[0])->variants;
    g_autoptr(mb_table) table = mb_table_new(NULL, NULL);
    mb_columns_named(table, knobs);
    mb_table_column(table, "time_ms");
    for (size_t i = 0; i < variants->len; i++) {
        const json_t *candidate = variants->pdata[i];
        if (mb_is(candidate, "status", "declined")) /* outside the device's space */
            continue;
        mb_cells_members(table, json_object_get(candidate, "knobs"), knobs);
        if (mb_candidate_ok(candidate))
            mb_table_real(table, mb_real(candidate, "ns"), 6);
        else
            mb_table_text(table, "invalid");
    }
    mb_table_append(table, MB_CSV, out);
}
