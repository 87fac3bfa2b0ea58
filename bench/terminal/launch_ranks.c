#include "bench/terminal/launch_ranks.h"

#include "bench/registry/workloads.h"
#include "bench/session/variant_choice.h"
#include "bench/terminal/command_line.h"
#include "bench/terminal/stop_signals.h"
#include "bench/terminal/terminal.h"

#include <signal.h>

static void abort_run(G_GNUC_UNUSED void *listener, const char *text)
{
    g_autofree char *message =
        g_strdup_printf("on %s, %s. Checkpoints already written are whole: to continue, repeat the "
                        "command with --resume",
                        g_get_host_name(), text);
    mb_abort_all_ranks(message);
}

static json_t *choose_variant(G_GNUC_UNUSED void *context, const mb_variant_request *request,
                              mb_error *error)
{
    const mb_tuning search = {.budget = MB_BRIEF_BUDGET,
                              .strategy = MB_SEARCH_LEARNING,
                              .worker = mb_own_workers(request->values)};
    return mb_choose_variant(request, search, &mb_terminal, error);
}

bool mb_run_on_ranks(mb_leader *lead, const mb_arguments *arguments, mb_error *error)
{
    mb_catch_stop_signals();
    (void)signal(SIGXFSZ, SIG_IGN); /* a limit on file sizes is then an error like a full disk */
    g_autofree char *typed = mb_command_line(mb_argv + 1);
    const mb_rank_hooks hooks = {.workload_named = mb_workload_named,
                                 .choose_variant = choose_variant,
                                 .warnings = mb_terminal.warnings,
                                 .alarm = {.hear = abort_run},
                                 .stop = &mb_stop_signal,
                                 .arguments = typed};
    const bool ok = mb_ranks_run(&hooks, lead, arguments, error);
    mb_terminal_clear();
    return ok;
}
