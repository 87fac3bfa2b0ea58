/* The folder that a run writes into. */
#ifndef MB_FOLDERS_FOLDER_H
#define MB_FOLDERS_FOLDER_H

#include "bench/folders/lease.h"

#include <sys/stat.h>

#define MB_LOCK_FILE ".muca-bench.lock"
#define MB_SIMULATION_FILE "simulation.json"
#define MB_STUDY_FILE "study.json"
#define MB_SCALING_FILE "scaling.json"
#define MB_CUDAMUCA_STATS "stats.dat"
#define MB_CUDAMUCA_HISTORY "run_iterations.dat"
#define MB_CUDAMUCA_CHECKPOINTS "cudamuca-checkpoints"

typedef struct {
    char *path;
    bool resumed; /* it holds the run to resume */
    int lock;     /* the descriptor of MB_LOCK_FILE */
    struct stat lock_status;
    mb_lease *lease;
} mb_folder;

/* The name of the main file of the run that a folder holds, or NULL if it holds none. The file may
 * be missing, if others show the run. */
const char *mb_folder_run(const char *path);

/* Whether the folder holds a simulation. */
bool mb_simulation_folder(const char *folder);

/* Create a folder and lock it against other runs, until it is released or the process ends.
 *
 * It is `out` or, if that is NULL, the first empty one of results/<name>, results/<name>-2, … after
 * the last run of this kind. An `out` that holds a run or a report is refused, as is a folder that
 * cannot be written. `marker` is the main file of a run of this kind, such as "journal.jsonl"; NULL
 * if it cannot be resumed. Simulations and studies are numbered together.
 *
 * With `resume`, it is `out` or the folder of that last run, if it holds a run of this kind; if
 * there is nothing to resume, it is as without, and `resumed` is false. */
mb_folder *mb_folder_claim(const char *out, const char *name, const char *marker, bool resume,
                           mb_error *error);

/* The path that mb_folder_claim would try to resume, or NULL. Release with g_free. */
char *mb_folder_to_resume(const char *out, const char *name, const char *marker);

/* As with an `out` and `resume`. If another run is using the folder, it sets `busy` and no error.
 */
mb_folder *mb_folder_try(const char *path, const char *marker, bool *busy, mb_error *error);
bool mb_folder_refuse_busy(const char *path, mb_error *error);

void mb_folder_release(mb_folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_folder, mb_folder_release)

#endif
