/* What the environment says about the launcher, such as mpirun or srun, that started this
 * process. */
#ifndef MB_PARALLEL_MPI_LAUNCHER_H
#define MB_PARALLEL_MPI_LAUNCHER_H

#include <stdbool.h>

typedef struct {
    int processes; /* 1 without a launcher */
    bool or_more; /* the launcher gives only this process's rank, so `processes` is a lower bound */
} mb_launcher_info;

mb_launcher_info mb_launcher_find(void);

#endif
