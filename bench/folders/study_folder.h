/* The folder of a study: MB_STUDY_FILE lists its runs, each a simulation in a subfolder. */
#ifndef MB_FOLDERS_STUDY_FOLDER_H
#define MB_FOLDERS_STUDY_FOLDER_H

#include "engine/base/error.h"
#include "engine/base/json.h"

/* Whether the folder holds a study. */
bool mb_study_folder(const char *path);

/* Its MB_STUDY_FILE, checked: `config_name`, `workload`, and `runs`, the names of subfolders. */
json_t *mb_study_folder_read(const char *path, mb_error *error);

/* The paths of those of its runs that have a record, which may be none. Release with g_strfreev. */
char **mb_study_folder_runs(const char *path, mb_error *error);

/* `names` ends with NULL. A file that says this already is left as it is. */
bool mb_study_folder_write(const char *folder, const char *config_name, const char *workload,
                           const char *const *names, mb_error *error);

#endif
