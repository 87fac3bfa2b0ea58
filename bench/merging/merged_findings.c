#include "bench/merging/merged_findings.h"

#include "bench/config/settings.h"
#include "bench/merging/mergeable_runs.h"
#include "bench/merging/stored_findings.h"
#include "bench/registry/workloads.h"
#include "physics/density_of_states/drift.h"
#include "physics/merging/merged_density.h"
#include "physics/merging/merged_samples.h"
#include "physics/merging/merged_series.h"

#include <string.h>

enum { MOST_JOINED_BYTES = 1 << 30, MOST_WARNINGS = 8 };

static bool allows(const mb_setting *setting, const json_t *value)
{
    g_auto(GStrv) words = mb_setting_words(setting);
    if (json_is_string(value))
        return g_strv_contains((const char *const *)words, json_string_value(value));
    return (setting->type == MB_REAL ? json_is_number(value)
                                     : setting->type == MB_INTEGER && json_is_integer(value)) &&
           json_number_value(value) >= setting->low && json_number_value(value) <= setting->high;
}

/* A canonical run's record leaves out the settings that others have overridden. */
static bool is_run_of(const mb_finished_run *run, const mb_workload *workload)
{
    const json_t *values = mb_first_settings(run, "problem");
    if (!workload || !workload->simulation ||
        !mb_is(run->record, "method", workload->simulation->method->report->name))
        return false;
    for (const mb_setting *setting = workload->settings; setting->name; setting++) {
        const json_t *value = json_object_get(values, setting->name);
        if (value ? !allows(setting, value) : !setting->fallback || !mb_is_canonical_run(run))
            return false;
    }
    return mb_workload_check(workload, values, NULL, NULL);
}

/* It stays NULL for a model of the library, which is multicanonical and may have any name. */
static bool find_problem(const mb_finished_run *run, mb_problem **problem, mb_error *error)
{
    const mb_workload *workload = mb_workload_named(mb_text(run->record, "workload"));
    if (is_run_of(run, workload))
        *problem = mb_problem_new(workload, mb_first_settings(run, "problem"));
    return *problem || mb_is(run->record, "method", "multicanonical") ||
           mb_refuse(error,
                     "%s/simulation.json has a problem that this program cannot run" MB_REMEDY
                     "Merge with the version that wrote it",
                     run->folder);
}

static bool merge_densities(mb_finished_runs runs, mb_findings *findings, mb_error *error)
{
    g_autoptr(mb_merged_density) merged = NULL;
    for (size_t i = 0; i < runs.count; i++) {
        const char *folder = runs.at[i]->folder;
        const bool drifts = json_object_get(runs.at[i]->results, "drift_sigma") != NULL;
        g_autoptr(mb_findings) tables = mb_findings_new();
        if (!mb_stored_table(folder, "dos", "E,ln_g,error", tables, error) ||
            (drifts && !mb_stored_table(folder, "drift", MB_DRIFT_COLUMNS, tables, error)))
            return false;
        if (i == 0)
            merged = mb_merged_density_new(runs, mb_findings_find(tables, "dos"), error);
        g_autoptr(mb_npy) samples =
            merged ? mb_stored_array(folder, "jackknife", MB_NPY_FLOAT64, 3, error) : NULL;
        if (!samples || !mb_merged_density_add(merged, i, samples, tables, error))
            return false;
    }
    mb_merged_density_conclude(merged, findings);
    return true;
}

static bool read_canonical_tables(const mb_finished_run *run, mb_error *error)
{
    const char *folder = run->folder;
    mb_findings *tables = run->tables;
    return mb_stored_table(folder, "thermo", NULL, tables, error) &&
           mb_stored_table(folder, "jackknife", NULL, tables, error) &&
           (!json_object_get(run->record, "merged") ||
            mb_stored_table(folder, "agreement", MB_AGREEMENT_COLUMNS, tables, error)) &&
           (!mb_folder_has(folder, "series.npy") ||
            mb_stored_table(folder, "series", MB_SERIES_COLUMNS, tables, error)) &&
           mb_stored_table_if_any(folder, "overlap", MB_OVERLAP_COLUMNS, tables, error) &&
           mb_stored_table_if_any(folder, "samples", MB_SAMPLES_COLUMNS, tables, error) &&
           mb_stored_table_if_any(folder, "lowest", MB_LOWEST_COLUMNS, tables, error);
}

static bool join_series(mb_finished_runs runs, const GArray *rows, mb_findings *findings,
                        mb_error *error)
{
    mb_merged_series merged = {runs, .rows = rows};
    if (!mb_merged_series_begin(&merged, MB_MERGED_SERIES_MIB * 0x1p20, findings, error))
        return false;
    for (size_t i = 0; merged.array && i < runs.count; i++) {
        if (!mb_findings_find(runs.at[i]->tables, "series"))
            continue;
        g_autoptr(mb_npy) own =
            mb_stored_array(runs.at[i]->folder, "series", MB_NPY_FLOAT32, 4, error);
        if (!own || !mb_merged_series_add(&merged, i, own, error))
            return false;
    }
    return true;
}

/* An array of signs whose first index is the sample, with at most the first `most` of them. */
static bool join_signs(mb_finished_runs runs, const char *name, unsigned rank, size_t most,
                       mb_findings *findings, mb_error *error)
{
    g_autofree char *file = g_strconcat(name, ".npy", NULL);
    const mb_finished_run *last = runs.at[runs.count - 1];
    const size_t samples = last->first_walker + last->walkers;
    mb_npy *joined = NULL;
    size_t filled = 0;
    for (size_t i = 0; i < runs.count && filled == runs.at[i]->first_walker &&
                       mb_folder_has(runs.at[i]->folder, file);
         i++) {
        g_autoptr(mb_npy) own = mb_stored_array(runs.at[i]->folder, name, MB_NPY_INT8, rank, error);
        if (!own)
            return false;
        const size_t count = own->shape[0];
        if (mb_npy_count(own) == 0 || count > runs.at[i]->walkers ||
            (joined && memcmp(joined->shape + 1, own->shape + 1, (rank - 1) * sizeof(size_t)) != 0))
            return mb_refuse(error, "%s/%s has the wrong shape" MB_REWRITE_REMEDY,
                             runs.at[i]->folder, file);
        const size_t each = mb_npy_count(own) / count;
        own->shape[0] = MIN(samples, most);
        joined =
            joined ? joined : mb_findings_add_array(findings, name, MB_NPY_INT8, rank, own->shape);
        const size_t taken = MIN(count, joined->shape[0] - filled);
        memcpy((char *)joined->data + filled * each, own->data, taken * each);
        filled += taken;
    }
    if (joined)
        joined->shape[0] = filled;
    if (joined && filled < samples)
        mb_findings_warn(findings,
                         "%s has the first %zu of %zu samples. The others are in the runs' own "
                         "folders, if at all",
                         file, filled, samples);
    return true;
}

static bool merge_canonical(mb_finished_runs runs, const mb_problem *problem, mb_findings *findings,
                            mb_error *error)
{
    for (size_t i = 0; i < runs.count; i++)
        if (!read_canonical_tables(runs.at[i], error))
            return false;
    const mb_merged_model model = {problem, mb_share_dynamics(runs)};
    g_autoptr(GArray) rows = mb_merge_rows(runs, model, findings, error);
    if (rows && !model.same_dynamics)
        mb_findings_warn(findings,
                         "the runs' updates differ, so the autocorrelation times are left empty. "
                         "Each run has its own");
    const unsigned dimensions =
        mb_int(mb_first_settings(runs.at[0], "problem"), "dimensions") == 2 ? 2 : 3;
    /* As in a run, both arrays share the limit, so that they have the same samples. */
    const size_t sites = (size_t)MAX(mb_int(runs.at[0]->results, "sites"), 1);
    const size_t most = MOST_JOINED_BYTES / (dimensions + 1) / sites;
    return rows && join_series(runs, rows, findings, error) &&
           mb_merge_samples(runs, rows, findings, error) &&
           join_signs(runs, "bonds", 2 + dimensions, most, findings, error) &&
           join_signs(runs, "lowest_spins", 1 + dimensions, most, findings, error);
}

/* What a run says of itself holds for the merged one too. */
static void repeat_warnings(mb_finished_runs runs, mb_findings *findings)
{
    json_auto_t *seen = json_object();
    for (size_t i = 0; i < json_array_size(findings->warnings); i++)
        json_object_set(seen, json_string_value(json_array_get(findings->warnings, i)),
                        json_true());
    size_t count = 0;
    for (size_t i = 0; i < runs.count; i++) {
        const json_t *warnings = json_object_get(runs.at[i]->record, "warnings");
        for (size_t k = 0; k < json_array_size(warnings); k++) {
            g_autofree char *text = mb_json_text(json_array_get(warnings, k));
            if (!json_object_get(seen, text) && count++ < MOST_WARNINGS)
                mb_findings_warn(findings, "in %s, %s", runs.at[i]->folder, text);
            json_object_set(seen, text, json_true());
        }
    }
    if (count > MOST_WARNINGS)
        mb_findings_warn(findings, "the runs have %zu more warnings. See their simulation.json",
                         count - MOST_WARNINGS);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* The runs' tables and arrays that the findings lack. */
static json_t *files_left_out(mb_finished_runs runs, const mb_findings *findings)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < runs.count; i++) {
        g_autoptr(GDir) listing = g_dir_open(runs.at[i]->folder, 0, NULL);
        for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
            g_autofree char *stem = g_strndup(name, strcspn(name, "."));
            const bool lacking =
                g_str_has_suffix(name, ".csv")
                    ? !mb_findings_find(findings, stem)
                    : g_str_has_suffix(name, ".npy") && !mb_findings_find_array(findings, stem);
            if (lacking && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
                g_ptr_array_add(names, g_strdup(name));
        }
    }
    g_ptr_array_sort(names, by_name);
    json_t *list = json_array();
    for (guint i = 0; i < names->len; i++)
        json_array_append_new(list, mb_json_string(names->pdata[i]));
    return list;
}

mb_findings *mb_merge_findings(mb_finished_runs runs, mb_notice_sink notices, mb_error *error)
{
    static const char *const common[] = {"sites",      "transition",  "related_walkers",
                                         "disordered", "errors_from", "algorithm"};
    g_autoptr(mb_findings) findings = mb_findings_new();
    findings->notices = notices;
    size_t parts = 0;
    for (size_t i = 0; i < runs.count; i++) {
        runs.at[i]->first_walker = i ? runs.at[i - 1]->first_walker + runs.at[i - 1]->walkers : 0;
        parts += json_array_size(runs.at[i]->parts);
    }
    mb_findings_note(findings, "merged_runs", (double)parts);
    for (size_t i = 0; i < G_N_ELEMENTS(common); i++)
        mb_json_copy_member(findings->summary, runs.at[0]->results, common[i]);
    g_autoptr(mb_problem) problem = NULL;
    if (!find_problem(runs.at[0], &problem, error))
        return NULL;
    if (mb_is_canonical_run(runs.at[0]) ? !merge_canonical(runs, problem, findings, error)
                                        : !merge_densities(runs, findings, error))
        return NULL;
    const mb_simulation *simulation = problem ? problem->workload->simulation : NULL;
    if (simulation && simulation->compare && !simulation->compare(problem, findings, error))
        return NULL;
    repeat_warnings(runs, findings);
    json_object_set_new(findings->summary, "not_merged", files_left_out(runs, findings));
    return g_steal_pointer(&findings);
}
