#include "bench/report/tables/simulation_tables.h"

#include "bench/report/data/stored_run.h"

#include <math.h>

enum { DIGITS = 7, COUNT_DIGITS = 15 };

/* A row for a number of `object`, if it has one. */
static void add_number(mb_table *table, const json_t *object, const char *key, const char *label,
                       int digits)
{
    if (!json_is_number(json_object_get(object, key)))
        return;
    mb_table_text(table, label);
    mb_table_real(table, mb_real(object, key), digits);
}

static void add_estimates(mb_table *table, json_t *estimates)
{
    const char *name = NULL;
    const json_t *found = NULL;
    json_object_foreach (estimates, name, found) {
        g_autofree char *label = g_strdelimit(g_strdup(name), "_", ' ');
        if (json_object_get(found, "infinite"))
            mb_table_textf(table, "%s (%.6f at infinite L)", label, mb_real(found, "infinite"));
        else
            mb_table_text(table, label);
        mb_table_estimate(table, mb_real(found, "value"), mb_real(found, "error"));
    }
}

static void add_result(mb_table *table, const json_t *results, const mb_summary_row *row)
{
    const bool bound = row->at_least && mb_flag(results, row->at_least);
    g_autofree char *label = g_strconcat(row->label, bound ? ", at least" : "", NULL);
    add_number(table, results, row->key, label, row->digits ? row->digits : COUNT_DIGITS);
}

/* A few launches always meet a host that is busy elsewhere. */
static const char *clock_label(const json_t *record)
{
    const double share = mb_real(record, "host_clock_s") / mb_real(record, "kernel_s");
    return share > 0.95 ? ", by the wall clock" : share > 0.05 ? ", partly by the wall clock" : "";
}

mb_table *mb_simulation_estimates(const mb_method_report *method, const json_t *record)
{
    mb_table *table = mb_table_new("quantity", "value", NULL);
    for (const mb_summary_row *row = method->rows; row->key; row++)
        if (!row->label)
            add_estimates(table, json_object_get(json_object_get(record, "results"), row->key));
    return table;
}

mb_table *mb_simulation_summary(const mb_method_report *method, const json_t *record,
                                bool with_estimates)
{
    mb_table *table = with_estimates ? mb_simulation_estimates(method, record)
                                     : mb_table_new("quantity", "value", NULL);
    mb_table_text(table, "status");
    mb_table_text(table, mb_text(record, "status"));
    add_number(table, json_object_get(record, "problem"), "L", "L", COUNT_DIGITS);
    add_number(table, json_object_get(record, "problem"), "q", "q", COUNT_DIGITS);
    add_number(table, json_object_get(record, "problem"), "walkers", "walkers", COUNT_DIGITS);
    for (const mb_summary_row *row = method->rows; row->key; row++)
        if (row->label)
            add_result(table, json_object_get(record, "results"), row);
    g_autofree char *updates = g_strdup_printf("%ss in all", mb_text(record, "unit"));
    add_number(table, record, "updates", updates, 3);
    add_number(table, record, "wall_s", "seconds of sampling", 3);
    add_number(table, record, "kernel_s", "seconds in kernels", 3);
    add_number(table, record, "reduction_s", "seconds in launches, transfers and sums", 3);
    if (!(mb_real(record, "updates") > 0))
        return table;
    mb_table_textf(table, "ns per %s in kernels%s", mb_text(record, "unit"), clock_label(record));
    mb_table_real(table, 1e9 * mb_real(record, "kernel_s") / mb_real(record, "updates"), 3);
    return table;
}

static bool has_error(char *const *names, size_t column)
{
    return names[column + 1] && g_str_has_suffix(names[column + 1], "_error");
}

mb_table *mb_thermo_rows(const mb_result_table *thermo)
{
    char **names = thermo->columns;
    mb_table *table = mb_table_new(names[0], NULL);
    for (size_t i = 1; names[i]; i++)
        if (has_error(names, i))
            mb_table_column(table, "%s", names[i]);
    mb_table_column(table, "status");
    for (size_t row = 0; row < mb_result_table_rows(thermo); row++) {
        const double *cells = mb_result_table_row(thermo, row);
        mb_table_real(table, cells[0], DIGITS);
        for (size_t i = 1; names[i]; i++)
            if (has_error(names, i))
                mb_table_estimate(table, cells[i], cells[i + 1]);
        const char *status = mb_result_table_status(thermo, row);
        mb_table_text(table, status ? status : MB_ROW_OK);
    }
    return table;
}

mb_table *mb_thermo_near_peak(const mb_result_table *thermo)
{
    char **names = thermo->columns;
    size_t heat = 0;
    while (names[heat] && !g_str_equal(names[heat], "specific_heat"))
        heat++;
    const double *cells = NULL;
    for (size_t row = 0; names[heat] && row < mb_result_table_rows(thermo); row++)
        if (mb_result_table_row(thermo, row)[heat] > (cells ? cells[heat] : 0))
            cells = mb_result_table_row(thermo, row);
    if (!cells)
        return NULL;
    mb_table *table = mb_table_new("row with the largest specific heat", "value", NULL);
    mb_table_text(table, names[0]);
    mb_table_real(table, cells[0], DIGITS);
    for (size_t i = 1; names[i]; i++) {
        if (!has_error(names, i) || isnan(cells[i]))
            continue;
        mb_table_text(table, names[i]);
        mb_table_estimate(table, cells[i], cells[i + 1]);
    }
    return table;
}

mb_table *mb_thermo_for_people(const mb_csv *thermo)
{
    mb_table *table = mb_table_new(NULL, NULL);
    for (size_t column = 0; column < mb_csv_columns(thermo); column++)
        if (!g_str_has_suffix(mb_csv_name(thermo, column), "_error"))
            mb_table_column(table, "%s", mb_csv_name(thermo, column));
    for (size_t row = 0; row < mb_csv_rows(thermo); row++) {
        for (size_t column = 0; column < mb_table_columns(table); column++) {
            const char *name = mb_table_cell(table, 0, column);
            const mb_with_error found = mb_stored_estimate(thermo, row, name);
            if (g_str_equal(name, "status"))
                mb_table_text(table, mb_csv_cell(thermo, row, (size_t)mb_csv_column(thermo, name)));
            else if (isfinite(found.error))
                mb_table_estimate(table, found.value, found.error);
            else
                mb_table_real(table, found.value,
                              found.value == round(found.value) ? COUNT_DIGITS : DIGITS);
        }
    }
    return table;
}
