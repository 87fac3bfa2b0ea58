/* A lock between nodes that needs no locks of the file system: a file that only one process can
 * create, and in which its holder keeps a heartbeat. docs/files.md has the rules. */
#ifndef MB_FOLDERS_LEASE_H
#define MB_FOLDERS_LEASE_H

#include "engine/base/error.h"

/* The names of all leases' files start with this. */
#define MB_LEASE_PREFIX ".muca-bench.lease-"

typedef struct mb_lease mb_lease;

/* What to do about a holder that has died. Finding that out may take half a minute. */
typedef enum {
    MB_NO_TAKEOVER,
    MB_TAKEOVER,
    MB_TAKEOVER_UNDER_LOCK, /* the caller has a lock that a live holder on this host would have */
} mb_takeover;

/* NULL with errno set, to EBUSY if another holds the folder's lease of this name. */
mb_lease *mb_lease_acquire(const char *folder, const char *name, mb_takeover takeover);
void mb_lease_release(mb_lease *lease);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_lease, mb_lease_release)

/* For a process that is about to end abruptly: make its leases look old, so that the next run waits
 * only briefly for them. From any thread. */
void mb_leases_expire(void);

/* Set the functions that are told of a wait for a silent holder, and of a lease that was taken over
 * while this process was suspended. `lost` is called from any thread. Until this is called, there
 * are none. */
typedef void mb_lease_listener(const char *sentence);
void mb_lease_listen(mb_lease_listener *waiting, mb_lease_listener *lost);

#endif
