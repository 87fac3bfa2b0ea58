#include "bench/report/pages/study_report.h"

#include "bench/folders/folder.h"
#include "bench/folders/report_folder.h"
#include "bench/folders/study_folder.h"
#include "bench/report/pages/study_page.h"
#include "bench/report/tables/study_files.h"
#include "bench/report/tables/study_tables.h"
#include "bench/text/prose.h"
#include "engine/base/files.h"

/* Whether these are just the runs of the study in `folder`. */
static bool is_study_of(const mb_study *study, const char *folder)
{
    g_auto(GStrv) own = mb_study_folder(folder) ? mb_study_folder_runs(folder, NULL) : NULL;
    guint found = 0;
    for (char **path = own; path && *path; path++)
        for (guint i = 0; i < study->runs->len; i++)
            found += mb_same_file(*path, ((mb_stored_run *)study->runs->pdata[i])->folder);
    return own && found == study->runs->len && found == g_strv_length(own);
}

/* A study's own report stays the same one as the study grows. Any other is known by its runs. */
static mb_output *open_output(const mb_study *study, const char *out, mb_error *error)
{
    const bool own = is_study_of(study, out);
    if (!own && !mb_report_folder_check(out, NULL, error))
        return NULL;
    (void)g_mkdir_with_parents(out, 0777); /* writing reports the cause */
    g_autoptr(GString) identity = g_string_new(MB_STUDY_FILE "\n");
    for (guint i = 0; !own && i < study->runs->len; i++) {
        const mb_stored_run *run = study->runs->pdata[i];
        g_autofree char *file = g_build_filename(run->folder, MB_SIMULATION_FILE, NULL);
        json_auto_t *mark = json_pack("[ssI]", run->model, mb_text(run->record, "workload"),
                                      (json_int_t)mb_int(run->problem, "seed"));
        g_autofree char *part = mb_run_identity(out, file, mark);
        g_string_append(identity, part);
    }
    return mb_output_open_in_turn(out, MB_REPORT_KIND, identity->str, mb_standard_error, error);
}

static bool append_table(const mb_study *study, mb_study_table_kind kind, GString *text)
{
    g_autoptr(mb_table) table = mb_study_table(study, kind);
    if (mb_table_rows(table))
        mb_table_append_fitted(table, g_string_append(text, text->len ? "\n" : ""));
    return mb_table_rows(table) > 0;
}

/* The only family has all its notes shown if nothing was fitted. One of several that has a single
 * size is there to be compared, and not for its peaks. */
static void append_notes(const mb_study *study, const mb_family *family, GString *text)
{
    const bool alone = study->families->len == 1;
    const mb_fss *fss = family->fss;
    const GPtrArray *notes = alone && !fss->quantities->len ? fss->notes : fss->omissions;
    for (guint i = 0; (alone || family->runs->len > 1) && i < notes->len; i++) {
        g_autofree char *note =
            g_strconcat(alone ? "" : family->name, alone ? "" : ": ", notes->pdata[i], NULL);
        mb_append_wrapped(text, note);
    }
}

/* Without fits, the peaks take their place. */
static void print_results(const mb_study *study)
{
    g_autoptr(GString) text = g_string_new("");
    if (append_table(study, MB_CHOSEN_FITS, text))
        mb_append_wrapped(text, MB_STATISTICAL_ERRORS);
    else if (!study->overlays->len)
        append_table(study, MB_PEAKS, text);
    if (study->overlays->len == 1 && ((GPtrArray *)study->overlays->pdata[0])->len == 2)
        append_table(study, MB_DIFFERENCES, text);
    if (study->overlays->len)
        mb_append_wrapped(text, "Runs of one model and size are compared in differences.csv.");
    g_autoptr(GPtrArray) warnings = mb_study_warnings(study);
    for (guint i = 0; i < warnings->len; i++)
        mb_append_wrapped(text, warnings->pdata[i]);
    for (guint i = 0; i < study->families->len; i++)
        append_notes(study, study->families->pdata[i], text);
    fputs(text->str, stdout);
    (void)fflush(stdout);
}

bool mb_study_report(const char *const *folders, const char *out, mb_study_report_options options,
                     mb_error *error)
{
    g_autoptr(mb_study) study = mb_study_read(folders, error);
    if (study && !study->runs->len)
        return mb_refuse(error, "%s has no run yet" MB_REMEDY "Start one with simulate --resume",
                         out);
    g_autoptr(mb_output) output = study ? open_output(study, out, error) : NULL;
    if (!output || !mb_report_folder_discard_report(output, error) ||
        !mb_study_write_curves(study, output, error) ||
        !mb_study_write_comparisons(study, output, error))
        return false;
    print_results(study);
    if (options.tables_only)
        return true;
    g_autoptr(mb_figures) figures = mb_figures_new(output, options.columns);
    mb_figures_limit(figures, options.until);
    return mb_study_tables_publish(study, output, error) &&
           mb_study_page_write(study, figures, output, error);
}
