/* Checkpoints: a state, named arrays and JSON notes, in one versioned and checksummed file.
 * docs/checkpoints.md gives the format. Nothing in it depends on a variant or a device. */
#ifndef MB_SIMULATE_CHECKPOINT_H
#define MB_SIMULATE_CHECKPOINT_H

#include "engine/base/json.h"
#include "engine/workload/state.h"

#include <stdio.h>

#define MB_CHECKPOINT_FILE "checkpoint"
#define MB_PARTIAL_CHECKPOINT_FILE "checkpoint.part"
#define MB_PREVIOUS_CHECKPOINT_FILE "checkpoint.previous"

enum { MB_CHECKPOINT_FORMAT = 2, MB_MAX_ARRAYS = 24 };

typedef struct {
    const char *name; /* a string literal */
    GArray *items;
    bool grows;        /* a checkpoint may hold another number of items */
    GPtrArray *pieces; /* unless NULL, arrays that are written in place of `items` */
} mb_array;

/* What is written, and what is read into. It owns its members. */
typedef struct {
    json_t *identity;   /* what fixes the answer; a checkpoint with another is refused */
    json_t *defaults;   /* those of its members that a checkpoint of an older version may lack */
    json_t *changeable; /* and those that may differ */
    json_t *notes;
    mb_state *state;
    size_t array_count;
    mb_array arrays[MB_MAX_ARRAYS];

    /* These describe the file that was read. A file of an earlier format may lack some fields and
     * arrays, which then stay as they were, and it may have extra ones. */
    int format;
    json_t *recorded;   /* its identity */
    GHashTable *former; /* the extra ones, and those in pieces: GBytes by name */
} mb_checkpoint;

void mb_checkpoint_clear(mb_checkpoint *checkpoint);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_checkpoint, mb_checkpoint_clear)

static inline bool mb_checkpoint_differs(const mb_checkpoint *checkpoint, const char *key)
{
    return !json_equal(json_object_get(checkpoint->identity, key),
                       json_object_get(checkpoint->recorded, key));
}

/* Add `count` zeroed items of `size` bytes. They never move. */
void *mb_checkpoint_array(mb_checkpoint *checkpoint, const char *name, size_t size, size_t count);

/* Add an empty array for the caller to append to. If a file lacks it, it stays as it was. */
GArray *mb_checkpoint_list(mb_checkpoint *checkpoint, const char *name, size_t size);

/* Add an empty list of GArrays with items of `size` bytes, which it owns. They are written end to
 * end as one array, and reading leaves them as they were. */
GPtrArray *mb_checkpoint_pieces(mb_checkpoint *checkpoint, const char *name, size_t size);

/* That array as it was read, for the caller to divide and release. NULL if the file lacks it. */
GBytes *mb_checkpoint_take_pieces(const mb_checkpoint *checkpoint, const char *name);

/* Write the folder's checkpoint, and keep the one before. A failure leaves both whole. */
bool mb_checkpoint_write(const mb_checkpoint *checkpoint, const char *folder, mb_error *error);

/* Fill a checkpoint from a seekable stream that has the same identity, fields and arrays. */
bool mb_checkpoint_parse(mb_checkpoint *checkpoint, FILE *stream, mb_error *error);

/* The same from the folder's checkpoint or, if that file is absent, from the one before. With
 * neither, `found` is false and nothing changes. A refusal names the file, and offers the one
 * before if that is whole. */
bool mb_checkpoint_restore(mb_checkpoint *checkpoint, const char *folder, bool *found,
                           mb_error *error);

/* The identity in the file that mb_checkpoint_restore would read, or NULL if that is not whole. */
json_t *mb_checkpoint_identity(const char *folder);

#endif
