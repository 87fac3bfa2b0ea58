/* Temporary folders for the caches of compiled kernels, where the home folder is read-only, as on
 * many compute nodes. */
#ifndef MB_DEVICE_CACHE_FALLBACK_H
#define MB_DEVICE_CACHE_FALLBACK_H

#include "engine/base/error.h"

/* If our cache or PoCL's cannot be written, puts a temporary folder in its place, which is removed
 * however this process ends. It changes the environment, and must come before any thread. */
void mb_replace_read_only_caches(void);

/* Fails, with the remedy, if PoCL cannot write its cache. It then has no device, or builds
 * nothing. */
bool mb_check_pocl_cache(mb_error *error);

#endif
