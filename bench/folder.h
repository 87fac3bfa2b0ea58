/* The folder that a run writes into. */
#ifndef MB_FOLDER_H
#define MB_FOLDER_H

#include "engine/base/error.h"

typedef struct {
    char *path;
    bool resumed; /* it holds the run to go on with */
    int lock;
} mb_folder;

/* Create a folder and lock it against other runs, until it is released or the process ends.
 *
 * It is `out` or, if that is NULL, the first of results/<name>, results/<name>-2, … that holds no
 * earlier run. An `out` that holds one is refused, as is a folder that cannot be written.
 * `marker` names a file that a run of this kind writes early, such as "journal.jsonl"; NULL if
 * it cannot be resumed.
 *
 * With `resume`, it is `out` or the last of those folders, if it has the marker; if there is
 * nothing to resume, it is as without, and `resumed` is false. */
mb_folder *mb_folder_claim(const char *out, const char *name, const char *marker, bool resume,
                           mb_error *error);
void mb_folder_release(mb_folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_folder, mb_folder_release)

#endif
