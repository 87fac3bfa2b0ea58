#include "bench/report/pages/simulation_report.h"

#include "bench/folders/report_folder.h"
#include "bench/registry/workloads.h"
#include "bench/report/figures/simulation_plots.h"
#include "bench/report/pages/page.h"
#include "bench/session/simulation_record.h"

#include <math.h>

enum { COUNT_DIGITS = 15 };

/* A row for a number of `object`, if it has one. */
static void add_number(mb_table *table, const json_t *object, const char *key, const char *label,
                       int digits)
{
    if (!json_is_number(json_object_get(object, key)))
        return;
    mb_table_text(table, label);
    mb_table_real(table, mb_real(object, key), digits);
}

/* As in 1.2345(67) or 1.2345(67)e-12, where the error applies to the last digits. */
static void add_estimate(mb_table *table, double value, double error)
{
    if (!isnormal(error)) {
        mb_table_real(table, value, 7);
        return;
    }
    const double size = fmax(fabs(value), error);
    const int exponent = size < 1e-4 ? (int)floor(log10(size)) : 0;
    const double unit = pow(10, exponent);
    const int decimals = mb_decimals(error / unit, 2);
    g_autofree char *suffix = exponent ? g_strdup_printf("e%d", exponent) : g_strdup("");
    mb_table_textf(table, "%.*f(%.0f)%s", decimals, value / unit,
                   fmax(1, error / unit * pow(10, decimals)), suffix);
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
        add_estimate(table, mb_real(found, "value"), mb_real(found, "error"));
    }
}

static void add_result(mb_table *table, const json_t *results, const mb_summary_row *row)
{
    if (!row->label) {
        add_estimates(table, json_object_get(results, row->key));
        return;
    }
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

static mb_table *summary_of(const mb_method_report *method, const json_t *record)
{
    mb_table *table = mb_table_new("quantity", "value", NULL);
    mb_table_text(table, "status");
    mb_table_text(table, mb_text(record, "status"));
    add_number(table, json_object_get(record, "problem"), "L", "L", COUNT_DIGITS);
    add_number(table, json_object_get(record, "problem"), "q", "q", COUNT_DIGITS);
    add_number(table, json_object_get(record, "problem"), "walkers", "walkers", COUNT_DIGITS);
    for (const mb_summary_row *row = method->rows; row->key; row++)
        add_result(table, json_object_get(record, "results"), row);
    g_autofree char *updates = g_strdup_printf("%ss in all", mb_text(record, "unit"));
    add_number(table, record, "updates", updates, 3);
    add_number(table, record, "wall_s", "seconds of sampling", 3);
    add_number(table, record, "kernel_s", "seconds in kernels", 3);
    add_number(table, record, "reduction_s", "seconds in launches, transfers and sums", 3);
    mb_table_textf(table, "ns per %s in kernels%s", mb_text(record, "unit"), clock_label(record));
    mb_table_real(table, 1e9 * mb_real(record, "kernel_s") / mb_real(record, "updates"), 3);
    return table;
}

/* The columns that have an error, with it. */
static mb_table *observables_of(const mb_result_table *thermo)
{
    char **names = thermo->columns;
    mb_table *table = mb_table_new(names[0], NULL);
    for (size_t i = 1; names[i]; i++)
        if (g_str_has_suffix(names[i], "_error"))
            mb_table_column(table, "%s", names[i - 1]);
    mb_table_column(table, "status");
    for (size_t row = 0; row < mb_result_table_rows(thermo); row++) {
        const double *cells = mb_result_table_row(thermo, row);
        mb_table_real(table, cells[0], 7);
        for (size_t i = 1; names[i]; i++)
            if (g_str_has_suffix(names[i], "_error"))
                add_estimate(table, cells[i - 1], cells[i]);
        const char *status = mb_result_table_status(thermo, row);
        mb_table_text(table, status ? status : MB_ROW_OK);
    }
    return table;
}

void mb_simulation_print(const mb_method_report *method, const json_t *record,
                         const mb_findings *findings)
{
    g_autoptr(mb_table) summary = summary_of(method, record);
    mb_table_print(summary, MB_TERMINAL);
    if (!method->prints_thermo)
        return;
    g_autoptr(mb_table) observables = observables_of(mb_findings_find(findings, "thermo"));
    putchar('\n');
    mb_table_print(observables, MB_TERMINAL);
}

/* Older records name no method. It is then their workload's, unless they are the library's: its
 * models may have any name, and are multicanonical, which alone has `simulation.method`. */
static const char *method_name(const json_t *record)
{
    const mb_workload *workload = mb_workload_named(mb_text(record, "workload"));
    if (*mb_text(record, "method"))
        return mb_text(record, "method");
    return workload && workload->simulation &&
                   !json_object_get(json_object_get(record, "simulation"), "method")
               ? workload->simulation->method->report->name
               : "multicanonical";
}

static const mb_method_report *method_of(const json_t *record, const char *folder, mb_error *error)
{
    const char *name = method_name(record);
    for (const mb_workload *const *each = mb_workloads; *each; each++)
        if ((*each)->simulation && g_str_equal((*each)->simulation->method->report->name, name))
            return (*each)->simulation->method->report;
    mb_refuse(error,
              "method" MB_CAUSE "this program does not know '%s'" MB_REMEDY
              "Use the one that wrote the file",
              name);
    mb_error_prefix(error, "%s/" MB_SIMULATION_FILE ": ", folder);
    return NULL;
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

static void add_provenance(mb_page *page, const json_t *record)
{
    g_autoptr(mb_table) sessions =
        mb_table_new("started", "first step", "rank", "device", "walkers", "variant", NULL);
    size_t index = 0;
    json_t *value = NULL;
    json_array_foreach (json_object_get(record, "sessions"), index, value)
        add_session(sessions, value, json_object_get(record, "problem"));
    mb_page_table(page, sessions, "The devices and variants of each session.");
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

static bool write_page(const mb_simulation_plots *self, mb_output *out, mb_error *error)
{
    const json_t *record = self->record;
    const json_t *problem = json_object_get(record, "problem");
    g_autofree char *title = g_strdup_printf("%s: %s, L = %.0f", mb_text(record, "config_name"),
                                             mb_text(record, "workload"), mb_real(problem, "L"));
    g_autoptr(mb_page) page = mb_page_new(title);
    g_autoptr(mb_table) summary = summary_of(self->method, record);
    mb_page_section(page, "Summary");
    add_verdict(page, record);
    mb_page_table(page, summary, "The main results. Brackets hold the error of the last digits.");
    mb_page_section(page, "Figures");
    const char *name = NULL;
    json_t *caption = NULL;
    json_object_foreach (self->captions, name, caption)
        mb_page_figure(page, self->figures, name, json_string_value(caption));
    g_autoptr(mb_table) thermo = mb_simulation_plots_table(self, "thermo", "beta", 7);
    if (thermo) {
        mb_page_section(page, "Thermodynamics");
        mb_page_table(page, thermo,
                      "Observables against the inverse temperature, as in thermo.csv.");
    }
    mb_page_section(page, "Method");
    g_autofree char *paragraph =
        self->method->paragraph(record, problem, json_object_get(record, "results"));
    if (paragraph)
        mb_page_paragraph(page, "%s", paragraph);
    add_provenance(page, record);
    return mb_table_publish(summary, out, "summary", error) &&
           (!thermo || mb_table_publish(thermo, out, "thermo", error)) &&
           mb_page_write(page, out, error);
}

bool mb_simulation_report(const char *folder, const char *out, int columns, double until,
                          mb_error *error)
{
    json_auto_t *record = mb_simulation_record_read(folder, error);
    const mb_method_report *method = record ? method_of(record, folder, error) : NULL;
    g_autoptr(mb_output) output =
        method ? mb_simulation_output(record, folder, out, MB_REPORT_KIND, mb_standard_error, error)
               : NULL;
    if (!output || !mb_report_folder_discard_report(output, error))
        return false;
    g_autoptr(mb_figures) figures = mb_figures_new(output, columns);
    mb_figures_limit(figures, until);
    json_auto_t *captions = json_object();
    const mb_simulation_plots self = {folder, record, method, figures, captions};
    return mb_simulation_plots_add_all(&self, error) && mb_figures_draw(figures, error) &&
           write_page(&self, output, error);
}
