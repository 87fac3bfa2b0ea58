/* The hidden `worker` command, in which the tuner builds and runs variants. */
#include "engine/tune/worker/worker.h"
#include "bench/cli/command.h"
#include "bench/registry/workloads.h"
#include "engine/base/os.h"

static bool run(const mb_arguments *arguments, mb_error *error)
{
    (void)arguments;
    mb_name_process("muca-bench");
    return mb_worker_serve(mb_workload_named, error);
}

const mb_command mb_command_worker = {.name = "worker", .usage = "", .run = run};
