#include "bench/report/figures/simulation_plots.h"

#include "engine/base/table.h"

#include <math.h>

enum { DIGITS = 10, MOST_CURVES = 20, MOST_POINTS = 260 };

/* A figure of estimates with error bars, from the first column of a file and one other. */
typedef struct {
    const char *name, *file, *column, *error_column;
    const char *xlabel, *ylabel, *caption;
    bool deviation; /* from the exact values, rather than beside them */
} estimate;

static const estimate estimates[] = {
    {"ln_g", "dos", "ln_g", "error", "{/:Italic E}", "ln {/:Italic g}({/:Italic E})",
     .caption = "The density of states."},
    {"deviation", "dos", "ln_g", "error", "{/:Italic E}", "ln {/:Italic g} − exact",
     "The deviation from the exact density of states, with one standard error. Neighbouring "
     "energies deviate together.",
     .deviation = true},
    {"energy", "thermo", "energy", "energy_error", "β", "energy per site, {/:Italic u}",
     .caption = "The energy per site."},
    {"specific_heat", "thermo", "specific_heat", "specific_heat_error", "β",
     "specific heat per site, {/:Italic C}", .caption = "The specific heat per site."},
    {"abs_m", "thermo", "abs_m", "abs_m_error", "β", "magnetisation, |{/:Italic m}|",
     .caption = "The absolute magnetisation per site."},
    {"susceptibility", "thermo", "susceptibility", "susceptibility_error", "β", "susceptibility, χ",
     .caption = "The susceptibility, βN(⟨m²⟩ − ⟨|m|⟩²)."},
    {"susceptibility_hot", "thermo", "susceptibility_hot", "susceptibility_hot_error", "β",
     "susceptibility of the hot phase", .caption = "The susceptibility of the hot phase, βN⟨m²⟩."},
    {"tau_energy", "thermo", "tau_energy", "tau_energy_error", "β", "autocorrelation time, steps",
     .caption = "The integrated autocorrelation time of the energy, where the run could tell it."},
    {"binder", "thermo", "binder", "binder_error", "β", "Binder cumulant",
     .caption = "The Binder cumulant, 1 − ⟨m⁴⟩ / 3⟨m²⟩²."},
    {"helicity", "thermo", "helicity", "helicity_error", "β", "helicity modulus, Υ",
     .caption =
         "The helicity modulus. On a large lattice it jumps at the transition, from 0 to 2/πβ."},
    {"acceptance", "thermo", "acceptance", "acceptance_error", "β", "trajectories accepted",
     .caption = "The share of the measured trajectories that were accepted."},
    {"abs_q", "thermo", "abs_q", "abs_q_error", "β", "overlap, |{/:Italic q}|",
     .caption = "The absolute overlap of two replicas."},
    {"glass_susceptibility", "thermo", "glass_susceptibility", "glass_susceptibility_error", "β",
     "spin-glass susceptibility", .caption = "The spin-glass susceptibility, N[⟨q²⟩]."},
    {"glass_binder", "thermo", "glass_binder", "glass_binder_error", "β",
     "Binder ratio of the overlap",
     .caption = "The Binder ratio of the overlap, (3 − [⟨q⁴⟩] / [⟨q²⟩]²) / 2."},
    {"swap_rate", "swaps", "swap_rate", "swap_rate_error", "β", "swaps accepted",
     .caption = "The share of swaps with the next colder temperature that were accepted."},
};

/* A table that the run did not write, or that is empty, is NULL. So is a damaged one, with a
 * notice. */
static mb_csv *read_table(const mb_simulation_plots *self, const char *name, const char *key)
{
    g_autofree char *path = g_strdup_printf("%s/%s.csv", self->folder, name);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return NULL;
    mb_error error = {0};
    g_autoptr(mb_csv) csv = mb_csv_read(path, key, &error);
    if (!csv)
        fprintf(stderr, "A figure is left out: %s\n", error.text);
    return csv && mb_csv_rows(csv) > 0 ? g_steal_pointer(&csv) : NULL;
}

/* NaN where there is no such number. */
static double number_at(const mb_csv *csv, size_t row, int column)
{
    if (!csv || (size_t)column >= mb_csv_columns(csv) || row >= mb_csv_rows(csv))
        return NAN;
    const char *text = mb_csv_cell(csv, row, (size_t)column);
    char *end = NULL;
    double value = g_ascii_strtod(text, &end);
    return end == text || *end ? NAN : value;
}

static bool add(const mb_simulation_plots *self, const mb_figure *figure, const char *caption,
                mb_error *error)
{
    const json_t *problem = json_object_get(self->record, "problem");
    g_autofree char *heading =
        g_strdup_printf("%s, L=%.0f, %.0f walkers", mb_text(self->record, "workload"),
                        mb_real(problem, "L"), mb_real(problem, "walkers"));
    json_auto_t *variables = mb_json_with(figure->variables, "heading", mb_json_string(heading));
    g_autofree char *script = g_strconcat("plot/problem.gp ", figure->script, NULL);
    mb_figure headed = *figure;
    headed.variables = variables;
    headed.script = script;
    json_object_set_new(self->captions, figure->name, json_string(caption));
    return mb_figures_add(self->figures, &headed, error);
}

static bool add_estimate(const mb_simulation_plots *self, const estimate *wanted, mb_error *error)
{
    const char *key = g_str_equal(wanted->file, "dos") ? "E" : "beta";
    g_autoptr(mb_csv) csv = read_table(self, wanted->file, key);
    g_autofree char *exact_name = g_strconcat("exact_", wanted->file, NULL);
    g_autoptr(mb_csv) exact = read_table(self, exact_name, key);
    int value = csv ? mb_csv_column(csv, wanted->column) : -1;
    int known = exact ? mb_csv_column(exact, wanted->column) : -1;
    if (value < 0 || (wanted->deviation && known < 0))
        return true;
    int uncertainty = mb_csv_column(csv, wanted->error_column);
    g_autoptr(mb_table) data =
        mb_table_new(mb_csv_name(csv, 0), wanted->column, "error", "exact", NULL);
    bool any = false;
    for (size_t row = 0; row < mb_csv_rows(csv); row++) {
        any |= isfinite(number_at(csv, row, value));
        mb_table_real(data, number_at(csv, row, 0), DIGITS);
        mb_table_real(data, number_at(csv, row, value), DIGITS);
        mb_table_real(data, number_at(csv, row, uncertainty), DIGITS);
        mb_table_real(data, number_at(exact, row, known), DIGITS);
    }
    json_auto_t *variables =
        json_pack("{si ss ss sb sI}", "x_column", 1, "x_label", wanted->xlabel, "y_label",
                  wanted->ylabel, "has_exact", known >= 0, "rows", (json_int_t)mb_csv_rows(csv));
    const mb_figure figure = {wanted->name,
                              wanted->deviation ? "plot/few_tics.gp plot/deviation.gp"
                                                : "plot/few_tics.gp plot/estimate.gp",
                              data,
                              variables,
                              .key_entries = 1 + (known >= 0) + wanted->deviation,
                              .key_length = 9};
    return !any || add(self, &figure, wanted->caption, error);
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
                mb_table_real(table, number_at(csv, row, (int)column), digits);
    return table;
}

/* The distinct values of the first column, which comes in runs. */
static json_t *runs_of(const mb_csv *csv)
{
    json_t *values = json_array();
    for (size_t row = 0; row < mb_csv_rows(csv); row++)
        if (row == 0 || number_at(csv, row, 0) > number_at(csv, row - 1, 0))
            json_array_append_new(values, mb_json_real(number_at(csv, row, 0)));
    return values;
}

/* Two different powers of ten that enclose the positive numbers in some neighbouring columns. */
static json_t *decades_of(const mb_csv *csv, int first, int columns)
{
    double low = NAN, high = NAN;
    for (size_t row = 0; row < mb_csv_rows(csv); row++) {
        for (int column = first; column < first + columns; column++) {
            double power = log10(number_at(csv, row, column));
            low = isfinite(power) ? fmin(low, power) : low;
            high = isfinite(power) ? fmax(high, power) : high;
        }
    }
    int lowest = isnan(low) ? 0 : (int)floor(low);
    return json_pack("[ii]", lowest, (int)fmax(ceil(high), lowest + 1));
}

/* A figure that has the name of its file and of its script. Whatever is drawn against the work done
 * has logarithmic axes, and its columns follow that of the work. */
static bool add_whole(const mb_simulation_plots *self, const char *name, const char *key,
                      int key_entries, const char *caption, mb_error *error)
{
    g_autoptr(mb_csv) csv = read_table(self, name, key);
    if (!csv)
        return true;
    g_autoptr(mb_table) data = table_of(csv, DIGITS);
    int work = mb_csv_column(csv, "updates");
    g_autofree char *script =
        g_strdup_printf("%splot/%s.gp", work < 0 ? "" : "plot/decades.gp ", name);
    json_auto_t *variables =
        json_pack("{so ss sI}", "runs", runs_of(csv), "unit", mb_text(self->record, "unit"), "rows",
                  (json_int_t)mb_csv_rows(csv));
    if (work >= 0) {
        json_object_set_new(variables, "x_decades", decades_of(csv, work, 1));
        json_object_set_new(variables, "y_decades", decades_of(csv, work + 1, MAX(key_entries, 1)));
    }
    const mb_figure figure = {name,
                              script,
                              data,
                              variables,
                              .key_entries = key_entries,
                              .key_length = key_entries == 2 ? 17 : 10};
    return add(self, &figure, caption, error);
}

/* Every few iterations, counted back from the last, at every few energies. */
static bool add_histograms(const mb_simulation_plots *self, mb_error *error)
{
    g_autoptr(mb_csv) csv = read_table(self, "histograms", "iteration");
    if (!csv)
        return true;
    json_auto_t *runs = runs_of(csv);
    size_t curves = json_array_size(runs);
    size_t points = mb_csv_rows(csv) / curves;
    size_t stride = (curves - 1) / MOST_CURVES + 1;
    int count = mb_csv_column(csv, "count");
    g_autoptr(mb_table) data = mb_table_new("iteration", "E", "count", NULL);
    json_t *shown = json_array();
    for (size_t curve = (curves - 1) % stride; curve < curves; curve += stride) {
        json_array_append(shown, json_array_get(runs, curve));
        for (size_t point = 0; point < points; point += (points - 1) / MOST_POINTS + 1) {
            mb_table_real(data, number_at(csv, curve * points + point, 0), DIGITS);
            mb_table_real(data, number_at(csv, curve * points + point, 1), DIGITS);
            mb_table_real(data, number_at(csv, curve * points + point, count), DIGITS);
        }
    }
    json_auto_t *variables = json_pack("{si so so}", "x_column", 2, "runs", shown, "y_decades",
                                       decades_of(csv, count, 1));
    const mb_figure figure = {"histograms", "plot/few_tics.gp plot/decades.gp plot/histograms.gp",
                              data, .variables = variables};
    return add(self, &figure,
               "The histogram of each iteration, or of every few. The iterations grow longer.",
               error);
}

bool mb_simulation_plots_add_all(const mb_simulation_plots *self, mb_error *error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(estimates); i++)
        if (!add_estimate(self, &estimates[i], error))
            return false;
    bool coexist = json_object_get(json_object_get(self->record, "results"), "coexistence");
    return add_whole(
               self, "distributions", "beta", 3,
               coexist
                   ? "The canonical distribution of the energy where its peaks have equal height, "
                     "and where each ordered phase has the weight of the disordered one."
                   : "The canonical distribution of the energy, at the peak of the specific heat "
                     "and to either side.",
               error) &&
           add_whole(self, "accuracy", "updates", 2,
                     "The error of ln g as the run went on and, where that is known, its deviation "
                     "from the exact density of states.",
                     error) &&
           add_whole(self, "schedule", "updates", 0, "What each visit added to ln g.", error) &&
           add_histograms(self, error) &&
           add_whole(self, "convergence", "iteration", 2,
                     "How far each iteration's histogram is from flat: the largest |H / mean − 1|, "
                     "and the Kullback–Leibler distance. Unvisited energies count in both.",
                     error);
}

mb_table *mb_simulation_plots_table(const mb_simulation_plots *self, const char *name,
                                    const char *key, int digits)
{
    g_autoptr(mb_csv) csv = read_table(self, name, key);
    return csv ? table_of(csv, digits) : NULL;
}
