#include "bench/simulation/report.h"

#include "bench/csv.h"
#include "bench/report/page.h"
#include "bench/simulation/record.h"

#include <math.h>

enum { DIGITS = 10, MOST_CURVES = 20, MOST_POINTS = 260 };

typedef struct {
    const char *folder;
    const json_t *record;
    mb_figures *figures;
    json_t *captions; /* by the figure's name, in the page's order */
} gallery;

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

bool mb_simulation_folder(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, MB_SIMULATION_FILE, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* A table that the run did not write, or that is empty, is NULL. So is a damaged one, with a
 * notice. */
static mb_csv *read_table(const gallery *self, const char *name, const char *key)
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

static bool add(const gallery *self, const mb_figure *figure, const char *caption, mb_error *error)
{
    json_object_set_new(self->captions, figure->name, json_string(caption));
    return mb_figures_add(self->figures, figure, error);
}

static bool add_estimate(const gallery *self, const estimate *wanted, mb_error *error)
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
                              .key_entries = known >= 0 ? 2 : 0,
                              .key_length = 12};
    return !any || add(self, &figure, wanted->caption, error);
}

/* A file's numbers as they are. */
static mb_table *table_of(const mb_csv *csv, int digits)
{
    mb_table *table = mb_table_new(mb_csv_name(csv, 0), NULL);
    for (size_t column = 1; column < mb_csv_columns(csv); column++)
        mb_table_column(table, "%s", mb_csv_name(csv, column));
    for (size_t row = 0; row < mb_csv_rows(csv); row++)
        for (size_t column = 0; column < mb_csv_columns(csv); column++)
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

/* A figure that has the name of its file and of its script. */
static bool add_whole(const gallery *self, const char *name, const char *key, int key_entries,
                      const char *caption, mb_error *error)
{
    g_autoptr(mb_csv) csv = read_table(self, name, key);
    if (!csv)
        return true;
    g_autoptr(mb_table) data = table_of(csv, DIGITS);
    g_autofree char *script = g_strdup_printf("plot/%s.gp", name);
    json_auto_t *variables =
        json_pack("{so ss}", "runs", runs_of(csv), "unit", mb_text(self->record, "unit"));
    const mb_figure figure = {name,
                              script,
                              data,
                              variables,
                              .key_entries = key_entries,
                              .key_length = key_entries == 2 ? 17 : 10};
    return add(self, &figure, caption, error);
}

/* Every few iterations, counted back from the last, at every few energies. */
static bool add_histograms(const gallery *self, mb_error *error)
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
    json_auto_t *variables = json_pack("{si so}", "x_column", 2, "runs", shown);
    const mb_figure figure = {"histograms", "plot/few_tics.gp plot/histograms.gp", data,
                              .variables = variables};
    return add(self, &figure,
               "The histogram of each iteration, or of every few. The iterations grow longer.",
               error);
}

static bool add_figures(const gallery *self, mb_error *error)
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

static void add_verdict(mb_page *page, const json_t *record)
{
    if (mb_is(record, "status", "unfinished"))
        mb_page_warning(page, "This run is unfinished. Go on with simulate --resume.");
    if (*mb_text(record, "failure"))
        mb_page_warning(page, "This run failed: %s.", mb_text(record, "failure"));
    const json_t *warnings = json_object_get(record, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        g_autofree char *text = mb_json_text(json_array_get(warnings, i));
        mb_page_warning(page, "Warning: %s.", text);
    }
}

static void add_canonical_method(mb_page *page, const json_t *record)
{
    const json_t *problem = json_object_get(record, "problem");
    const json_t *results = json_object_get(record, "results");
    if (!json_object_get(results, "errors_from"))
        return;
    const char *algorithm = mb_text(results, "algorithm");
    mb_page_paragraph(
        page,
        "The averages were found with muca-bench %s by %s of %.0f walkers, with "
        "the generator Philox4x32-%.0f. At each temperature, %.0f steps of thermalisation were "
        "followed by %.0f steps, with a measurement every %.0f. Errors are one standard error, by "
        "the jackknife over %s. Autocorrelation times are from binning.",
        mb_text(record, "version"), *algorithm ? algorithm : "checkerboard sweeps",
        mb_real(problem, "walkers"), mb_real(problem, "rounds"),
        mb_real(results, "thermalisation_steps"), mb_real(results, "production_steps"),
        mb_real(problem, "measure_every"), mb_text(results, "errors_from"));
}

static void add_wang_landau_method(mb_page *page, const json_t *record)
{
    const json_t *problem = json_object_get(record, "problem");
    const json_t *results = json_object_get(record, "results");
    if (!json_object_get(results, "last_ln_f"))
        return;
    mb_page_paragraph(
        page,
        "The density of states was found with muca-bench %s by Wang-Landau sampling, with %.0f "
        "walkers and the generator Philox4x32-%.0f, in %.0f independent runs of %.0f energy "
        "windows each. ln f was halved %.0f times at a flat histogram%s, down to %.2g. Each walker "
        "made %.3g steps. Errors are one standard error, by the jackknife over the runs.",
        mb_text(record, "version"), mb_real(problem, "walkers"), mb_real(problem, "rounds"),
        mb_real(results, "runs"), mb_real(results, "windows"), mb_real(results, "halvings"),
        json_object_get(results, "switch_steps") ? " and then fell as 1/t" : "",
        mb_real(results, "last_ln_f"), mb_real(record, "steps"));
}

static void add_method(mb_page *page, const json_t *record)
{
    const json_t *problem = json_object_get(record, "problem");
    const json_t *results = json_object_get(record, "results");
    if (!json_object_get(results, "rms_error") || !json_object_get(results, "iterations"))
        return;
    bool cudamuca = mb_is(json_object_get(record, "simulation"), "method", "cudamuca");
    mb_page_paragraph(
        page,
        "The density of states was found with muca-bench %s by parallel multicanonical sampling "
        "(Gross, Zierenberg, Weigel and Janke, Comput. Phys. Commun. 224, 387 (2018)), with %.0f "
        "walkers and the generator Philox4x32-%.0f. The weights took %.0f iterations of %s. Each "
        "walker then made %.3g steps of thermalisation and %.3g of production, from whose %s ln g "
        "was estimated. Errors are one standard error, by the jackknife over %.0f groups of "
        "walkers.",
        mb_text(record, "version"), mb_real(problem, "walkers"), mb_real(problem, "rounds"),
        mb_real(results, "iterations"),
        cudamuca ? "those authors' recursion" : "a transition-matrix recursion",
        mb_real(results, "thermalisation_steps"), mb_real(results, "production_steps"),
        cudamuca ? "histogram" : "counts of proposed moves", mb_real(results, "groups"));
}

/* A row for each device. A session that lists none had one, with all the walkers. */
static void add_session(mb_table *table, const json_t *session, const json_t *problem)
{
    const json_t *devices = json_object_get(session, "devices");
    for (size_t i = 0; i < MAX(json_array_size(devices), 1); i++) {
        const json_t *listed = json_array_get(devices, i);
        mb_table_text(table, mb_text(session, "started"));
        mb_table_integer(table, mb_int(session, "first_step"));
        mb_table_integer(table, mb_int(listed, "rank"));
        mb_table_text(table,
                      mb_text(listed ? listed : json_object_get(session, "device"), "label"));
        mb_table_integer(table, mb_int(listed ? listed : problem, "walkers"));
        g_autofree char *knobs = mb_json_text(json_object_get(listed ? listed : session, "knobs"));
        mb_table_text(table, g_strdelimit(knobs, "{}\"", ' '));
    }
}

static void add_provenance(mb_page *page, const json_t *record)
{
    g_autoptr(mb_table) sessions =
        mb_table_new("started", "first step", "rank", "device", "walkers", "variant", NULL);
    size_t index = 0;
    json_t *value = NULL;
    json_array_foreach (json_object_get(record, "sessions"), index, value)
        add_session(sessions, value, json_object_get(record, "problem"));
    mb_page_table(page, sessions);
    g_autoptr(mb_table) settings = mb_table_new("setting", "value", NULL);
    for (const char *const *section = (const char *[]){"problem", "simulation", NULL}; *section;
         section++) {
        const char *key = NULL;
        json_object_foreach (json_object_get(record, *section), key, value) {
            mb_table_textf(settings, "%s.%s", *section, key);
            mb_table_json(settings, value);
        }
    }
    mb_page_table(page, settings);
}

static bool write_page(const gallery *self, const char *out, mb_error *error)
{
    const json_t *record = self->record;
    g_autofree char *title = g_strdup_printf("%s: %s, L = %.0f", mb_text(record, "config_name"),
                                             mb_text(record, "workload"),
                                             mb_real(json_object_get(record, "problem"), "L"));
    g_autoptr(mb_page) page = mb_page_new(title);
    g_autoptr(mb_table) summary = mb_simulation_summary(record);
    mb_page_section(page, "Summary");
    add_verdict(page, record);
    mb_page_table(page, summary);
    mb_page_section(page, "Figures");
    const char *name = NULL;
    json_t *caption = NULL;
    json_object_foreach (self->captions, name, caption)
        mb_page_figure(page, self->figures, name, json_string_value(caption));
    g_autoptr(mb_csv) csv = read_table(self, "thermo", "beta");
    g_autoptr(mb_table) thermo = csv ? table_of(csv, 7) : NULL;
    if (thermo) {
        mb_page_section(page, "Thermodynamics");
        mb_page_table(page, thermo);
    }
    mb_page_section(page, "Method");
    add_method(page, record);
    add_wang_landau_method(page, record);
    add_canonical_method(page, record);
    add_provenance(page, record);
    return mb_table_publish(summary, out, "summary", error) &&
           (!thermo || mb_table_publish(thermo, out, "thermo", error)) &&
           mb_page_write(page, out, error);
}

bool mb_simulation_report(const char *folder, const char *out, int columns, mb_error *error)
{
    json_auto_t *record = mb_simulation_record_read(folder, error);
    if (!record)
        return false;
    g_autoptr(mb_figures) figures = mb_figures_new(out, columns);
    json_auto_t *captions = json_object();
    const gallery self = {folder, record, figures, captions};
    if (!add_figures(&self, error))
        return false;
    mb_figures_draw(figures);
    return write_page(&self, out, error);
}
