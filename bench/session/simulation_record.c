#include "bench/session/simulation_record.h"

#include "bench/report/data/report_folder.h"
#include "bench/session/simulation_files.h"
#include "engine/base/clock.h"
#include "engine/base/files.h"
#include "engine/base/version.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FORMAT = 1, RECORD_LIMIT = 1 << 24 };

json_t *mb_simulation_record_read(const char *folder, mb_error *error)
{
    g_autofree char *path = g_build_filename(folder, MB_SIMULATION_FILE, NULL);
    g_autofree char *text = mb_read_file(path, RECORD_LIMIT, NULL, error);
    if (!text)
        return NULL;
    json_error_t syntax;
    json_auto_t *record = json_loads(text, 0, &syntax);
    if (!record)
        mb_refuse(error,
                  "%s:%d: %s" MB_REMEDY
                  "simulate --resume writes it anew, if the run has its checkpoint",
                  path, syntax.line, syntax.text);
    else if (mb_int(record, "format") != FORMAT)
        mb_refuse(error,
                  "%s has format %lld, and this program reads format %d" MB_REMEDY
                  "Use a newer one",
                  path, (long long)mb_int(record, "format"), FORMAT);
    else
        return json_incref(record);
    return NULL;
}

json_t *mb_simulation_record_new(const mb_session *session)
{
    const mb_run *run = session->run;
    json_auto_t *earlier = mb_simulation_record_read(session->folder->path, NULL);
    json_auto_t *problem = json_copy(run->problem);
    if (json_array_size(json_object_get(run->settings, "betas")))
        json_object_del(problem, "beta"); /* they ran in its place */
    json_auto_t *settings = json_copy(run->settings);
    if (run->workload->simulation->drop_unused)
        run->workload->simulation->drop_unused(problem, settings);
    /* Without a checkpoint this is a new run, unless the earlier one never got under way. */
    bool same = run->restored || (mb_int(earlier, "steps") == 0 &&
                                  json_equal(problem, json_object_get(earlier, "problem")));
    json_t *sessions = same ? json_object_get(earlier, "sessions") : NULL;
    return json_pack("{si ss ss ss so so sO sO so}", "format", FORMAT, "version", MB_VERSION,
                     "workload", run->workload->name, "unit", run->workload->unit, "config_name",
                     mb_json_string(session->config->name), "config_text",
                     mb_json_string(session->config->text), "problem", problem, "simulation",
                     settings, "sessions",
                     json_is_array(sessions) ? json_incref(sessions) : json_array());
}

void mb_simulation_record_session(json_t *record, const mb_session *session)
{
    g_autofree char *date = mb_date();
    json_array_append_new(json_object_get(record, "sessions"),
                          json_pack("{ss sI so sO sO*}", "started", date, "first_step",
                                    (json_int_t)session->run->steps, "device",
                                    mb_device_json(session->device), "knobs", session->knobs,
                                    "devices", session->devices));
}

/* A page goes before any file that it was made from changes. */
static bool publish(mb_output *output, const char *name, const GString *text, mb_error *error)
{
    return (mb_output_holds(output, name, text) ||
            mb_report_folder_discard_report(output, error)) &&
           mb_output_write(output, name, text, error);
}

/* Not through mb_table, which holds every cell as text: these can have millions of rows. */
static bool write_series(const mb_result_table *series, mb_output *output, mb_error *error)
{
    g_autofree char *names = g_strjoinv(",", series->columns);
    g_autoptr(GString) text = g_string_new(names);
    if (series->statuses->len)
        g_string_append(text, ",status");
    size_t columns = g_strv_length(series->columns);
    for (size_t i = 0; i < series->cells->len; i++) {
        g_string_append_c(text, i % columns ? ',' : '\n');
        double value = g_array_index(series->cells, double, i);
        char digits[G_ASCII_DTOSTR_BUF_SIZE]; /* a library's caller may have any locale */
        if (isfinite(value))
            g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%.15g", value));
        if (series->statuses->len && (i + 1) % columns == 0)
            g_string_append_printf(text, ",%s", mb_result_table_status(series, i / columns));
    }
    g_string_append_c(text, '\n');
    g_autofree char *name = g_strconcat(series->name, ".csv", NULL);
    return publish(output, name, text, error);
}

static bool write_files(json_t *record, const mb_run *run, const mb_findings *findings,
                        mb_output *output, mb_error *error)
{
    if (findings && run->finished && !mb_simulation_discard_tables(output, findings, error))
        return false;
    for (guint i = 0; findings && i < findings->series->len; i++)
        if (!write_series(findings->series->pdata[i], output, error))
            return false;
    const char *status = !findings || !run->finished ? "unfinished"
                         : findings->failure.fault   ? "failed"
                                                     : "ok";
    json_auto_t *changes =
        json_pack("{ss sI sf sf sf sf sf}", "status", status, "steps", (json_int_t)run->steps,
                  "updates", run->updates, "kernel_s", run->kernel_s, "host_clock_s",
                  run->host_clock_s, "reduction_s", run->reduction_s, "wall_s", run->wall_s);
    json_object_update(record, changes);
    if (findings) {
        json_object_set(record, "results", findings->summary);
        json_object_set(record, "warnings", findings->warnings);
        json_object_set_new(record, "failure",
                            mb_json_string(run->finished ? findings->failure.text : ""));
    }
    char *dump = json_dumps(record, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    g_autoptr(GString) text = g_string_append_c(g_string_new(dump), '\n');
    free(dump);
    return publish(output, MB_SIMULATION_FILE, text, error);
}

bool mb_simulation_record_write(json_t *record, const mb_session *session,
                                const mb_findings *findings, mb_error *error)
{
    const char *folder = session->folder->path;
    g_autoptr(mb_output) output =
        mb_simulation_output(record, folder, folder, "results", session->notice_sink, error);
    return output && write_files(record, session->run, findings, output, error);
}

/* A row for a number of `object`, if it has one. */
static void add_number(mb_table *table, const json_t *object, const char *key, const char *label,
                       int digits)
{
    if (!json_is_number(json_object_get(object, key)))
        return;
    mb_table_text(table, label);
    mb_table_real(table, mb_real(object, key), digits);
}

static void add_results(mb_table *table, const json_t *findings)
{
    static const struct {
        const char *key, *label;
        int digits;
    } rows[] = {
        {"temperatures", "temperatures", 15},
        {"iterations", "iterations", 15},
        {"iteration_steps", "steps of iteration", 15},
        {"thermalisation_steps", "steps of thermalisation", 15},
        {"production_steps", "steps of production", 15},
        {"groups", "groups of walkers", 15},
        {"runs", "independent runs", 15},
        {"windows", "energy windows", 15},
        {"halvings", "halvings of ln f", 15},
        {"switch_steps", "steps before 1/t", 15},
        {"last_ln_f", "last ln f", 3},
        {"rms_error", "RMS error of ln g", 3},
        {"rms_deviation", "RMS deviation from the exact ln g", 3},
        {"rms_sigma", "RMS of deviation / error", 3},
        {"halves_sigma", "difference of the halves / error", 3},
        {"drift_sigma", "drift of ln g / error", 3},
        {"lowest_swap_rate", "lowest swap rate", 3},
        {"balance_sigma", "imbalance of the histogram / error", 3},
        {"round_trips_seen", "round trips seen", 15},
        {"round_trip_steps", "steps per round trip, about", 2},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        add_number(table, findings, rows[i].key, rows[i].label, rows[i].digits);
    add_number(table, findings, "autocorrelation_steps",
               mb_flag(findings, "autocorrelation_is_bound")
                   ? "autocorrelation time of E, steps, at least"
                   : "autocorrelation time of E, steps",
               2);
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

static void add_coexistence(mb_table *table, const json_t *findings)
{
    const char *name = NULL;
    const json_t *found = NULL;
    json_object_foreach (json_object_get(findings, "coexistence"), name, found) {
        g_autofree char *label = g_strdelimit(g_strdup(name), "_", ' ');
        if (json_object_get(found, "infinite"))
            mb_table_textf(table, "%s (%.6f at infinite L)", label, mb_real(found, "infinite"));
        else
            mb_table_text(table, label);
        add_estimate(table, mb_real(found, "value"), mb_real(found, "error"));
    }
}

/* A few launches always meet a host that is busy elsewhere. */
static const char *clock_label(const json_t *record)
{
    const double share = mb_real(record, "host_clock_s") / mb_real(record, "kernel_s");
    return share > 0.95 ? ", by the wall clock" : share > 0.05 ? ", partly by the wall clock" : "";
}

mb_table *mb_simulation_summary(const json_t *record)
{
    mb_table *table = mb_table_new("quantity", "value", NULL);
    mb_table_text(table, "status");
    mb_table_text(table, mb_text(record, "status"));
    add_number(table, json_object_get(record, "problem"), "L", "L", 15);
    add_number(table, json_object_get(record, "problem"), "q", "q", 15);
    add_number(table, json_object_get(record, "problem"), "walkers", "walkers", 15);
    add_results(table, json_object_get(record, "results"));
    add_coexistence(table, json_object_get(record, "results"));
    g_autofree char *updates = g_strdup_printf("%ss in all", mb_text(record, "unit"));
    add_number(table, record, "updates", updates, 3);
    add_number(table, record, "wall_s", "seconds of sampling", 3);
    add_number(table, record, "kernel_s", "seconds in kernels", 3);
    add_number(table, record, "reduction_s", "seconds in launches, transfers and sums", 3);
    mb_table_textf(table, "ns per %s in kernels%s", mb_text(record, "unit"), clock_label(record));
    mb_table_real(table, 1e9 * mb_real(record, "kernel_s") / mb_real(record, "updates"), 3);
    return table;
}

mb_table *mb_simulation_observables(const mb_findings *findings)
{
    if (!json_object_get(findings->summary, "temperatures"))
        return NULL;
    const mb_result_table *thermo = mb_findings_find(findings, "thermo");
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
