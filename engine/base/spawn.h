/* Running another program without fork(), at which some of MPI's network libraries abort the job.
 * GLib's g_spawn functions fork. */
#ifndef MB_BASE_SPAWN_H
#define MB_BASE_SPAWN_H

#include <stdbool.h>

/* Run a command in a folder, and return whether it exits with 0. It is killed at the mb_now
 * `until`, unless that is 0. Its standard error goes into `complaint`; release with g_free. From
 * any thread. */
bool mb_spawn(const char *folder, const char *const *command, double until, char **complaint);

#endif
