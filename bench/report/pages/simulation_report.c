#include "bench/report/pages/simulation_report.h"

#include "bench/report/data/report_folder.h"
#include "bench/report/figures/simulation_plots.h"
#include "bench/report/pages/page.h"
#include "bench/session/simulation_files.h"
#include "bench/session/simulation_record.h"

static void add_verdict(mb_page *page, const json_t *record)
{
    if (mb_is(record, "status", "unfinished"))
        mb_page_warning(page, "This run is unfinished. Continue with simulate --resume.");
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
        "the generator Philox4x32-%.0f. At each temperature, up to %.0f steps of thermalisation "
        "were "
        "followed by up to %.0f steps, with a measurement every %.0f; the table has each "
        "temperature's own. Errors are one standard error, by "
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

static bool write_page(const mb_simulation_plots *self, mb_output *out, mb_error *error)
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
    g_autoptr(mb_table) thermo = mb_simulation_plots_table(self, "thermo", "beta", 7);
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

bool mb_simulation_report(const char *folder, const char *out, int columns, double until,
                          mb_error *error)
{
    json_auto_t *record = mb_simulation_record_read(folder, error);
    g_autoptr(mb_output) output =
        record ? mb_simulation_output(record, folder, out, MB_REPORT_KIND, mb_standard_error, error)
               : NULL;
    if (!output || !mb_report_folder_discard_report(output, error))
        return false;
    g_autoptr(mb_figures) figures = mb_figures_new(output, columns);
    mb_figures_limit(figures, until);
    json_auto_t *captions = json_object();
    const mb_simulation_plots self = {folder, record, figures, captions};
    return mb_simulation_plots_add_all(&self, error) && mb_figures_draw(figures, error) &&
           write_page(&self, output, error);
}
