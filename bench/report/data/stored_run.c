#include "bench/report/data/stored_run.h"

#include "bench/registry/workloads.h"
#include "bench/report/data/simulated_model.h"
#include "bench/report/data/stored_curves.h"
#include "bench/session/simulation_record.h"
#include "bench/text/prose.h"

#include <math.h>

/* Older records name no method. It is then their workload's, unless they are the library's: its
 * models may have any name, and are multicanonical, which alone has `simulation.method`. */
static const char *method_name(const json_t *record)
{
    const mb_workload *workload = mb_workload_named(mb_text(record, "workload"));
    if (*mb_text(record, "method"))
        return mb_text(record, "method");
    return workload && workload->simulation &&
                   !json_object_get(json_object_get(record, "simulation"), "method")
               ? workload->simulation->method->report->name
               : "multicanonical";
}

static const mb_method_report *method_of(const json_t *record, const char *folder, mb_error *error)
{
    const char *name = method_name(record);
    for (const mb_workload *const *each = mb_workloads; *each; each++)
        if ((*each)->simulation && g_str_equal((*each)->simulation->method->report->name, name))
            return (*each)->simulation->method->report;
    mb_refuse(error,
              "method" MB_CAUSE "this program does not know '%s'" MB_REMEDY
              "Use the one that wrote the file",
              name);
    mb_error_prefix(error, "%s/" MB_SIMULATION_FILE ": ", folder);
    return NULL;
}

mb_stored_run *mb_stored_run_read(const char *folder, const char *label, mb_error *error)
{
    json_auto_t *record = mb_simulation_record_read(folder, error);
    const mb_method_report *method = record ? method_of(record, folder, error) : NULL;
    if (!method)
        return NULL;
    const json_t *problem = json_object_get(record, "problem");
    mb_stored_run *run = g_new(mb_stored_run, 1);
    *run = (mb_stored_run){.folder = g_strdup(folder),
                           .label = g_utf8_make_valid(label, -1),
                           .record = json_incref(record),
                           .problem = problem,
                           .results = json_object_get(record, "results"),
                           .method = method,
                           .model = mb_simulated_model(record),
                           .L = mb_real(problem, "L")};
    return run;
}

void mb_stored_run_free(mb_stored_run *run)
{
    if (!run)
        return;
    g_free(run->folder);
    g_free(run->label);
    json_decref(run->record);
    g_free(run->model);
    g_clear_pointer(&run->thermo, mb_csv_free);
    g_clear_pointer(&run->curves, mb_curves_free);
    g_free(run->why_not);
    g_free(run);
}

bool mb_stored_run_table(const mb_stored_run *run, const char *name, const char *key,
                         mb_csv **table, mb_error *error)
{
    g_autofree char *path = g_strdup_printf("%s/%s.csv", run->folder, name);
    const bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
    g_autoptr(mb_csv) csv = exists ? mb_csv_read(path, key, error) : NULL;
    const bool ok = !exists || csv;
    *table = csv && mb_csv_rows(csv) > 0 ? g_steal_pointer(&csv) : NULL;
    return ok;
}

bool mb_stored_run_load(mb_stored_run *run, mb_error *error)
{
    return mb_stored_run_table(run, "thermo", "beta", &run->thermo, error) &&
           mb_stored_curves(run->folder, run->record, &run->curves, &run->why_not, error);
}

bool mb_stored_run_is_canonical(const mb_stored_run *run)
{
    return run->method->prints_thermo;
}

/* Those of the run, and of all that were merged into it. */
static json_t *seeds_of(const mb_stored_run *run, const char *key)
{
    const json_t *merged = json_object_get(run->record, "merged");
    json_t *seeds = json_array();
    for (size_t i = 0; i <= json_array_size(merged); i++) {
        const json_t *part = i ? json_array_get(merged, i - 1) : run->problem;
        json_t *seed = json_object_get(part, key);
        if (json_is_integer(seed))
            json_array_append(seeds, seed);
    }
    return seeds;
}

static bool share(const mb_stored_run *run, const mb_stored_run *other, const char *key)
{
    json_auto_t *own = seeds_of(run, key);
    json_auto_t *others = seeds_of(other, key);
    for (size_t i = 0; i < json_array_size(own); i++)
        for (size_t k = 0; k < json_array_size(others); k++)
            if (json_equal(json_array_get(own, i), json_array_get(others, k)))
                return true;
    return false;
}

bool mb_stored_runs_share_seed(const mb_stored_run *run, const mb_stored_run *other)
{
    return share(run, other, "seed") ||
           (mb_is(run->results, "errors_from", "samples of the disorder") &&
            share(run, other, "bond_seed"));
}

double mb_stored_number(const mb_csv *table, size_t row, int column)
{
    if (!table || (size_t)column >= mb_csv_columns(table) || row >= mb_csv_rows(table))
        return NAN;
    const char *text = mb_csv_cell(table, row, (size_t)column);
    char *end = NULL;
    double value = g_ascii_strtod(text, &end);
    return end == text || *end ? NAN : value;
}

static int error_column(const mb_csv *table, const char *name)
{
    g_autofree char *column = g_strconcat(name, "_error", NULL);
    return mb_csv_column(table, column);
}

mb_with_error mb_stored_estimate(const mb_csv *table, size_t row, const char *name)
{
    return (mb_with_error){mb_stored_number(table, row, mb_csv_column(table, name)),
                           mb_stored_number(table, row, error_column(table, name))};
}

void mb_stored_observables(const mb_csv *table, GPtrArray *names)
{
    for (size_t column = 0; table && column < mb_csv_columns(table); column++)
        if (error_column(table, mb_csv_name(table, column)) >= 0)
            mb_add_distinct_phrase(names, g_strdup(mb_csv_name(table, column)));
}

int mb_reweighted_observable(const char *name)
{
    for (int i = 0; i < MB_OBSERVABLES; i++)
        if (g_str_equal(name, mb_observable_names[i]))
            return i;
    return -1;
}
