/* Flattens a kernel source: pastes its includes into one text, because drivers' include paths are
 * unreliable. */
#ifndef MB_DEVICE_SOURCE_H
#define MB_DEVICE_SOURCE_H

#include "engine/base/error.h"

/* The embedded file `name` with its embedded includes pasted in, once each, between #line marks.
 * An include is looked up from the root, then beside the file that names it; one that is not
 * embedded is left as it is. Files are read by mb_source_load. Release with g_free. */
char *mb_source_flatten(const char *name, mb_error *error);

/* The same for a user's file. Its includes are looked up beside it, then among the embedded files;
 * one that is in neither place becomes an #error, so that no driver reads what was not hashed.
 * Marks name the files as seen from `folder`. */
char *mb_source_flatten_file(const char *folder, const char *name, mb_error *error);

/* The same, with `text` in place of that file. */
char *mb_source_flatten_text(const char *folder, const char *name, const char *text,
                             mb_error *error);

#endif
