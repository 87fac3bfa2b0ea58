#include "engine/tune/worker.h"
#include "bench/command.h"
#include "bench/workloads.h"
#include "engine/base/os.h"

static bool run(const mb_arguments *arguments, mb_error *error)
{
    (void)arguments;
    mb_name_process("muca-bench");
    return mb_worker_serve(mb_workload_named, error);
}

const mb_command mb_command_worker = {.name = "worker", .usage = "", .run = run};
