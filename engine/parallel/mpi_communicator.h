/* An mb_communicator over MPI. mpi/mpi.c implements it, or mpi/none.c in a build without MPI. Only
 * the program is linked with one of them. */
#ifndef MB_PARALLEL_MPI_COMMUNICATOR_H
#define MB_PARALLEL_MPI_COMMUNICATOR_H

#include "engine/base/error.h"
#include "engine/base/notice.h"
#include "engine/parallel/communicator.h"

/* The MPI library's name and version, or NULL in a build without one. Release with g_free. */
char *mb_mpi_name(void);

/* Join the job, once. Each rank then expects heartbeats from the one before it, whatever either is
 * doing, and tells `alarm`, which must end the process, after a minute without one. Waiting for a
 * message leaves the core free. */
mb_communicator *mb_mpi_open(mb_notice_sink alarm, mb_error *error);

/* Leave the job. Every rank must call this. */
void mb_mpi_close(void);

/* Ask the launcher to end every rank, if the job is open. Any thread may call this. */
void mb_mpi_abort(void);

#endif
