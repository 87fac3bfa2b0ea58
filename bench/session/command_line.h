/* Commands that a user can paste into a shell. */
#ifndef MB_SESSION_COMMAND_LINE_H
#define MB_SESSION_COMMAND_LINE_H

#include "engine/tune/job/job.h"

/* The command line as it was typed; ends with NULL. */
extern char *const *mb_argv;

/* Words as a shell command that gives the same words. Release with g_free. */
char *mb_command_line(char *const *words);

/* A command that checks one variant again. Only a user's kernel needs its config file. Release with
 * g_free. */
char *mb_reproduce_command(const mb_tuner_job *job, const json_t *knobs, uint64_t walkers);

#endif
