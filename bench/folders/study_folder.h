/* The folder of a study: MB_STUDY_FILE lists its runs, each a simulation in a subfolder. */
#ifndef MB_FOLDERS_STUDY_FOLDER_H
#define MB_FOLDERS_STUDY_FOLDER_H

#include "engine/base/error.h"
#include "engine/base/json.h"
#include "engine/base/notice.h"

/* Whether the folder holds a study. */
bool mb_study_folder(const char *path);

/* Its MB_STUDY_FILE, checked; docs/formats.md has the members. An error whose key is "format" says
 * that the file is newer than the program. */
json_t *mb_study_folder_read(const char *path, mb_error *error);

/* The study that lists this folder among its runs, or NULL. Release with g_free. */
char *mb_study_folder_of(const char *run);

/* The paths of those of its runs that have a record, which may be none. Release with g_strfreev. */
char **mb_study_folder_runs(const char *path, mb_error *error);

/* Write a MB_STUDY_FILE with these members and the format. */
bool mb_study_folder_store(const char *folder, json_t *members, mb_notice_sink notice_sink,
                           mb_error *error);

/* The same for a study that will not be resumed. `names` ends with NULL. */
bool mb_study_folder_write(const char *folder, const char *config_name, const char *workload,
                           const char *const *names, mb_error *error);

#endif
