#include "bench/report/data/recorded_space.h"

#include "engine/base/table_cell.h"

#include <math.h>
#include <stdlib.h>

static const char TIME[] = "time_ms";

void mb_recorded_space_free(mb_recorded_space *recording)
{
    if (!recording)
        return;
    mb_csv_free(recording->table);
    mb_space_free(recording->space);
    g_free(recording->times);
    g_free(recording);
}

static bool read_times(mb_recorded_space *recording, size_t column, const char *path,
                       mb_error *error)
{
    const double *times = recording->times = mb_csv_numbers(recording->table, column, error);
    if (!times)
        return false;
    double least = INFINITY;
    for (size_t row = 0; row < mb_csv_rows(recording->table); row++) {
        if (times[row] <= 0) {
            mb_refuse(error,
                      "a time must be above zero" MB_REMEDY "Write 'invalid' for a failed variant");
            return mb_csv_locate(recording->table, row, column, error);
        }
        if (times[row] < least) {
            least = times[row];
            recording->optimum = row;
        }
    }
    return isfinite(least) ||
           mb_refuse(error, "%s has no row with a time" MB_REMEDY "Record at least one variant",
                     path);
}

/* An integer that sorts as the number does, so that a knob like 0.25, 0.5, 1 keeps its order. */
static json_t *in_order(double number)
{
    union {
        double number;
        int64_t bits;
    } magnitude = {fabs(number)};
    return json_integer(number < 0 ? -magnitude.bits : magnitude.bits);
}

static bool all_integers(const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isnan(numbers[i]) && (numbers[i] != floor(numbers[i]) || fabs(numbers[i]) > 0x1p53))
            return false;
    return true;
}

static bool add_knob(const mb_csv *table, size_t column, json_t *rows, mb_error *error)
{
    g_autofree double *numbers = mb_csv_numbers(table, column, NULL);
    bool integers = numbers && all_integers(numbers, mb_csv_rows(table));
    json_auto_t *values = json_object(); /* by their text, so that rows share them */
    for (size_t row = 0; row < mb_csv_rows(table); row++) {
        const char *cell = mb_csv_cell(table, row, column);
        if (!*cell || mb_is_spreadsheet_error(cell)) {
            mb_refuse(error, "the value is %.80s" MB_REMEDY "Fill it in, or remove the row",
                      *cell ? cell : "missing");
            return mb_csv_locate(table, row, column, error);
        }
        if (!json_object_get(values, cell))
            json_object_set_new(values, cell,
                                !numbers || isnan(numbers[row]) ? json_string(cell)
                                : integers ? json_integer((json_int_t)numbers[row])
                                           : in_order(numbers[row]));
        json_object_set(json_array_get(rows, row), mb_csv_name(table, column),
                        json_object_get(values, cell));
    }
    return true;
}

/* The knobs are the columns before `end`, but for the times. */
static mb_space *space_of(const mb_csv *table, size_t time_column, size_t end, const char *path,
                          mb_error *error)
{
    json_auto_t *rows = json_array();
    for (size_t row = 0; row < mb_csv_rows(table); row++)
        json_array_append_new(rows, json_object());
    for (size_t column = 0; column < end; column++)
        if (column != time_column && !add_knob(table, column, rows, error))
            return NULL;
    mb_space *space = mb_space_from_rows(rows, error);
    if (!space)
        mb_error_prefix(error, "%s: ", path);
    return space;
}

mb_recorded_space *mb_recorded_space_read(const char *path, mb_error *error)
{
    g_autoptr(mb_recorded_space) recording = g_new0(mb_recorded_space, 1);
    const mb_csv *table = recording->table = mb_csv_read(path, TIME, error);
    if (!table)
        return NULL;
    if (mb_csv_rows(table) > MB_SPACE_MAX_POINTS) {
        mb_refuse(error, "%s has more rows than the limit of %d" MB_REMEDY "Remove some", path,
                  MB_SPACE_MAX_POINTS);
        return NULL;
    }
    size_t time_column = (size_t)mb_csv_column(table, TIME);
    if (!read_times(recording, time_column, path, error))
        return NULL;
    /* Columns after the times are notes, unless the rows cannot be told apart without them. */
    recording->space = space_of(table, time_column, time_column, path, error);
    if (!recording->space && time_column + 1 < mb_csv_columns(table))
        recording->space = space_of(table, time_column, mb_csv_columns(table), path, error);
    return recording->space ? g_steal_pointer(&recording) : NULL;
}

int64_t mb_recorded_space_search(const mb_recorded_space *recording, mb_search *search,
                                 size_t evaluations)
{
    int64_t best = -1, point = 0;
    for (size_t i = 0; i < evaluations && (point = mb_search_next(search)) >= 0; i++) {
        double time = recording->times[point];
        mb_search_tell(search, (size_t)point, time);
        if (best < 0 ? !isnan(time) : time < recording->times[best])
            best = point;
    }
    return best;
}
