#include "physics/merging/merged_samples.h"

#include <math.h>

enum { Q = 1, P, P_ERROR, WIDTH, OVERLAP_COLUMNS };

/* Rows of a table that begins with beta. */
typedef struct {
    const mb_result_table *table;
    size_t first, count;
} stretch;

/* A run's rows at the temperature of a merged row that it went into. */
static stretch stretch_of(const mb_finished_run *run, const char *name, size_t source)
{
    stretch found = {.table = mb_findings_find(run->tables, name)};
    if (!found.table || source == MB_NO_ROW)
        return found;
    const double beta = mb_result_table_row(mb_findings_find(run->tables, "thermo"), source)[0];
    const size_t rows = mb_result_table_rows(found.table);
    while (found.first < rows && mb_result_table_row(found.table, found.first)[0] != beta)
        found.first++;
    while (found.first + found.count < rows &&
           mb_result_table_row(found.table, found.first + found.count)[0] == beta)
        found.count++;
    return found;
}

/* Sorting, filtering or rounding a table would leave some of its rows unfound. `each` is the number
 * of rows of a temperature that has any, or 0 if that is not known. */
static bool is_whole(const mb_finished_run *run, const char *name, size_t each)
{
    const mb_result_table *table = mb_findings_find(run->tables, name);
    size_t found = 0;
    for (size_t row = 0; row < mb_result_table_rows(mb_findings_find(run->tables, "thermo"));
         row++) {
        const stretch own = stretch_of(run, name, row);
        if (own.count && each && own.count != each)
            return false;
        found += own.count;
        for (size_t k = own.first + 1; k < own.first + own.count; k++)
            if (!(mb_result_table_row(table, k)[1] > mb_result_table_row(table, k - 1)[1]))
                return false;
    }
    return !table || found == mb_result_table_rows(table);
}

/* A merged run may have some of these rows from only some of its parts. */
static bool check_tables(const mb_finished_run *run, mb_error *error)
{
    const size_t samples = json_array_size(run->parts) == 1 ? run->walkers : 0;
    const mb_result_table *lowest = mb_findings_find(run->tables, "lowest");
    const char *name = !is_whole(run, "overlap", 0)                                   ? "overlap"
                       : !is_whole(run, "samples", samples)                           ? "samples"
                       : lowest && samples && mb_result_table_rows(lowest) != samples ? "lowest"
                                                                                      : NULL;
    return !name ||
           mb_refuse(error,
                     "in %s, %s.csv does not belong to the tables beside it" MB_REWRITE_REMEDY,
                     run->folder, name);
}

static mb_result_table *table_in(mb_findings *findings, const char *name, const char *columns)
{
    mb_result_table *table = (mb_result_table *)mb_findings_find(findings, name);
    return table ? table : mb_findings_add_table(findings, name, columns);
}

/* A bin without counts has no error. */
static bool average_overlaps(mb_finished_runs runs, const mb_merged_row *row, mb_findings *findings,
                             mb_error *error)
{
    g_autofree double *sums = NULL;
    size_t bins = 0;
    double weight = 0;
    for (size_t i = 0; i < runs.count; i++) {
        const stretch own = stretch_of(runs.at[i], "overlap", row->sources[i]);
        if (own.count && !sums) {
            bins = own.count;
            sums = g_new0(double, bins *OVERLAP_COLUMNS);
        }
        if (own.count && own.count != bins)
            return mb_refuse(
                error, "%s/overlap.csv has other bins than the runs before it" MB_REWRITE_REMEDY,
                runs.at[i]->folder);
        weight += own.count ? row->weights[i] : 0;
        for (size_t bin = 0; bin < own.count; bin++) {
            const double *cells = mb_result_table_row(own.table, own.first + bin);
            double *sum = sums + bin * OVERLAP_COLUMNS;
            sum[Q] = cells[Q];
            sum[WIDTH] = cells[WIDTH];
            sum[P] += row->weights[i] * cells[P];
            sum[P_ERROR] = hypot(sum[P_ERROR], row->weights[i] * fmax(cells[P_ERROR], 0));
        }
    }
    for (size_t bin = 0; bin < bins; bin++) {
        const double *sum = sums + bin * OVERLAP_COLUMNS;
        mb_result_table_add(table_in(findings, "overlap", MB_OVERLAP_COLUMNS),
                            (double[]){row->beta, sum[Q], sum[P] / weight,
                                       sum[P_ERROR] > 0 ? sum[P_ERROR] / weight : NAN, sum[WIDTH]});
    }
    return true;
}

/* Samples are numbered through all runs. Returns the row that was added. */
static double *append(mb_result_table *table, const double *cells, const mb_finished_run *run)
{
    mb_result_table_add(table, cells);
    double *added = (double *)mb_result_table_row(table, mb_result_table_rows(table) - 1);
    added[mb_result_column(table, "sample")] += (double)run->first_walker;
    return added;
}

static void join_lowest(mb_finished_runs runs, mb_findings *findings)
{
    double count = 0;
    double sum = 0;
    double least = NAN;
    for (size_t i = 0; i < runs.count; i++) {
        const mb_result_table *own = mb_findings_find(runs.at[i]->tables, "lowest");
        for (size_t row = 0; own && row < mb_result_table_rows(own); row++) {
            const double *cells = mb_result_table_row(own, row);
            append(table_in(findings, "lowest", MB_LOWEST_COLUMNS), cells, runs.at[i]);
            const double energy = cells[mb_result_column(own, "energy")];
            count++;
            sum += energy;
            least = fmin(least, energy);
        }
    }
    if (count > 0 && mb_flag(runs.at[0]->results, "disordered"))
        mb_findings_note(findings, "mean_lowest_energy", sum / count);
    else if (count > 0)
        mb_findings_note(findings, "lowest_energy", least);
}

bool mb_merge_samples(mb_finished_runs runs, const GArray *rows, mb_findings *findings,
                      mb_error *error)
{
    for (size_t i = 0; i < runs.count; i++)
        if (!check_tables(runs.at[i], error))
            return false;
    for (guint index = 0; index < rows->len; index++) {
        const mb_merged_row *row = &g_array_index(rows, mb_merged_row, index);
        if (!average_overlaps(runs, row, findings, error))
            return false;
        for (size_t i = 0; i < runs.count; i++) {
            const stretch own = stretch_of(runs.at[i], "samples", row->sources[i]);
            for (size_t k = 0; k < own.count; k++)
                append(table_in(findings, "samples", MB_SAMPLES_COLUMNS),
                       mb_result_table_row(own.table, own.first + k), runs.at[i])[0] = row->beta;
        }
    }
    join_lowest(runs, findings);
    return true;
}
