#include "engine/simulate/checkpoint.h"

#include "engine/base/files.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAGIC "muca-bench checkpoint "

enum { DIGEST_BYTES = 32, HEADER_LIMIT = 1 << 16 };

/* One array in the file: a field of the state, or an mb_array. */
typedef struct {
    const char *name;
    size_t size, count;
    void *data;
    GArray *list;            /* if it may grow */
    const GPtrArray *pieces; /* if it has these in place of `data` */
    bool optional;           /* a file may lack it */
} section;

void mb_checkpoint_clear(mb_checkpoint *checkpoint)
{
    json_decref(checkpoint->identity);
    json_decref(checkpoint->defaults);
    json_decref(checkpoint->changeable);
    json_decref(checkpoint->recorded);
    g_clear_pointer(&checkpoint->former, g_hash_table_unref);
    json_decref(checkpoint->notes);
    mb_state_free(checkpoint->state);
    for (size_t i = 0; i < checkpoint->array_count; i++) {
        g_array_unref(checkpoint->arrays[i].items);
        g_clear_pointer(&checkpoint->arrays[i].pieces, g_ptr_array_unref);
    }
    *checkpoint = (mb_checkpoint){0};
}

static GArray *add_array(mb_checkpoint *checkpoint, const char *name, size_t size, bool grows)
{
    g_assert(checkpoint->array_count < MB_MAX_ARRAYS);
    GArray *items = g_array_new(FALSE, TRUE, (guint)size);
    checkpoint->arrays[checkpoint->array_count++] = (mb_array){name, items, grows, NULL};
    return items;
}

void *mb_checkpoint_array(mb_checkpoint *checkpoint, const char *name, size_t size, size_t count)
{
    return g_array_set_size(add_array(checkpoint, name, size, false), (guint)count)->data;
}

GArray *mb_checkpoint_list(mb_checkpoint *checkpoint, const char *name, size_t size)
{
    return add_array(checkpoint, name, size, true);
}

GPtrArray *mb_checkpoint_pieces(mb_checkpoint *checkpoint, const char *name, size_t size)
{
    add_array(checkpoint, name, size, true);
    return checkpoint->arrays[checkpoint->array_count - 1].pieces =
               g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
}

GBytes *mb_checkpoint_take_pieces(const mb_checkpoint *checkpoint, const char *name)
{
    GBytes *bytes = checkpoint->former ? g_hash_table_lookup(checkpoint->former, name) : NULL;
    if (!bytes)
        return NULL;
    g_bytes_ref(bytes);
    g_hash_table_remove(checkpoint->former, name);
    return bytes;
}

static size_t section_count(const mb_checkpoint *checkpoint)
{
    return checkpoint->state->field_count + checkpoint->array_count;
}

static section section_at(const mb_checkpoint *checkpoint, size_t index)
{
    if (index < checkpoint->state->field_count) {
        const mb_field *field = &checkpoint->state->fields[index];
        return (section){field->name, field->size, field->count, field->data,
                         .optional = field->optional};
    }
    const mb_array *array = &checkpoint->arrays[index - checkpoint->state->field_count];
    size_t count = array->items->len;
    for (guint i = 0; array->pieces && i < array->pieces->len; i++)
        count += ((const GArray *)array->pieces->pdata[i])->len;
    return (section){array->name,        g_array_get_element_size(array->items), count,
                     array->items->data, array->grows ? array->items : NULL,     array->pieces,
                     array->grows};
}

/* Two lines: the magic with the format, and JSON. */
static char *header_text(const mb_checkpoint *checkpoint)
{
    json_t *sections = json_array();
    for (size_t i = 0; i < section_count(checkpoint); i++) {
        section part = section_at(checkpoint, i);
        json_array_append_new(sections,
                              json_pack("{ss sI sI}", "name", part.name, "size",
                                        (json_int_t)part.size, "count", (json_int_t)part.count));
    }
    json_auto_t *header = json_pack("{si sO sO sI so}", "byte_order", G_BYTE_ORDER, "identity",
                                    checkpoint->identity, "notes", checkpoint->notes, "step",
                                    (json_int_t)checkpoint->state->step, "sections", sections);
    char *dump = json_dumps(header, JSON_COMPACT); /* with all 17 digits, as the identity needs */
    char *text = g_strdup_printf(MAGIC "%d\n%s\n", MB_CHECKPOINT_FORMAT, dump);
    free(dump);
    return text;
}

static bool put(FILE *stream, GChecksum *checksum, const void *bytes, size_t size)
{
    g_checksum_update(checksum, bytes, (gssize)size);
    return size == 0 || fwrite(bytes, size, 1, stream) == 1;
}

static bool put_section(FILE *stream, GChecksum *checksum, section part)
{
    if (!part.pieces)
        return put(stream, checksum, part.data, part.size * part.count);
    for (guint i = 0; i < part.pieces->len; i++) {
        const GArray *piece = part.pieces->pdata[i];
        if (!put(stream, checksum, piece->data, part.size * piece->len))
            return false;
    }
    return true;
}

/* Streams the arrays, so that a checkpoint needs no second copy of the lattices. */
static bool put_all(const mb_checkpoint *checkpoint, FILE *stream)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *header = header_text(checkpoint);
    bool ok = put(stream, checksum, header, strlen(header));
    for (size_t i = 0; ok && i < section_count(checkpoint); i++)
        ok = put_section(stream, checksum, section_at(checkpoint, i));
    guint8 digest[DIGEST_BYTES];
    gsize length = sizeof digest;
    g_checksum_get_digest(checksum, digest, &length);
    return ok && fwrite(digest, sizeof digest, 1, stream) == 1 && fflush(stream) == 0 &&
           fsync(fileno(stream)) == 0;
}

bool mb_checkpoint_write(const mb_checkpoint *checkpoint, const char *folder, mb_error *error)
{
    g_autofree char *path = g_build_filename(folder, MB_CHECKPOINT_FILE, NULL);
    g_autofree char *previous = g_build_filename(folder, MB_PREVIOUS_CHECKPOINT_FILE, NULL);
    g_autofree char *part = g_build_filename(folder, MB_PARTIAL_CHECKPOINT_FILE, NULL);
    FILE *stream = fopen(part, "wb");
    int cause = stream && put_all(checkpoint, stream) ? 0 : errno;
    if (stream && fclose(stream) != 0 && !cause)
        cause = errno;
    if (!cause && rename(path, previous) != 0 && errno != ENOENT)
        cause = errno;
    if (!cause && rename(part, path) != 0)
        cause = errno;
    if (cause) {
        g_unlink(part);
        return mb_fail(error, "cannot write %s: %s" MB_REMEDY "Free some space", path,
                       g_strerror(cause));
    }
    mb_sync_parent(path);
    return true;
}

/* The number of bytes before the digest, or −1 if they do not match it. */
static off_t checksummed_length(FILE *stream)
{
    off_t length = fseeko(stream, 0, SEEK_END) == 0 ? ftello(stream) - DIGEST_BYTES : -1;
    if (length < 0 || fseeko(stream, 0, SEEK_SET) != 0)
        return -1;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 chunk[65536];
    for (size_t left = (size_t)length, size = 0; left > 0; left -= size) {
        size = MIN(left, sizeof chunk);
        if (fread(chunk, size, 1, stream) != 1)
            return -1;
        g_checksum_update(checksum, chunk, (gssize)size);
    }
    guint8 digest[DIGEST_BYTES];
    gsize size = sizeof digest;
    g_checksum_get_digest(checksum, digest, &size);
    return fread(chunk, size, 1, stream) == 1 && memcmp(chunk, digest, size) == 0 ? length : -1;
}

/* Leaves the stream at the first section; `payload` receives the bytes of all sections. */
static json_t *read_header(FILE *stream, size_t *payload, mb_error *error)
{
    off_t length = checksummed_length(stream);
    g_autofree char *line = g_malloc(HEADER_LIMIT);
    if (fseeko(stream, 0, SEEK_SET) != 0 || !fgets(line, HEADER_LIMIT, stream) ||
        !g_str_has_prefix(line, MAGIC)) {
        mb_refuse(error, "it is damaged, or no checkpoint: its first line is wrong");
        return NULL;
    }
    gint64 format = g_ascii_strtoll(line + strlen(MAGIC), NULL, 10);
    json_auto_t *header = fgets(line, HEADER_LIMIT, stream) ? json_loads(line, 0, NULL) : NULL;
    if (format < 1 || format > MB_CHECKPOINT_FORMAT)
        mb_refuse(error, "it has format %lld, and this version of the program reads 1 to %d",
                  (long long)format, MB_CHECKPOINT_FORMAT);
    else if (length < 0)
        mb_refuse(error, "it is damaged or cut short: its checksum does not match");
    else if (!json_is_object(json_object_get(header, "notes")) || ftello(stream) > length)
        mb_refuse(error, "it is damaged: its header cannot be read");
    else if (mb_int(header, "byte_order") != G_BYTE_ORDER)
        mb_refuse(error, "it comes from a machine with another byte order");
    else {
        *payload = (size_t)(length - ftello(stream));
        json_object_set_new(header, "format", json_integer(format));
        return json_incref(header);
    }
    return NULL;
}

static bool same_identity(const mb_checkpoint *checkpoint, json_t *written, mb_error *error)
{
    const json_t *ours = checkpoint->identity;
    json_auto_t *theirs = json_copy(written);
    json_object_update_missing(theirs, checkpoint->defaults);
    json_object_update(theirs, checkpoint->changeable);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)ours, key, value) {
        const json_t *stored = json_object_get(theirs, key);
        if (json_equal(value, stored))
            continue;
        g_autofree char *now = mb_json_text(value);
        g_autofree char *then = stored ? mb_json_text(stored) : g_strdup("not set");
        return mb_refuse(error,
                         "it belongs to another run: %s is %s there, and %s here" MB_REMEDY
                         "Restore that setting, or start afresh in another folder",
                         key, then, now);
    }
    return json_equal(ours, theirs) ||
           mb_refuse(error, "it belongs to another run, with settings that this one lacks");
}

/* The section that matches a stored one. It has no name if there is none. A field and an array may
 * have the same name, and then the field comes first. */
static section section_for(const mb_checkpoint *checkpoint, const json_t *sections, size_t index)
{
    const char *name = mb_text(json_array_get(sections, index), "name");
    size_t same_named = 0;
    for (size_t i = 0; i < index; i++)
        same_named += mb_is(json_array_get(sections, i), "name", name);
    for (size_t i = 0; i < section_count(checkpoint); i++)
        if (g_str_equal(section_at(checkpoint, i).name, name) && same_named-- == 0)
            return section_at(checkpoint, i);
    return (section){0};
}

static bool same_sections(const mb_checkpoint *checkpoint, const json_t *header, size_t payload,
                          mb_error *error)
{
    const bool earlier = mb_int(header, "format") < MB_CHECKPOINT_FORMAT;
    const json_t *sections = json_object_get(header, "sections");
    size_t missing = 0; /* sections that are not optional */
    for (size_t i = 0; i < section_count(checkpoint); i++)
        missing += !section_at(checkpoint, i).optional;
    for (size_t i = 0; i < json_array_size(sections); i++) {
        const json_t *stored = json_array_get(sections, i);
        section part = section_for(checkpoint, sections, i);
        size_t size = (size_t)mb_int(stored, "size");
        size_t count = (size_t)mb_int(stored, "count");
        bool fits = size == part.size && (part.list ? count <= G_MAXINT : count == part.count);
        if (size == 0 || count > payload / size || !(part.name ? fits : earlier))
            return mb_refuse(error, "its array '%.80s' does not fit this run",
                             mb_text(stored, "name"));
        payload -= count * size;
        missing -= part.name && !part.optional;
    }
    return (payload == 0 && (earlier || missing == 0)) ||
           mb_refuse(error, "it holds other arrays than this run's");
}

/* The header of a checkpoint that is whole and fits. */
static json_t *fitting_header(const mb_checkpoint *checkpoint, FILE *stream, mb_error *error)
{
    size_t payload = 0;
    json_auto_t *header = read_header(stream, &payload, error);
    bool ok = header && same_identity(checkpoint, json_object_get(header, "identity"), error) &&
              same_sections(checkpoint, header, payload, error);
    return ok ? json_incref(header) : NULL;
}

/* Where a stored section is to be read into. */
static void *destination_of(mb_checkpoint *checkpoint, section part, const char *name, size_t size,
                            size_t count)
{
    if (part.name && !part.pieces)
        return part.list ? g_array_set_size(part.list, (guint)count)->data : part.data;
    void *data = g_malloc_n(count, size);
    g_hash_table_insert(checkpoint->former, g_strdup(name), g_bytes_new_take(data, count * size));
    return data;
}

bool mb_checkpoint_parse(mb_checkpoint *checkpoint, FILE *stream, mb_error *error)
{
    json_auto_t *header = fitting_header(checkpoint, stream, error);
    if (!header)
        return false;
    g_clear_pointer(&checkpoint->former, g_hash_table_unref);
    checkpoint->former =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    const json_t *sections = json_object_get(header, "sections");
    for (size_t i = 0; i < json_array_size(sections); i++) {
        const json_t *stored = json_array_get(sections, i);
        const char *name = mb_text(stored, "name");
        size_t size = (size_t)mb_int(stored, "size");
        size_t count = (size_t)mb_int(stored, "count");
        void *data =
            destination_of(checkpoint, section_for(checkpoint, sections, i), name, size, count);
        if (count > 0 && fread(data, size, count, stream) != count)
            return mb_refuse(error, "its array '%.80s' cannot be read", name);
    }
    checkpoint->format = (int)mb_int(header, "format");
    json_decref(checkpoint->recorded);
    checkpoint->recorded = json_incref(json_object_get(header, "identity"));
    checkpoint->state->step = (uint64_t)mb_int(header, "step");
    json_decref(checkpoint->notes);
    checkpoint->notes = json_incref(json_object_get(header, "notes"));
    return true;
}

static bool acceptable(const mb_checkpoint *checkpoint, const char *path)
{
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return false;
    json_auto_t *header = fitting_header(checkpoint, stream, NULL);
    (void)fclose(stream);
    return header != NULL;
}

/* The last checkpoint or, if that file is absent, the one before. */
static char *newest(const char *folder)
{
    g_autofree char *last = g_build_filename(folder, MB_CHECKPOINT_FILE, NULL);
    return g_file_test(last, G_FILE_TEST_EXISTS)
               ? g_steal_pointer(&last)
               : g_build_filename(folder, MB_PREVIOUS_CHECKPOINT_FILE, NULL);
}

json_t *mb_checkpoint_identity(const char *folder)
{
    g_autofree char *path = newest(folder);
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return NULL;
    json_auto_t *header = read_header(stream, &(size_t){0}, NULL);
    (void)fclose(stream);
    return json_incref(json_object_get(header, "identity"));
}

bool mb_checkpoint_restore(mb_checkpoint *checkpoint, const char *folder, bool *found,
                           mb_error *error)
{
    g_autofree char *path = newest(folder);
    g_autofree char *previous = g_build_filename(folder, MB_PREVIOUS_CHECKPOINT_FILE, NULL);
    FILE *stream = fopen(path, "rb");
    *found = stream || errno != ENOENT;
    if (!*found)
        return true;
    bool ok = stream ? mb_checkpoint_parse(checkpoint, stream, error)
                     : mb_refuse(error, "%s", g_strerror(errno));
    if (stream)
        (void)fclose(stream);
    if (ok)
        return true;
    if (!g_str_equal(path, previous) && acceptable(checkpoint, previous))
        mb_error_add_remedy(error,
                            "The one before it, %s, is whole: to continue from there, remove %s "
                            "and resume again",
                            previous, path);
    return mb_error_prefix(error, "cannot resume from %s: ", path);
}
