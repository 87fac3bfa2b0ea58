/* Files compiled into the program: kernel sources, variants files, configs and plot scripts. */
#ifndef MB_BASE_EMBEDDED_H
#define MB_BASE_EMBEDDED_H

typedef struct {
    const char *name; /* the path in the source tree, or "Random123/…" */
    const char *text;
} mb_embedded_file;

extern const mb_embedded_file mb_embedded_files[]; /* ends with a null name */

/* The text of the named file, or NULL. */
const char *mb_embedded(const char *name);

#endif
