#include "bench/report/figures/simulation_plots.h"

#include "bench/report/figures/lattice_plots.h"
#include "bench/report/figures/thermo_plots.h"

#include <math.h>

enum { DIGITS = 10, MOST_CURVES = 20, MOST_POINTS = 260 };

/* A table that the run did not write, or that is empty, is NULL. So is a damaged one, with a
 * notice. */
static mb_csv *read_table(const mb_simulation_plots *self, const char *name, const char *key)
{
    mb_error error = {0};
    mb_csv *csv = NULL;
    if (!mb_stored_run_table(self->study->runs->pdata[0], name, key, &csv, &error))
        fprintf(stderr, "A figure is left out: %s\n", error.text);
    return csv;
}

static char *heading_of(const mb_simulation_plots *self)
{
    const json_t *problem = json_object_get(self->record, "problem");
    return g_strdup_printf("%s, L=%.0f, %.0f walkers", mb_text(self->record, "workload"),
                           mb_real(problem, "L"), mb_real(problem, "walkers"));
}

static mb_run_plots as_run_plots(const mb_simulation_plots *self, const char *heading)
{
    return (mb_run_plots){self->study, self->study->runs, MB_ONE_RUN,    heading,
                          "",          self->figures,     self->captions};
}

/* `data` has the rows of thermo.csv. */
static bool add_reweighted(const mb_simulation_plots *self, const mb_method_figure *wanted,
                           const mb_table *data, mb_error *error)
{
    g_autofree char *heading = heading_of(self);
    const mb_run_plots plots = as_run_plots(self, heading);
    g_autoptr(mb_xy_plot) plot =
        mb_observable_plot(&plots, wanted->y, mb_whole_range(&plots, plots.runs->pdata[0]));
    return mb_run_plots_add(&plots, plot, data, wanted->name, wanted->caption, error);
}

static bool add(const mb_simulation_plots *self, const mb_method_figure *wanted, mb_figure figure,
                mb_error *error)
{
    g_autofree char *heading = heading_of(self);
    json_auto_t *variables = mb_json_with(figure.variables, "heading", mb_json_string(heading));
    g_autofree char *script = g_strconcat("plot/problem.gp ", figure.script, NULL);
    figure.variables = variables;
    figure.script = script;
    const json_t *results = json_object_get(self->record, "results");
    const bool other = wanted->other_if && json_object_get(results, wanted->other_if);
    json_object_set_new(self->captions, figure.name,
                        json_string(other ? wanted->other_caption : wanted->caption));
    return mb_figures_add(self->figures, &figure, error);
}

static bool add_estimates(const mb_simulation_plots *self, const mb_method_figure *wanted,
                          const mb_csv *csv, mb_error *error)
{
    g_autofree char *exact_name = g_strconcat("exact_", wanted->table, NULL);
    g_autoptr(mb_csv) exact = read_table(self, exact_name, wanted->key);
    const bool deviation = wanted->kind == MB_DEVIATIONS;
    int value = mb_csv_column(csv, wanted->y);
    int known = exact ? mb_csv_column(exact, wanted->y) : -1;
    if (value < 0 || (deviation && known < 0))
        return true;
    g_autofree char *error_name = g_strconcat(wanted->y, "_error", NULL);
    int uncertainty = mb_csv_column(csv, error_name);
    if (uncertainty < 0)
        uncertainty = mb_csv_column(csv, "error");
    g_autoptr(mb_table) data = mb_table_new(mb_csv_name(csv, 0), wanted->y, "error", "exact", NULL);
    bool any = false;
    for (size_t row = 0; row < mb_csv_rows(csv); row++) {
        any |= isfinite(mb_stored_number(csv, row, value));
        mb_table_real(data, mb_stored_number(csv, row, 0), DIGITS);
        mb_table_real(data, mb_stored_number(csv, row, value), DIGITS);
        mb_table_real(data, mb_stored_number(csv, row, uncertainty), DIGITS);
        mb_table_real(data, mb_stored_number(exact, row, known), DIGITS);
    }
    const mb_stored_run *run = self->study->runs->pdata[0];
    if (any && !deviation && g_str_equal(wanted->table, "thermo") && run->curves &&
        run->curves->densities && mb_reweighted_observable(wanted->y) >= 0)
        return add_reweighted(self, wanted, data, error);
    json_auto_t *variables =
        json_pack("{si ss ss sb sI}", "x_column", 1, "x_label", wanted->x_label, "y_label",
                  wanted->y_label, "has_exact", known >= 0, "rows", (json_int_t)mb_csv_rows(csv));
    const char *script =
        deviation ? "plot/few_tics.gp plot/deviation.gp" : "plot/few_tics.gp plot/estimate.gp";
    const mb_figure figure = {
        wanted->name,   script, data, variables, .key_entries = 1 + (known >= 0) + deviation,
        .key_length = 9};
    return !any || add(self, wanted, figure, error);
}

/* A file's numbers as they are, and its statuses. */
static mb_table *table_of(const mb_csv *csv, int digits)
{
    mb_table *table = mb_table_new(mb_csv_name(csv, 0), NULL);
    for (size_t column = 1; column < mb_csv_columns(csv); column++)
        mb_table_column(table, "%s", mb_csv_name(csv, column));
    const int status = mb_csv_column(csv, "status");
    for (size_t row = 0; row < mb_csv_rows(csv); row++)
        for (size_t column = 0; column < mb_csv_columns(csv); column++)
            if ((int)column == status)
                mb_table_text(table, mb_csv_cell(csv, row, column));
            else
                mb_table_real(table, mb_stored_number(csv, row, (int)column), digits);
    return table;
}

/* The distinct values of the first column, which comes in runs. */
static json_t *runs_of(const mb_csv *csv)
{
    json_t *values = json_array();
    for (size_t row = 0; row < mb_csv_rows(csv); row++)
        if (row == 0 || mb_stored_number(csv, row, 0) > mb_stored_number(csv, row - 1, 0))
            json_array_append_new(values, mb_json_real(mb_stored_number(csv, row, 0)));
    return values;
}

/* Two different powers of ten that enclose the positive numbers in some neighbouring columns. */
static json_t *decades_of(const mb_csv *csv, int first, int columns)
{
    double low = NAN, high = NAN;
    for (size_t row = 0; row < mb_csv_rows(csv); row++) {
        for (int column = first; column < first + columns; column++) {
            double power = log10(mb_stored_number(csv, row, column));
            low = isfinite(power) ? fmin(low, power) : low;
            high = isfinite(power) ? fmax(high, power) : high;
        }
    }
    int lowest = isnan(low) ? 0 : (int)floor(low);
    return json_pack("[ii]", lowest, (int)fmax(ceil(high), lowest + 1));
}

/* Whatever is drawn against the work done has logarithmic axes, and its columns follow that of the
 * work. */
static bool add_whole(const mb_simulation_plots *self, const mb_method_figure *wanted,
                      const mb_csv *csv, mb_error *error)
{
    g_autoptr(mb_table) data = table_of(csv, DIGITS);
    int work = mb_csv_column(csv, "updates");
    g_autofree char *script =
        g_strdup_printf("%splot/%s.gp", work < 0 ? "" : "plot/decades.gp ", wanted->name);
    json_auto_t *variables =
        json_pack("{so ss sI}", "runs", runs_of(csv), "unit", mb_text(self->record, "unit"), "rows",
                  (json_int_t)mb_csv_rows(csv));
    const int entries = wanted->key_entries;
    if (work >= 0) {
        json_object_set_new(variables, "x_decades", decades_of(csv, work, 1));
        json_object_set_new(variables, "y_decades", decades_of(csv, work + 1, MAX(entries, 1)));
    }
    const mb_figure figure = {wanted->name,
                              script,
                              data,
                              variables,
                              .key_entries = entries,
                              .key_length = wanted->key_length};
    return add(self, wanted, figure, error);
}

/* Every few curves, counted back from the last, at every few points. */
static bool add_curves(const mb_simulation_plots *self, const mb_method_figure *wanted,
                       const mb_csv *csv, mb_error *error)
{
    json_auto_t *runs = runs_of(csv);
    size_t curves = json_array_size(runs);
    size_t points = mb_csv_rows(csv) / curves;
    size_t stride = (curves - 1) / MOST_CURVES + 1;
    int x = mb_csv_column(csv, wanted->x), y = mb_csv_column(csv, wanted->y);
    g_autoptr(mb_table) data = mb_table_new(wanted->key, wanted->x, wanted->y, NULL);
    json_t *shown = json_array();
    for (size_t curve = (curves - 1) % stride; curve < curves; curve += stride) {
        json_array_append(shown, json_array_get(runs, curve));
        for (size_t point = 0; point < points; point += (points - 1) / MOST_POINTS + 1) {
            mb_table_real(data, mb_stored_number(csv, curve * points + point, 0), DIGITS);
            mb_table_real(data, mb_stored_number(csv, curve * points + point, x), DIGITS);
            mb_table_real(data, mb_stored_number(csv, curve * points + point, y), DIGITS);
        }
    }
    json_auto_t *variables =
        json_pack("{si so so}", "x_column", 2, "runs", shown, "y_decades", decades_of(csv, y, 1));
    g_autofree char *script =
        g_strdup_printf("plot/few_tics.gp plot/decades.gp plot/%s.gp", wanted->name);
    const mb_figure figure = {wanted->name, script, data, .variables = variables};
    return add(self, wanted, figure, error);
}

static bool add_ln_p(const mb_simulation_plots *self, mb_error *error)
{
    g_autofree char *heading = heading_of(self);
    const mb_run_plots plots = as_run_plots(self, heading);
    return mb_plot_distributions(&plots, error);
}

bool mb_simulation_plots_add_all(const mb_simulation_plots *self, mb_error *error)
{
    for (const mb_method_figure *wanted = self->method->figures; wanted->name; wanted++) {
        g_autoptr(mb_csv) csv = read_table(self, wanted->table, wanted->key);
        if (csv && !(wanted->kind == MB_WHOLE_TABLE ? add_whole(self, wanted, csv, error)
                     : wanted->kind == MB_CURVES    ? add_curves(self, wanted, csv, error)
                                                    : add_estimates(self, wanted, csv, error)))
            return false;
    }
    return add_ln_p(self, error) && mb_lattice_plots_add(self, error);
}

mb_table *mb_simulation_plots_table(const mb_simulation_plots *self, const char *name,
                                    const char *key, int digits)
{
    g_autoptr(mb_csv) csv = read_table(self, name, key);
    return csv ? table_of(csv, digits) : NULL;
}
