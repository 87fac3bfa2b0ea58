/* The folder of a cudamuca run, in which earlier runs may have left their files. */
#ifndef MB_CUDAMUCA_FOLDER_H
#define MB_CUDAMUCA_FOLDER_H

#include "bench/cudamuca/files.h"
#include "bench/session/session.h"

/* Whether the folder holds all that this run would write, and nothing that is still to finish. */
bool mb_cudamuca_folder_finished(const mb_run *run, const char *folder);

/* Lock the folder for the files, and return its path; release with g_free. It is `out` or else the
 * current one. If a new run finds another at work there, it is a fresh one in results/. */
char *mb_cudamuca_folder_claim(mb_session *session, const char *out, bool resume, mb_error *error);

/* As mb_session_open, with the checkpoints in a folder of their own; and set up `files`. A folder
 * that holds another kind of run is refused, and so is a stopped run without `resume`. */
bool mb_cudamuca_folder_open(mb_session *session, const char *folder, bool resume,
                             mb_cudamuca_files *files, mb_error *error);

/* Leave cudamuca's files and no others, unless there is a checkpoint to resume from. */
void mb_cudamuca_folder_tidy(mb_session *session, bool finished);

#endif
