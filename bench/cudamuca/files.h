/* The files that cudamuca writes, in its layout. */
#ifndef MB_CUDAMUCA_FILES_H
#define MB_CUDAMUCA_FILES_H

#include "bench/folders/output.h"
#include "engine/simulate/run.h"
#include "physics/methods/multicanonical/cudamuca.h"

/* The last line of stats.dat, once production is done. */
#define MB_CUDAMUCA_PRODUCED "production run time total"

typedef struct {
    const mb_run *run;
    mb_output *output;                        /* for the caller to open */
    GArray *clock;                            /* the run's wall_s at the end of each record */
    size_t written;                           /* iterations */
    uint64_t block_steps[MB_CUDAMUCA_BLOCKS]; /* in each block's file */
    bool begun;
} mb_cudamuca_files;

/* Call this before the run is restored, as it adds the clock to its checkpoints. */
mb_cudamuca_files mb_cudamuca_files_of(mb_run *run);
void mb_cudamuca_files_clear(mb_cudamuca_files *files);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_cudamuca_files, mb_cudamuca_files_clear)

/* The names of the files that a run may write: run_iterations.dat, stats.dat, and then the blocks.
 * Release with g_strfreev. */
char **mb_cudamuca_names(void);

/* The name of one block's file. Release with g_free. */
char *mb_cudamuca_block_name(size_t block);

/* The lines of stats.dat that give the run's flags. Release with g_free. */
char *mb_cudamuca_parameters(const mb_run *run);

/* Write what the run has finished since the last call; the first call writes all that it has,
 * and frees the names of the rest. */
bool mb_cudamuca_files_update(mb_cudamuca_files *files, mb_error *error);

/* Whether the command asks for a production run. */
bool mb_cudamuca_produces(const mb_run *run);

#endif
