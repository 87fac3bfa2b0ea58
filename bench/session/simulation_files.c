#include "bench/session/simulation_files.h"

#include "bench/report/data/report_folder.h"
#include "bench/session/simulation_record.h"
#include "engine/base/files.h"

/* The tables that simulations write, each as NAME.csv. */
static const char *const tables[] = {"thermo",      "dos",           "weights",     "histograms",
                                     "convergence", "distributions", "coexistence", "accuracy",
                                     "estimates",   "schedule",      "swaps",       "round_trips",
                                     "exact_dos",   "exact_thermo"};

/* Files besides those that are written whatever the method. Figures are not known in advance. */
static const char *const others[] = {
    "tables/summary.csv", "tables/summary.md", "tables/summary.tex",       "tables/thermo.csv",
    "tables/thermo.md",   "tables/thermo.tex", MB_PARTIAL_CHECKPOINT_FILE, MB_CHECKPOINT_FILE};

static GPtrArray *result_paths(const char *folder)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_ptr_array_add(paths, g_strdup_printf("%s/%s.csv", folder, tables[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        g_ptr_array_add(paths, g_build_filename(folder, others[i], NULL));
    return paths;
}

bool mb_simulation_check_folder(const mb_session *session, mb_error *error)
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
                         "Choose another folder with --out",
                         folder,
                         earlier ? "the results of a finished run"
                                 : "a run whose " MB_SIMULATION_FILE " cannot be read");
    const char *setting = run->method->start_setting;
    const char *input = setting ? mb_text(run->settings, setting) : "";
    g_autoptr(GPtrArray) paths = result_paths(folder);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (resumed ? mb_same_file(path, input) : g_file_test(path, G_FILE_TEST_EXISTS))
            return mb_refuse(error,
                             "%s has the name of a simulation's own file" MB_REMEDY
                             "Rename it, or choose another folder with --out",
                             path);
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

bool mb_simulation_discard_tables(mb_output *output, const mb_findings *findings, mb_error *error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_autofree char *name = g_strconcat(tables[i], ".csv", NULL);
        if (!mb_findings_find(findings, tables[i]) && !mb_output_discard(output, name, error))
            return false;
    }
    return true;
}
