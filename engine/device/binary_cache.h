/* The cache of compiled programs, in $XDG_CACHE_HOME/muca-bench/binaries. Entries are checksummed
 * and replaced atomically, so any number of processes may share it. Beyond 256 MiB the least
 * recently used ones go. It is only an aid: every failure here counts as a miss. */
#ifndef MB_DEVICE_BINARY_CACHE_H
#define MB_DEVICE_BINARY_CACHE_H

#include "engine/device/device.h"

/* From now on, this process neither reads the cache nor writes it. */
void mb_binary_cache_bypass(void);

/* The key of a build, or NULL if this runtime or this build must not use the cache. Release with
 * g_free. */
char *mb_binary_key(const mb_device *device, const char *source, const char *options);

/* The binary stored under the key, or NULL. */
GBytes *mb_binary_load(const char *key);

void mb_binary_store(const char *key, const void *bytes, size_t size);

#endif
