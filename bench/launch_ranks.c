#include "bench/launch_ranks.h"

#include "bench/command_line.h"
#include "bench/stop_signals.h"
#include "bench/winner.h"
#include "bench/workloads.h"

#include <stdio.h>

static void abandon(const char *text)
{
    g_autofree char *message =
        g_strdup_printf("on %s, %s. Checkpoints already written are whole: to go on, repeat the "
                        "command with --resume",
                        g_get_host_name(), text);
    mb_cluster_abort(message);
}

static void notify(const char *sentence)
{
    fprintf(stderr, "%s\n", sentence);
}

bool mb_run_on_ranks(mb_leader *lead, const mb_arguments *arguments, mb_error *error)
{
    g_autofree char *typed = mb_command_line(mb_argv + 1);
    const mb_rank_hooks hooks = {.workload_named = mb_workload_named,
                                 .choose_variant = mb_winner_knobs,
                                 .notify = notify,
                                 .alarm = abandon,
                                 .stop = mb_catch_stop_signals(),
                                 .arguments = typed};
    return mb_cluster_run(&hooks, lead, arguments, error);
}
