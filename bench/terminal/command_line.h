/* Commands that a user can paste into a shell. */
#ifndef MB_TERMINAL_COMMAND_LINE_H
#define MB_TERMINAL_COMMAND_LINE_H

#include "bench/config/options.h"
#include "engine/tune/job/job.h"

/* The command line as it was typed; ends with NULL. */
extern char *const *mb_argv;

/* Words as a shell command that gives the same words. Release with g_free. */
char *mb_command_line(char *const *words);

/* The command that tunes the config at `path` with these arguments. Release with g_free. */
char *mb_tuning_command(const char *path, const mb_arguments *arguments);

/* A command that checks one variant again. Only a user's kernel needs its config file. Release with
 * g_free. */
char *mb_reproduce_command(const mb_tuner_job *job, const json_t *knobs, uint64_t walkers);

#endif
