/* A command that runs on every rank that a launcher has started, or alone. */
#ifndef MB_TERMINAL_LAUNCH_RANKS_H
#define MB_TERMINAL_LAUNCH_RANKS_H

#include "bench/config/options.h"
#include "engine/parallel/ranks.h"

/* mb_ranks_run, with this program's workloads and mb_terminal. The leader gets `arguments`. */
bool mb_run_on_ranks(mb_leader *lead, const mb_arguments *arguments, mb_error *error);

#endif
