#include "bench/report/pages/simulation_report.h"

#include "bench/folders/report_folder.h"
#include "bench/report/figures/simulation_plots.h"
#include "bench/report/pages/page.h"
#include "bench/report/tables/simulation_tables.h"
#include "bench/report/tables/study_files.h"
#include "bench/report/tables/study_tables.h"
#include "bench/session/simulation_record.h"
#include "bench/text/escape.h"

void mb_simulation_print(const mb_method_report *method, const json_t *record,
                         const mb_findings *findings)
{
    const mb_result_table *thermo = mb_findings_find(findings, "thermo");
    g_autoptr(mb_table) estimates = mb_simulation_estimates(method, record);
    g_autoptr(mb_table) observables = NULL;
    if (thermo && method->prints_thermo)
        observables = mb_thermo_rows(thermo);
    else if (thermo && !mb_table_rows(estimates))
        observables = mb_thermo_near_peak(thermo);
    g_autoptr(mb_table) summary = mb_simulation_summary(method, record, false);
    const mb_table *tables[] = {estimates, observables, summary};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        if (!tables[i] || !mb_table_rows(tables[i]))
            continue;
        mb_table_print(tables[i], MB_TERMINAL);
        fputs(tables[i] == summary ? "" : "\n", stdout);
    }
}

char *mb_simulation_method(const mb_stored_run *run)
{
    const size_t merged = json_array_size(json_object_get(run->record, "merged"));
    if (!merged)
        return run->method->paragraph(run->record, run->problem, run->results);
    return g_strdup_printf("This result is merged from %zu runs with different seeds. Each is "
                           "corrected for its jackknife bias and weighted by its amount of "
                           "production, and the errors come from their pooled jackknife samples. "
                           "The first run was as follows. %s",
                           merged, mb_text(run->record, "first_method"));
}

const char *mb_reweighting_method(const mb_stored_run *run)
{
    return mb_stored_run_is_canonical(run)
               ? "Curves and peaks are from histogram reweighting of the series at one or more "
                 "temperatures (Ferrenberg and Swendsen, Phys. Rev. Lett. 61, 2635 (1988) and 63, "
                 "1195 (1989)). Their errors are from the jackknife of that whole analysis."
               : "Curves and peaks are computed from the density of states, and their errors from "
                 "its jackknife samples.";
}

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
        g_autofree char *knobs =
            mb_assignments(json_object_get(listed ? listed : session, "knobs"), NULL);
        mb_table_text(table, knobs);
    }
}

static void add_merged_runs(mb_page *page, const json_t *merged)
{
    g_autoptr(mb_table) table = mb_table_new("folder", "seed", "walkers", NULL);
    for (size_t i = 0; i < json_array_size(merged); i++)
        for (size_t column = 0; column < mb_table_columns(table); column++)
            mb_table_json(
                table, json_object_get(json_array_get(merged, i), mb_table_cell(table, 0, column)));
    if (mb_table_rows(table))
        mb_page_table(page, table, "The runs that were merged.");
}

static void add_provenance(mb_page *page, const json_t *record)
{
    g_autoptr(mb_table) sessions =
        mb_table_new("started", "first step", "rank", "device", "walkers", "variant", NULL);
    size_t index = 0;
    json_t *value = NULL;
    json_array_foreach (json_object_get(record, "sessions"), index, value)
        add_session(sessions, value, json_object_get(record, "problem"));
    if (mb_table_rows(sessions))
        mb_page_table(page, sessions, "The devices and variants of each session.");
    add_merged_runs(page, json_object_get(record, "merged"));
    g_autoptr(mb_table) settings = mb_table_new("setting", "value", NULL);
    for (const char *const *section = (const char *[]){"problem", "simulation", NULL}; *section;
         section++) {
        const char *key = NULL;
        json_object_foreach (json_object_get(record, *section), key, value) {
            mb_table_textf(settings, "%s.%s", *section, key);
            mb_table_json(settings, value);
        }
    }
    mb_page_table(page, settings, "The settings of the run.");
}

static void add_summary(mb_page *page, const mb_study *study)
{
    const mb_stored_run *run = study->runs->pdata[0];
    g_autoptr(mb_table) estimates = mb_simulation_estimates(run->method, run->record);
    g_autoptr(mb_table) peaks = mb_study_table(study, MB_PEAKS);
    mb_page_section(page, "Summary");
    add_verdict(page, run->record);
    if (mb_table_rows(estimates))
        mb_page_table(page, estimates, "The main results.");
    if (mb_table_rows(peaks))
        mb_page_table(page, peaks, MB_PEAKS_CAPTION);
    mb_page_paragraph(page, "Brackets hold one standard error of the last digits. Errors are "
                            "statistical only, and all results are for this size of the lattice.");
}

static void add_thermodynamics(mb_page *page, const mb_table *thermo)
{
    if (!thermo)
        return;
    mb_page_section(page, "Thermodynamics");
    mb_page_table(page, thermo, "Observables against the inverse temperature, as in thermo.csv.");
}

static void add_method(mb_page *page, const mb_study *study)
{
    const mb_stored_run *run = study->runs->pdata[0];
    const GPtrArray *notes = mb_study_family_of(study, run)->fss->notes;
    g_autofree char *paragraph = mb_simulation_method(run);
    mb_page_section(page, "Method");
    if (paragraph)
        mb_page_paragraph(page, "%s", paragraph);
    if (run->curves && run->curves->densities)
        mb_page_paragraph(page, "%s", mb_reweighting_method(run));
    if (run->why_not)
        mb_page_paragraph(page, "This run has no reweighted curves: %s.", run->why_not);
    for (guint i = 0; i < notes->len; i++)
        mb_page_paragraph(page, "%s", (const char *)notes->pdata[i]);
    g_autoptr(mb_table) summary = mb_simulation_summary(run->method, run->record, false);
    mb_page_table(page, summary, "The lengths, checks and times of the run.");
    add_provenance(page, run->record);
}

/* A canonical run has few rows, which are its results. Another's are a long list, and come later.
 */
static bool write_page(const mb_simulation_plots *self, const mb_table *thermo, mb_output *out,
                       mb_error *error)
{
    const mb_stored_run *run = self->study->runs->pdata[0];
    g_autofree char *title =
        g_strdup_printf("%s: %s, L = %.0f", mb_text(run->record, "config_name"),
                        mb_text(run->record, "workload"), run->L);
    g_autoptr(mb_page) page = mb_page_new(title);
    add_summary(page, self->study);
    add_thermodynamics(page, mb_stored_run_is_canonical(run) ? thermo : NULL);
    mb_page_section(page, "Figures");
    const char *name = NULL;
    json_t *caption = NULL;
    json_object_foreach (self->captions, name, caption) {
        g_autofree char *curves = g_strdup_printf("figures/%s-curves", name);
        mb_page_figure(page, self->figures, name, json_string_value(caption));
        mb_page_claim(page, out, curves);
    }
    add_thermodynamics(page, mb_stored_run_is_canonical(run) ? NULL : thermo);
    add_method(page, self->study);
    mb_page_claim(page, out, MB_STUDY_FILES);
    return mb_page_write(page, out, error);
}

static bool write_tables(const mb_simulation_plots *self, const mb_table *thermo, mb_output *out,
                         mb_error *error)
{
    const mb_stored_run *run = self->study->runs->pdata[0];
    g_autoptr(mb_table) summary = mb_simulation_summary(run->method, run->record, true);
    g_autoptr(mb_table) numbers =
        thermo ? mb_simulation_plots_table(self, "thermo", "beta", 7) : NULL;
    return mb_table_publish(summary, out, "summary", error) &&
           (!numbers || mb_table_publish_apart(thermo, numbers, out, "thermo", error)) &&
           mb_study_tables_publish(self->study, out, error) &&
           (!run->curves || !run->curves->densities ||
            mb_study_write_curves(self->study, out, error));
}

/* A damaged file costs only what is made from it. */
static mb_study *study_of(const char *folder, mb_error *error)
{
    mb_stored_run *run = mb_stored_run_read(folder, "", error);
    mb_error damage = {0};
    if (run && !mb_stored_run_load(run, &damage)) {
        mb_notice("the reweighted curves are left out: %s", damage.text);
        run->why_not = g_strdup(damage.text);
    }
    return run ? mb_study_of_run(run) : NULL;
}

bool mb_simulation_report(const char *folder, const char *out, int columns, double until,
                          mb_error *error)
{
    g_autoptr(mb_study) study = study_of(folder, error);
    if (!study)
        return false;
    const mb_stored_run *run = study->runs->pdata[0];
    g_autoptr(mb_output) output =
        mb_simulation_output(run->record, folder, out, MB_REPORT_KIND, mb_standard_error, error);
    if (!output || !mb_report_folder_discard_report(output, error))
        return false;
    g_autoptr(mb_figures) figures = mb_figures_new(output, columns);
    mb_figures_limit(figures, until);
    json_auto_t *captions = json_object();
    const mb_simulation_plots self = {folder, run->record, run->method, figures, captions, study};
    g_autoptr(mb_table) thermo = run->thermo ? mb_thermo_for_people(run->thermo) : NULL;
    return write_tables(&self, thermo, output, error) &&
           mb_simulation_plots_add_all(&self, error) && mb_figures_draw(figures, error) &&
           write_page(&self, thermo, output, error);
}
