#include "physics/merging/matched_rows.h"

#include "physics/statistics/jackknife.h"

#include <math.h>

static bool same_beta(double a, double b)
{
    return fabs(a - b) <= 1e-12; /* evenly spaced temperatures are rounded */
}

static bool same_columns(const mb_result_table *a, const mb_result_table *b)
{
    g_autofree char *ours = g_strjoinv(",", a->columns);
    g_autofree char *theirs = g_strjoinv(",", b->columns);
    return g_str_equal(ours, theirs);
}

/* Each observable must be in `thermo`, before its error. */
static bool has_usual_columns(const mb_result_table *thermo, const mb_result_table *jackknife)
{
    if (g_strv_length(jackknife->columns) < MB_FIRST_OBSERVABLE + 2 ||
        mb_result_column(jackknife, "sample") != MB_SAMPLE_COLUMN ||
        mb_result_column(jackknife, "factor") != MB_FACTOR_COLUMN ||
        mb_result_column(thermo, "thermalisation_steps") < 0 ||
        mb_result_column(thermo, "production_steps") < 0 ||
        thermo->statuses->len != mb_result_table_rows(thermo))
        return false;
    for (char **name = jackknife->columns + MB_FIRST_OBSERVABLE; *name; name++) {
        const int column = mb_result_column(thermo, *name);
        g_autofree char *error = g_strconcat(*name, "_error", NULL);
        if (column < 0 || mb_result_column(thermo, error) != column + 1)
            return false;
    }
    return true;
}

static bool find_amounts(const mb_finished_run *run, mb_run_row *row)
{
    const mb_result_table *agreement = mb_findings_find(run->tables, "agreement");
    if (agreement) {
        if (row->row >= mb_result_table_rows(agreement))
            return false;
        const double *cells = mb_result_table_row(agreement, row->row);
        row->runs = cells[MB_RUNS_COLUMN];
        row->walkers = cells[MB_WALKERS_COLUMN];
        row->steps = cells[MB_STEPS_COLUMN];
        row->measurements = cells[MB_MEASUREMENTS_COLUMN];
        return same_beta(cells[0], row->cells[0]);
    }
    const mb_result_table *thermo = mb_findings_find(run->tables, "thermo");
    row->runs = 1;
    row->walkers = (double)run->walkers;
    row->steps = row->walkers * row->cells[mb_result_column(thermo, "production_steps")];
    row->measurements =
        row->steps / fmax(mb_real(mb_first_settings(run, "problem"), "measure_every"), 1);
    return isfinite(row->cells[0]);
}

/* Sample 0 has the row's values, and no sample lacks a value that has an error. */
static bool fits_row(const double *sample, char *const *names, const mb_result_table *thermo,
                     const double *cells)
{
    for (size_t i = MB_FIRST_OBSERVABLE; names[i]; i++) {
        const double *stated = cells + mb_result_column(thermo, names[i]);
        if ((isnan(sample[i]) && !isnan(stated[1])) ||
            (sample[MB_SAMPLE_COLUMN] == 0 && fabs(sample[i] - *stated) > 1e-12 * fabs(*stated)))
            return false;
    }
    return true;
}

/* `next` is the first row of `jackknife` that no earlier row has taken. */
static bool find_samples(const mb_finished_run *run, size_t *next, mb_run_row *row)
{
    const mb_result_table *thermo = mb_findings_find(run->tables, "thermo");
    const mb_result_table *jackknife = mb_findings_find(run->tables, "jackknife");
    const size_t rows = mb_result_table_rows(jackknife);
    char **names = jackknife->columns;
    if (isnan(row->cells[mb_result_column(thermo, names[MB_FIRST_OBSERVABLE])]))
        return true;
    if (*next == rows)
        return false;
    row->samples = mb_result_table_row(jackknife, (*next)++);
    if (!fits_row(row->samples, names, thermo, row->cells))
        return false;
    for (; *next < rows; ++*next) {
        const double *cells = mb_result_table_row(jackknife, *next);
        if (cells[MB_SAMPLE_COLUMN] == 0)
            break;
        if (cells[MB_SAMPLE_COLUMN] != (double)++row->groups || !(cells[MB_FACTOR_COLUMN] > 0) ||
            !fits_row(cells, names, thermo, row->cells))
            return false;
    }
    return same_beta(row->samples[0], row->cells[0]) &&
           isfinite(row->samples[MB_FIRST_OBSERVABLE]) && row->groups >= 2 &&
           row->groups <= MB_MAX_GROUPS && row->walkers >= 1 && row->steps >= 1 &&
           row->measurements >= 1;
}

static double beta_of(const GArray *rows)
{
    return g_array_index(rows, mb_run_row, 0).cells[0];
}

/* Returns whether its run has had this temperature before. */
static bool place(GPtrArray *matched, const mb_run_row *row)
{
    bool repeated = false;
    for (guint i = 0; i < matched->len; i++) {
        GArray *rows = matched->pdata[i];
        if (!same_beta(beta_of(rows), row->cells[0]))
            continue;
        if (g_array_index(rows, mb_run_row, rows->len - 1).run != row->run) {
            g_array_append_vals(rows, row, 1);
            return repeated;
        }
        repeated = true;
    }
    g_ptr_array_add(matched, g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *row), row, 1));
    return repeated;
}

static bool place_run(mb_finished_runs runs, size_t index, GPtrArray *matched, bool *repeated)
{
    const mb_finished_run *run = runs.at[index];
    const mb_result_table *thermo = mb_findings_find(run->tables, "thermo");
    const mb_result_table *jackknife = mb_findings_find(run->tables, "jackknife");
    if (!has_usual_columns(thermo, jackknife))
        return false;
    size_t next = 0;
    for (size_t i = 0; i < mb_result_table_rows(thermo); i++) {
        mb_run_row row = {index, i, mb_result_table_row(thermo, i),
                          .status = mb_result_table_status(thermo, i)};
        if (!find_amounts(run, &row) || !find_samples(run, &next, &row))
            return false;
        *repeated |= place(matched, &row);
    }
    return next == mb_result_table_rows(jackknife);
}

static int by_beta(const void *a, const void *b)
{
    const double difference = beta_of(*(GArray *const *)a) - beta_of(*(GArray *const *)b);
    return (difference > 0) - (difference < 0);
}

GPtrArray *mb_match_rows(mb_finished_runs runs, mb_error *error)
{
    g_autoptr(GPtrArray) matched = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    const mb_findings *first = runs.at[0]->tables;
    bool repeated = false;
    for (size_t i = 0; i < runs.count; i++) {
        const mb_finished_run *run = runs.at[i];
        for (const char *const *name = (const char *[]){"thermo", "jackknife", NULL}; *name; name++)
            if (!same_columns(mb_findings_find(first, *name),
                              mb_findings_find(run->tables, *name))) {
                mb_refuse(error, "%s.csv has other columns in %s than in %s" MB_REWRITE_REMEDY,
                          *name, run->folder, runs.at[0]->folder);
                return NULL;
            }
        if (!place_run(runs, i, matched, &repeated)) {
            mb_refuse(
                error,
                "in %s, jackknife.csv does not belong to the tables beside it" MB_REWRITE_REMEDY,
                run->folder);
            return NULL;
        }
    }
    /* The order of a hysteresis loop means something. */
    if (!repeated && matched->len > mb_result_table_rows(mb_findings_find(first, "thermo")))
        g_ptr_array_sort(matched, by_beta);
    return g_steal_pointer(&matched);
}
