#include "physics/merging/merged_series.h"

#include "engine/base/integers.h"

#include <math.h>
#include <string.h>

enum { MEASUREMENTS = 1, STEPS_APART, POINT = 2 };

static bool refuse_index(const mb_finished_run *run, mb_error *error)
{
    return mb_refuse(error,
                     "in %s, series.csv does not belong to the files beside it" MB_REWRITE_REMEDY,
                     run->folder);
}

/* It begins with the rows of `thermo`. */
static bool check_index(const mb_finished_run *run, mb_error *error)
{
    const mb_result_table *index = mb_findings_find(run->tables, "series");
    const mb_result_table *thermo = mb_findings_find(run->tables, "thermo");
    const size_t rows = mb_result_table_rows(thermo);
    if (index && index->statuses->len < rows)
        return refuse_index(run, error);
    for (size_t row = 0; index && row < rows; row++) {
        const double *cells = mb_result_table_row(index, row);
        if (cells[0] != mb_result_table_row(thermo, row)[0] ||
            !(cells[MEASUREMENTS] >= 0 && cells[MEASUREMENTS] <= UINT32_MAX))
            return refuse_index(run, error);
    }
    return true;
}

/* A run's row of `series`, or NULL if it has no measurements for the merged row. */
static const double *offer_of(const mb_merged_series *self, size_t row, size_t run,
                              const char **status)
{
    const mb_result_table *index = mb_findings_find(self->runs.at[run]->tables, "series");
    const size_t own = g_array_index(self->rows, mb_merged_row, row).sources[run];
    if (!index || own == MB_NO_ROW || mb_result_table_row(index, own)[MEASUREMENTS] == 0)
        return NULL;
    *status = mb_result_table_status(index, own);
    return mb_result_table_row(index, own);
}

/* A row takes only series of one status. An equilibrium sample goes before any other. */
static const char *status_of(const mb_merged_series *self, size_t row)
{
    const char *chosen = NULL;
    for (size_t run = 0; run < self->runs.count; run++) {
        const char *status = NULL;
        if (offer_of(self, row, run, &status) && g_str_equal(status, MB_ROW_OK))
            return status;
        chosen = chosen ? chosen : status;
    }
    return chosen;
}

/* Frozen walkers belong to the sample too, and to leave them out would bias it. */
static const double *source_of(const mb_merged_series *self, size_t row, size_t run,
                               const char *chosen)
{
    const char *status = NULL;
    const double *cells = offer_of(self, row, run, &status);
    return cells && (g_str_equal(status, chosen) || g_str_equal(status, "no excitation seen"))
               ? cells
               : NULL;
}

static void add_row(const mb_merged_series *self, size_t row, const mb_result_table *thermo,
                    mb_result_table *index)
{
    const mb_merged_row *merged = &g_array_index(self->rows, mb_merged_row, row);
    const char *status = status_of(self, row);
    double cells[] = {merged->beta, 0, NAN};
    bool withheld = true;
    for (size_t run = 0; run < self->runs.count; run++) {
        withheld &= merged->sources[run] == MB_NO_ROW;
        const double *own = source_of(self, row, run, status);
        if (!own)
            continue;
        cells[MEASUREMENTS] =
            fmax(cells[MEASUREMENTS], ceil(own[MEASUREMENTS] / (double)self->stride));
        cells[STEPS_APART] = fmin(cells[STEPS_APART], own[STEPS_APART] * (double)self->stride);
    }
    mb_result_table_add_status(index, cells,
                               status     ? status
                               : withheld ? mb_result_table_status(thermo, row)
                                          : "measured without a series");
}

static size_t longest_series(const mb_merged_series *self)
{
    double longest = 0;
    for (size_t row = 0; row < self->rows->len; row++) {
        const char *status = status_of(self, row);
        for (size_t run = 0; run < self->runs.count; run++) {
            const double *cells = source_of(self, row, run, status);
            longest = cells ? fmax(longest, cells[MEASUREMENTS]) : longest;
        }
    }
    return (size_t)longest;
}

bool mb_merged_series_begin(mb_merged_series *merged, double most_bytes, mb_findings *findings,
                            mb_error *error)
{
    for (size_t run = 0; run < merged->runs.count; run++)
        if (!check_index(merged->runs.at[run], error))
            return false;
    const size_t longest = longest_series(merged);
    if (longest == 0)
        return true;
    const mb_finished_run *last = merged->runs.at[merged->runs.count - 1];
    const size_t walkers = last->first_walker + last->walkers;
    const size_t room = (size_t)(most_bytes / (double)merged->rows->len / (double)walkers /
                                 (POINT * sizeof(float)));
    if (room == 0) {
        mb_findings_warn(findings,
                         "there is no series.npy, because one measurement of each walker at each "
                         "temperature takes more than %g MiB. For a series, merge fewer runs",
                         most_bytes / (1 << 20));
        return true;
    }
    merged->stride = mb_divide_up(longest, room);
    if (merged->stride > 1)
        mb_findings_warn(findings,
                         "series.npy keeps one in %zu of the runs' measurements, to stay within %g "
                         "MiB. thermo.csv uses all of them",
                         merged->stride, most_bytes / (1 << 20));
    mb_result_table *index = mb_findings_add_table(findings, "series", MB_SERIES_COLUMNS);
    for (size_t row = 0; row < merged->rows->len; row++)
        add_row(merged, row, mb_findings_find(findings, "thermo"), index);
    const size_t shape[] = {merged->rows->len, walkers, mb_divide_up(longest, merged->stride),
                            POINT};
    merged->array = mb_findings_add_array(findings, "series", MB_NPY_FLOAT32, 4, shape);
    float *values = merged->array->data;
    for (size_t i = mb_npy_count(merged->array); i-- > 0;)
        values[i] = NAN;
    return true;
}

static float *point_at(const mb_npy *array, size_t row, size_t walker, size_t measurement)
{
    const size_t *shape = array->shape;
    return (float *)array->data + ((row * shape[1] + walker) * shape[2] + measurement) * POINT;
}

bool mb_merged_series_add(const mb_merged_series *merged, size_t index, const mb_npy *series,
                          mb_error *error)
{
    const mb_finished_run *run = merged->runs.at[index];
    if (series->shape[0] != mb_result_table_rows(mb_findings_find(run->tables, "series")) ||
        series->shape[1] != run->walkers || series->shape[3] != POINT)
        return refuse_index(run, error);
    for (size_t row = 0; row < merged->rows->len; row++) {
        const double *cells = source_of(merged, row, index, status_of(merged, row));
        const size_t own = g_array_index(merged->rows, mb_merged_row, row).sources[index];
        const size_t length = cells ? (size_t)cells[MEASUREMENTS] : 0;
        if (length > series->shape[2])
            return refuse_index(run, error);
        for (size_t walker = 0; walker < run->walkers; walker++)
            for (size_t i = 0; i < length; i += merged->stride)
                memcpy(point_at(merged->array, row, run->first_walker + walker, i / merged->stride),
                       point_at(series, own, walker, i), POINT * sizeof(float));
    }
    return true;
}
