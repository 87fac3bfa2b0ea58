/* A folder's list of the files that the program has written there; see docs/formats.md.
 *
 * An entry is an object with the file's `name`, its `kind`, its `run`, its `sha256`, and the
 * checksum of the file that it `replaces`. It is listed before the file is written, so that
 * whichever of the two a kill leaves behind is known. */
#ifndef MB_FOLDERS_MANIFEST_H
#define MB_FOLDERS_MANIFEST_H

#include "engine/base/error.h"
#include "engine/base/json.h"

#define MB_MANIFEST_FILE ".muca-bench.files"

/* The entries by name; none if the folder has no list. Damaged lines are passed over, which makes
 * their files count as the user's. A newer format is refused. */
json_t *mb_manifest_read(const char *folder, mb_error *error);

/* Add an entry to the folder's list and to `entries`. One without a `kind` removes the name. */
bool mb_manifest_add(const char *folder, json_t *entries, json_t *entry, mb_error *error);

#endif
