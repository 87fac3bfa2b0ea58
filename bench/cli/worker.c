/* The hidden `worker` command, in which the tuner builds and runs variants. */
#include "engine/tune/worker/worker.h"
#include "bench/cli/command.h"
#include "bench/registry/workloads.h"
#include "engine/base/os.h"
#include "engine/device/binary_cache.h"

static gboolean from_source;

static const GOptionEntry options[] = {
    {"from-source", 0, 0, G_OPTION_ARG_NONE, &from_source, "Use no cached binary", NULL},
    {0},
};

static bool run(const mb_arguments *arguments, mb_error *error)
{
    (void)arguments;
    mb_name_process("muca-bench");
    if (from_source)
        mb_binary_cache_bypass();
    return mb_worker_serve(mb_workload_named, error);
}

const mb_command mb_command_worker = {
    .name = "worker", .usage = "", .options = options, .run = run};
