/* The folder of a cudamuca run, in which earlier runs may have left their files. */
#ifndef MB_CUDAMUCA_FOLDER_H
#define MB_CUDAMUCA_FOLDER_H

#include "bench/simulation/cudamuca_files.h"
#include "bench/simulation/session.h"

/* Whether the folder holds all that this run would write, and nothing that is still to finish. */
bool mb_cudamuca_folder_finished(const mb_run *run, const char *folder);

/* As mb_session_open, with the checkpoints in a folder of their own; and set up `files`. A folder
 * that holds another kind of run is refused, and so is a stopped run without `resume`. */
bool mb_cudamuca_folder_open(mb_session *session, const char *folder, bool resume,
                             mb_cudamuca_files *files, mb_error *error);

/* Leave cudamuca's files and no others, unless there is a checkpoint to go on from. */
void mb_cudamuca_folder_tidy(const mb_session *session, bool finished);

#endif
