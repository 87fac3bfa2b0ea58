#include "engine/parallel/ranks.h"

#include "engine/base/clock.h"
#include "engine/base/version.h"
#include "engine/device/topology.h"
#include "engine/parallel/device_assignment.h"
#include "engine/parallel/mpi_communicator.h"
#include "engine/parallel/mpi_launcher.h"
#include "engine/parallel/remote_devices.h"

#define SEPARATE_RUNS_HINT "To make every process a run of its own, set MUCA_BENCH_MPI=no"

enum { LEADER = 0 };

bool mb_refuse_several_ranks(const char *command, mb_error *error)
{
    const mb_launcher_info launched = mb_launcher_find();
    return launched.processes == 1 ||
           mb_refuse(error,
                     "a launcher has started %d processes%s, but %s is for one: they would spoil "
                     "each other's timings" MB_REMEDY
                     "Start it without the launcher, and it takes all the selected "
                     "devices. " SEPARATE_RUNS_HINT,
                     launched.processes, launched.or_more ? " or more" : "", command);
}

static bool join(mb_ranks *ranks, mb_error *error)
{
    const mb_launcher_info launched = mb_launcher_find();
    const int size = launched.processes;
    if (size == 1 && !launched.or_more)
        return true;
    mb_limit_cpu_threads(1); /* new variables are safe only before MPI's threads start */
    ranks->communicator = mb_mpi_open(ranks->service.hooks.alarm, error);
    if (!ranks->communicator) {
        mb_error_prefix(error, "a launcher has started several processes, but ");
        error->fault = MB_BAD_INPUT;
        return mb_error_add_remedy(error, SEPARATE_RUNS_HINT);
    }
    ranks->service.rank = ranks->communicator->rank;
    ranks->service.ranks = ranks->communicator->size;
    if (size == ranks->communicator->size || (launched.or_more && size < ranks->communicator->size))
        return true;
    mb_mpi_close();
    g_autofree char *name = mb_mpi_name();
    return mb_refuse(error,
                     "a launcher has started %d processes%s, but this muca-bench's MPI (%s) finds "
                     "%d" MB_REMEDY "Use that MPI's own mpirun, or srun --mpi=…, or build with "
                     "the launcher's: make MPICC=…. " SEPARATE_RUNS_HINT,
                     size, launched.or_more ? " or more" : "", name, ranks->communicator->size);
}

static json_t *own_info(const mb_ranks *ranks)
{
    g_autofree char *binding = mb_binding();
    g_autofree char *build =
        g_strdup_printf(MB_VERSION " %zu %d", sizeof(mb_rank_device), G_BYTE_ORDER);
    return json_pack("{ss so so ss}", "build", build, "command",
                     mb_json_string(ranks->service.hooks.arguments), "host",
                     mb_json_string(g_get_host_name()), "binding", binding);
}

static bool gather_info(mb_ranks *ranks, mb_error *error)
{
    ranks->info = json_pack("[o]", own_info(ranks));
    for (int rank = 1; rank < ranks->service.ranks; rank++)
        json_array_append_new(ranks->info, mb_communicator_receive_json(ranks->communicator, rank));
    const json_t *own = json_array_get(ranks->info, LEADER);
    for (int rank = 1; rank < ranks->service.ranks; rank++) {
        const json_t *other = json_array_get(ranks->info, (size_t)rank);
        if (!mb_is(other, "build", mb_text(own, "build")))
            return mb_refuse(
                error, "rank %d on %s runs another build" MB_REMEDY "Start the same everywhere",
                rank, mb_text(other, "host"));
        if (!mb_is(other, "command", mb_text(own, "command")))
            return mb_refuse(error,
                             "all ranks work on one run, but rank %d has other arguments than "
                             "rank 0: %.400s" MB_REMEDY SEPARATE_RUNS_HINT,
                             rank, mb_text(other, "command"));
    }
    return true;
}

static void follow(mb_ranks *ranks)
{
    mb_communicator *communicator = ranks->communicator;
    json_auto_t *info = own_info(ranks);
    mb_communicator_send_json(communicator, LEADER, info);
    for (;;) {
        json_auto_t *request = mb_communicator_receive_json(communicator, LEADER);
        if (mb_is(request, "op", "quit"))
            return;
        communicator->set_deadline(mb_real(json_object_get(request, "values"), "run_deadline"));
        if (mb_is(request, "op", "serve")) {
            g_autoptr(mb_local_devices) local_devices =
                mb_rank_service_devices(&ranks->service, request);
            mb_remote_serve(local_devices, communicator, ranks->service.hooks.stop);
        } else {
            json_auto_t *answer = mb_rank_service_answer(&ranks->service, request);
            mb_communicator_send_json(communicator, LEADER, answer);
        }
    }
}

bool mb_ranks_run(const mb_rank_hooks *hooks, mb_leader *lead, const void *data, mb_error *error)
{
    mb_ranks ranks = {.service = {.ranks = 1, .hooks = *hooks}, .started = mb_now()};
    if (!join(&ranks, error))
        return false;
    bool ok = true;
    if (ranks.service.rank == LEADER) {
        ok = gather_info(&ranks, error) && lead(&ranks, data, error);
        json_auto_t *quit = json_pack("{ss}", "op", "quit");
        for (int rank = 1; rank < ranks.service.ranks; rank++)
            mb_communicator_send_json(ranks.communicator, rank, quit);
    } else {
        follow(&ranks);
    }
    if (ranks.communicator)
        mb_mpi_close();
    mb_devices_clear(&ranks.service.devices);
    json_decref(ranks.info);
    return ok;
}
