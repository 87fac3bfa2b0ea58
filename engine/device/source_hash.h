/* The hash by which a winner is tied to its kernel source. */
#ifndef MB_DEVICE_SOURCE_HASH_H
#define MB_DEVICE_SOURCE_HASH_H

/* The flattener guards each pasted file with this and the mb_text_hash of its path. */
#define MB_GUARD_PREFIX "PASTED_"

/* The start of the one comment that counts: it ties a user's kernel to its config. */
#define MB_HASHED_COMMENT "/* Launch, arguments and data: "

/* The mb_text_hash of what the compiler acts on in a flattened source. Comments, layout and the
 * paths of included files do not count, unless the source uses __LINE__ or __FILE__. Release with
 * g_free. */
char *mb_source_hash(const char *source);

#endif
