/* Running another program without fork(), at which some of MPI's network libraries abort the job.
 * GLib's g_spawn functions fork. */
#ifndef MB_BASE_SPAWN_H
#define MB_BASE_SPAWN_H

#include <stdbool.h>

/* Run a command in a folder, and return whether it exits with 0. It is killed at the mb_now time
 * `until`, unless that is 0. Its standard error goes into `error_output`; release with g_free. Any
 * thread may call this. */
bool mb_spawn(const char *folder, const char *const *command, double until, char **error_output);

#endif
