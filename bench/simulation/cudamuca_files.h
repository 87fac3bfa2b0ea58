/* The files that cudamuca writes, in its layout. */
#ifndef MB_CUDAMUCA_FILES_H
#define MB_CUDAMUCA_FILES_H

#include "engine/run/run.h"

typedef struct {
    const mb_run *run;
    const char *folder;
    GArray *clock;  /* the run's wall_s at the end of each record */
    size_t written; /* records */
} mb_cudamuca_files;

/* Call this before the run is restored, as it adds the clock to its checkpoints. */
mb_cudamuca_files mb_cudamuca_files_of(mb_run *run, const char *folder);

/* Write what the run has finished since the last call; the first call writes all that it has. */
bool mb_cudamuca_files_update(mb_cudamuca_files *files, mb_error *error);

#endif
