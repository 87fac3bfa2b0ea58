/* Reading files, writing them so that they survive a crash, paths, and the user's folders. */
#ifndef MB_BASE_FILES_H
#define MB_BASE_FILES_H

#include "engine/base/error.h"

#include <stdint.h>

/* Write all the bytes to a descriptor, or return false with errno set. */
bool mb_write_all(int descriptor, const char *bytes, size_t size);

/* Make a rename durable. Some network file systems cannot, and the data is whole regardless. */
void mb_sync_parent(const char *path);

/* Replace `path` with these bytes, durably. On any failure the old file stays whole. */
bool mb_write_file(const char *path, const void *bytes, size_t size, mb_error *error);

/* If `name` is that of a part which an interrupted mb_write_file has left, the name of the whole.
 * Otherwise NULL. Release with g_free. */
char *mb_partial_file_of(const char *name);

/* Add bytes to the end of a file, which is created if need be. */
bool mb_append_file(const char *path, const void *bytes, size_t size, mb_error *error);

/* Whether both paths lead to one file. */
bool mb_same_file(const char *a, const char *b);

/* A pipe or a device does not report its size, and may never end, so no more is taken from one. */
enum { MB_MOST_PIPED_BYTES = 128 << 20 };

/* How a reader refuses a file: for an errno, or for its size. Both return false. */
bool mb_refuse_unreadable(const char *path, int cause, mb_error *error);
bool mb_refuse_large(const char *path, uint64_t limit, bool piped, mb_error *error);

/* The bytes of a file or pipe, followed by a NUL; release with g_free. More than `limit` bytes is
 * refused. `size` may be NULL. */
char *mb_read_file(const char *path, size_t limit, size_t *size, mb_error *error);

/* The same for a file that is read again later, as a pipe or a device cannot be. */
char *mb_read_regular_file(const char *path, size_t limit, size_t *size, mb_error *error);

/* `path` from the root, without "." or ".." or an extra slash. Links are not followed, and the file
 * need not exist. A relative path starts at `folder`, or at the working folder if that is NULL.
 * Release with g_free. */
char *mb_absolute_path(const char *path, const char *folder);

/* `path` as seen from `folder`; both are absolute and canonical. Release with g_free. */
char *mb_relative_path(const char *path, const char *folder);

/* "$XDG_CACHE_HOME/muca-bench/<name>" and "$XDG_DATA_HOME/muca-bench/<name>", created if possible.
 * Release with g_free. */
char *mb_cache_folder(const char *name);
char *mb_data_folder(const char *name);

#endif
