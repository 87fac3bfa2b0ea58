#include "bench/session/launch_ranks.h"

#include "bench/registry/workloads.h"
#include "bench/session/command_line.h"
#include "bench/session/stop_signals.h"
#include "bench/session/variant_choice.h"

#include <stdio.h>

static void abort_run(const char *text)
{
    g_autofree char *message =
        g_strdup_printf("on %s, %s. Checkpoints already written are whole: to continue, repeat the "
                        "command with --resume",
                        g_get_host_name(), text);
    mb_abort_all_ranks(message);
}

static void notify(const char *sentence)
{
    fprintf(stderr, "%s\n", sentence);
}

bool mb_run_on_ranks(mb_leader *lead, const mb_arguments *arguments, mb_error *error)
{
    g_autofree char *typed = mb_command_line(mb_argv + 1);
    const mb_rank_hooks hooks = {.workload_named = mb_workload_named,
                                 .choose_variant = mb_choose_variant,
                                 .notify = notify,
                                 .alarm = abort_run,
                                 .stop = mb_catch_stop_signals(),
                                 .arguments = typed};
    return mb_ranks_run(&hooks, lead, arguments, error);
}
