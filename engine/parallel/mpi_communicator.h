/* A link over MPI. Only the program is linked with one of this folder's files: mpi.c, or none.c. */
#ifndef MB_PARALLEL_MPI_COMMUNICATOR_H
#define MB_PARALLEL_MPI_COMMUNICATOR_H

#include "engine/parallel/communicator.h"
#include "engine/parallel/local_devices.h"

/* The MPI library's name and version, or NULL in a build without one. Release with g_free. */
char *mb_mpi_name(void);

/* Join the job, once. Each rank then listens to the one before it, and raises the alarm if that has
 * been silent for a minute, whatever either is doing. Waiting for a message leaves the core free.
 */
mb_communicator *mb_mpi_open(mb_alarm *alarm, mb_error *error);

/* Allow another length of silence. */
void mb_mpi_set_deadline(double seconds);

/* Leave the job. Every rank must. */
void mb_mpi_close(void);

/* Ask the launcher to end every rank, if the job is open. From any thread. */
void mb_mpi_abort(void);

#endif
