/* The functions of mpi_communicator.h for a build without MPI, which refuses to join a job. */
#include "engine/parallel/mpi_communicator.h"

char *mb_mpi_name(void)
{
    return NULL;
}

mb_communicator *mb_mpi_open(G_GNUC_UNUSED mb_notice_sink alarm, mb_error *error)
{
    mb_refuse(
        error,
        "this muca-bench was built without MPI" MB_REMEDY
        "Install libopenmpi-dev or libmpich-dev, or load your MPI module, and run make again");
    return NULL;
}

void mb_mpi_close(void)
{
}

void mb_mpi_abort(void)
{
}
