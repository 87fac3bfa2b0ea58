/* A cudamuca run that has ended keeps no checkpoint. To be resumed, it is rebuilt from its files.
 */
#ifndef MB_CUDAMUCA_RESUME_H
#define MB_CUDAMUCA_RESUME_H

#include "bench/cudamuca/files.h"

/* Give a new run the iterations and blocks in the folder, and put their times in `clock`.
 * `statistics` is the text of the folder's stats.dat. */
bool mb_cudamuca_resume(mb_run *run, GArray *clock, const char *folder, const char *statistics,
                        mb_error *error);

#endif
