#include "bench/session/simulation_record.h"

#include "bench/folders/report_folder.h"
#include "engine/base/clock.h"
#include "engine/base/files.h"
#include "engine/base/table.h"
#include "engine/base/version.h"

#include <glib/gstdio.h>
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

/* Figures are not known in advance. */
static char **reserved_names(const mb_method *own, const mb_workload *const *others)
{
    g_autoptr(GString) names = g_string_new(own->report->tables);
    for (; others && *others; others++)
        if ((*others)->simulation)
            g_string_append_printf(names, " %s", (*others)->simulation->method->report->tables);
    g_string_append(names,
                    " " MB_SNAPSHOT_FILES " tables/summary.csv tables/summary.md tables/summary.tex"
                    " tables/thermo.csv tables/thermo.md tables/thermo.tex"
                    " peaks.csv reweighted.csv ln_p.csv"
                    " " MB_PARTIAL_CHECKPOINT_FILE " " MB_CHECKPOINT_FILE);
    return g_strsplit(names->str, " ", -1);
}

bool mb_simulation_check_folder(const mb_session *session, const mb_workload *const *others,
                                mb_error *error)
{
    const mb_run *run = session->run;
    const char *folder = session->folder->path;
    if (run->restored)
        return true;
    bool resumed = session->folder->resumed;
    json_auto_t *earlier = resumed ? mb_simulation_record_read(folder, NULL) : NULL;
    g_autofree char *record = g_build_filename(folder, MB_SIMULATION_FILE, NULL);
    if (g_file_test(record, G_FILE_TEST_EXISTS) && !mb_is(earlier, "status", "unfinished"))
        return mb_refuse(error,
                         "%s holds %s, and no checkpoint to continue from" MB_REMEDY
                         "Choose another folder%s",
                         folder,
                         earlier ? "the results of a finished run"
                                 : "a run whose " MB_SIMULATION_FILE " cannot be read",
                         mb_phrase->folder_option);
    const char *setting = run->method->start_setting;
    const char *input = setting ? mb_text(run->settings, setting) : "";
    g_auto(GStrv) names = reserved_names(run->method, others);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (resumed ? mb_same_file(path, input) : g_file_test(path, G_FILE_TEST_EXISTS))
            return mb_refuse(error,
                             "%s has the name of a simulation's own file" MB_REMEDY
                             "Rename it, or choose another folder%s",
                             path, mb_phrase->folder_option);
    }
    return true;
}

mb_output *mb_simulation_output(const json_t *record, const char *folder, const char *out,
                                const char *kind, mb_notice_sink notice_sink, mb_error *error)
{
    g_autofree char *file = g_build_filename(folder, MB_SIMULATION_FILE, NULL);
    if (!g_str_equal(folder, out) && !mb_report_folder_check(out, file, error))
        return NULL;
    const json_t *problem = json_object_get(record, "problem");
    const json_t *first = json_array_get(json_object_get(record, "sessions"), 0);
    json_auto_t *mark =
        json_pack("[ssII]", mb_text(first, "started"), mb_text(record, "workload"),
                  (json_int_t)mb_int(problem, "L"), (json_int_t)mb_int(problem, "seed"));
    g_autofree char *run = mb_run_identity(out, file, mark);
    return mb_output_open(out, NULL, kind, run, notice_sink, error);
}

/* It takes over the earlier sessions of a resumed run. */
static json_t *new_record(const mb_session *session)
{
    const mb_run *run = session->run;
    json_auto_t *earlier = mb_simulation_record_read(session->folder->path, NULL);
    json_auto_t *problem = json_copy(run->problem);
    json_auto_t *settings = json_copy(run->settings);
    if (run->method->drop_unused)
        run->method->drop_unused(run->typed_problem, run->typed_settings, problem, settings);
    /* Without a checkpoint this is a new run, unless the earlier one never got under way. */
    bool same = run->restored || (mb_int(earlier, "steps") == 0 &&
                                  json_equal(problem, json_object_get(earlier, "problem")));
    json_t *sessions = same ? json_object_get(earlier, "sessions") : NULL;
    return json_pack("{si ss ss ss ss so so sO sO so}", "format", FORMAT, "version", MB_VERSION,
                     "workload", run->workload->name, "method", run->method->report->name, "unit",
                     run->workload->unit, "config_name", mb_json_string(session->config->name),
                     "config_text", mb_json_string(session->config->text), "problem", problem,
                     "simulation", settings, "sessions",
                     json_is_array(sessions) ? json_incref(sessions) : json_array());
}

static void add_session(const mb_session *session)
{
    g_autofree char *date = mb_date();
    json_array_append_new(json_object_get(session->record, "sessions"),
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
static bool write_table(const mb_result_table *series, mb_output *output, mb_error *error)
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

/* Its index goes before it changes, so that a kill never leaves it with that of another. */
static bool write_array(const mb_result_array *array, bool indexed, mb_output *output,
                        mb_error *error)
{
    g_autoptr(GString) bytes = mb_npy_encode(array->values);
    g_autofree char *name = g_strconcat(array->name, ".npy", NULL);
    g_autofree char *index = g_strconcat(array->name, ".csv", NULL);
    return (!indexed || mb_output_holds(output, name, bytes) ||
            (mb_report_folder_discard_report(output, error) &&
             mb_output_discard(output, index, error))) &&
           publish(output, name, bytes, error);
}

static bool write_findings(const mb_findings *findings, mb_output *output, mb_error *error)
{
    for (guint i = 0; i < findings->arrays->len; i++) {
        const mb_result_array *array = &g_array_index(findings->arrays, mb_result_array, i);
        if (!write_array(array, mb_findings_find(findings, array->name) != NULL, output, error))
            return false;
    }
    for (guint i = 0; i < findings->series->len; i++)
        if (!write_table(findings->series->pdata[i], output, error))
            return false;
    return true;
}

/* Those that the findings lack would be read as theirs. */
static bool discard_tables(const mb_run *run, const mb_findings *findings, mb_output *output,
                           mb_error *error)
{
    g_autofree char *names = g_strconcat(run->method->report->tables, " " MB_SNAPSHOT_FILES, NULL);
    g_auto(GStrv) files = g_strsplit(names, " ", -1);
    for (char **file = files; *file; file++) {
        g_autofree char *table = g_strndup(*file, strcspn(*file, "."));
        const bool found = g_str_has_suffix(*file, ".npy")
                               ? mb_findings_find_array(findings, table) != NULL
                               : mb_findings_find(findings, table) != NULL;
        if (!found && !mb_output_discard(output, *file, error))
            return false;
    }
    return true;
}

static bool write_json(const json_t *record, mb_output *output, mb_error *error)
{
    char *dump = json_dumps(record, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    g_autoptr(GString) text = g_string_append_c(g_string_new(dump), '\n');
    free(dump);
    return publish(output, MB_SIMULATION_FILE, text, error);
}

bool mb_simulation_store(const char *folder, const json_t *record, const mb_findings *findings,
                         mb_notice_sink notice_sink, mb_error *error)
{
    g_autoptr(mb_output) output =
        mb_simulation_output(record, folder, folder, "results", notice_sink, error);
    return output && write_findings(findings, output, error) && write_json(record, output, error);
}

static bool write_files(json_t *record, const mb_run *run, const mb_findings *findings,
                        mb_output *output, mb_error *error)
{
    if (findings && run->finished && !discard_tables(run, findings, output, error))
        return false;
    if (findings && !write_findings(findings, output, error))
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
    return write_json(record, output, error);
}

static mb_output *open_results(const mb_session *session, mb_error *error)
{
    const char *folder = session->folder->path;
    return mb_simulation_output(session->record, folder, folder, "results",
                                session->listener->file_warnings, error);
}

/* Bring the record up to date, and write it. With `findings`, write their tables first. */
static bool write_record(const mb_session *session, const mb_findings *findings, mb_error *error)
{
    g_autoptr(mb_output) output = open_results(session, error);
    return output && write_files(session->record, session->run, findings, output, error);
}

/* What the folder shows of a run that is under way. */
typedef struct {
    unsigned device_starts; /* that are on record */
    size_t rows_kept;       /* the run's, when its rows were last looked at */
    uint64_t steps_kept;    /* the run's, when its measurements were last written */
} partial_results;

static size_t rows_in_folder(const mb_session *session)
{
    g_autofree char *path = g_build_filename(session->folder->path, "thermo.csv", NULL);
    g_autoptr(mb_csv) csv = mb_csv_read(path, "beta", NULL);
    return csv ? mb_csv_rows(csv) : 0;
}

/* Only rows that a checkpoint holds are written, so a resumed run repeats them. A run that is being
 * lengthened keeps its earlier table until it has as many rows again. */
static bool write_rows(partial_results *self, const mb_session *session, mb_error *error)
{
    const mb_run *run = session->run;
    if (run->finished || run->rows_kept == self->rows_kept ||
        run->rows_kept != run->method->rows_done(run->method_data))
        return true;
    self->rows_kept = run->rows_kept;
    g_autoptr(mb_findings) findings =
        mb_run_analyse(session->run, session->listener->file_warnings, error);
    if (!findings)
        return false;
    const mb_result_table *thermo = mb_findings_find(findings, "thermo");
    return !thermo || mb_result_table_rows(thermo) < MAX(rows_in_folder(session), 1) ||
           write_record(session, findings, error);
}

/* Likewise, only measurements that a checkpoint holds. */
static bool write_measurements(partial_results *self, const mb_session *session, mb_error *error)
{
    const mb_run *run = session->run;
    if (!run->method->add_measurements || run->finished || run->steps_kept == self->steps_kept ||
        run->steps_kept != run->steps)
        return true;
    self->steps_kept = run->steps_kept;
    g_autoptr(mb_findings) findings = mb_findings_new();
    run->method->add_measurements(run->method_data, findings);
    g_autoptr(mb_output) output = open_results(session, error);
    return output && write_findings(findings, output, error);
}

static bool write_partial_results(partial_results *self, const mb_session *session, mb_error *error)
{
    return write_rows(self, session, error) && write_measurements(self, session, error);
}

/* The device and the variant are on record before the first launch, in case the run is killed. */
static bool keep_record(const mb_session *session, void *data, mb_error *error)
{
    partial_results *self = data;
    if (self->device_starts != session->device_starts) {
        self->device_starts = session->device_starts;
        add_session(session);
        if (!write_record(session, NULL, error))
            return false;
    }
    return write_partial_results(self, session, error);
}

/* A run that is killed while it writes a file leaves the part that it has written. */
static void remove_partial_files(const mb_session *session)
{
    g_autofree char *names = g_strconcat(session->run->method->report->tables,
                                         " " MB_SNAPSHOT_FILES " " MB_SIMULATION_FILE, NULL);
    g_auto(GStrv) own = g_strsplit(names, " ", -1);
    g_autoptr(GDir) listing = g_dir_open(session->folder->path, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *whole = mb_partial_file_of(name);
        g_autofree char *path = g_build_filename(session->folder->path, name, NULL);
        if (whole && g_strv_contains((const char *const *)own, whole))
            (void)g_unlink(path);
    }
}

bool mb_simulation_sample(mb_session *session, mb_error *error)
{
    if (session->folder->resumed)
        remove_partial_files(session);
    session->record = new_record(session);
    partial_results shown = {0};
    if (mb_session_run(session, keep_record, &shown, error))
        return true;
    mb_error unwritten = {0};
    if (!write_partial_results(&shown, session, &unwritten))
        mb_notify(session->listener->warnings, "%s", unwritten.text);
    if (session->knobs)
        write_record(session, NULL, NULL);
    return false;
}

mb_findings *mb_simulation_conclude(const mb_session *session, mb_error *error)
{
    mb_session_watch_walltime(session, "analysing the finished run");
    const mb_run *run = session->run;
    g_autoptr(mb_findings) findings = mb_run_analyse(run, session->listener->file_warnings, error);
    if (findings && run->method->add_measurements)
        run->method->add_measurements(run->method_data, findings);
    return findings && write_record(session, findings, error) ? g_steal_pointer(&findings) : NULL;
}
