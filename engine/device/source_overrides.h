/* The built-in kernel sources, and the user's files in MUCA_BENCH_SOURCES that replace them. */
#ifndef MB_DEVICE_SOURCE_OVERRIDES_H
#define MB_DEVICE_SOURCE_OVERRIDES_H

#include "engine/base/error.h"

enum { MB_MAX_SOURCE_BYTES = 16 << 20 };

/* The text of the file with this path below MUCA_BENCH_SOURCES, or else of the embedded one. It is
 * NULL if there is neither. Release with g_free. */
bool mb_source_load(const char *name, char **text, mb_error *error);

/* Refuse a folder that is missing, or that has a kernel file which would be ignored. */
bool mb_source_overrides_check(mb_error *error);

#endif
