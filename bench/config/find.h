/* Finding a config: on disk, or among those that are built into the program. */
#ifndef MB_CONFIG_FIND_H
#define MB_CONFIG_FIND_H

#include "engine/base/error.h"

/* The bytes of the file or, if nothing has that name, of the shipped config "configs/….yaml", which
 * is then said on standard error. A refusal names a config that was probably meant. Release with
 * g_free. */
char *mb_config_bytes(const char *path, size_t *size, mb_error *error);

/* A file's name without folder and extension. Release with g_free. */
char *mb_config_stem(const char *path);

#endif
