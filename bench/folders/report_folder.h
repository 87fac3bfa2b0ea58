/* The folder that a report, a comparison or an export goes to. */
#ifndef MB_FOLDERS_REPORT_FOLDER_H
#define MB_FOLDERS_REPORT_FOLDER_H

#include "bench/folders/output.h"
#include "engine/base/json.h"

#define MB_PAGE_FILE "report.html"
#define MB_LATEX_FILE "report.tex"
#define MB_MERGED_FILE "merged.json"

#define MB_REPORT_KIND "report"

/* What identifies a run to an output in `folder`: where the run's `file` lies as seen from there,
 * and a `mark` that stays the same while the run goes on. This creates the folder. Release with
 * g_free. */
char *mb_run_identity(const char *folder, const char *file, const json_t *mark);

/* Refuse a folder that holds a run, unless `file` is that run's. `file` may be NULL. */
bool mb_report_folder_check(const char *folder, const char *file, mb_error *error);

/* Refuse a folder that holds any run, or the report of one. */
bool mb_report_folder_check_vacant(const char *folder, mb_error *error);

/* Discard the folder's page, with the figures and tables that belong to it. Its own MB_MERGED_FILE
 * stays, as that may be all that is left of the runs. If the output is for the results of a study's
 * run, the study's analysis goes too. */
bool mb_report_folder_discard_report(mb_output *output, mb_error *error);

#endif
