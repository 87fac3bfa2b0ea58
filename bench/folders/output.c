#include "bench/folders/output.h"

#include "bench/folders/lease.h"
#include "bench/folders/manifest.h"
#include "bench/text/escape.h"
#include "engine/base/files.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

enum { NAMES_SHOWN = 3, RUN_DIGITS = 16 };

struct mb_output {
    char *folder, *manifest_folder, *kind;
    char *run;             /* a digest of the text that identifies it */
    json_t *entries;       /* the manifest's */
    char *aside;           /* the folder for what is in the way, once there is any */
    GPtrArray *unreported; /* the names that have been moved there */
    GChecksum *growing;    /* of all that has been appended */
    mb_lease *lease;       /* or NULL */
    mb_notice_sink notice_sink;
    GMutex mutex;
};

static void give_notice(G_GNUC_UNUSED void *listener, const char *sentence)
{
    mb_notice("%s", sentence);
}

const mb_notice_sink mb_standard_error = {.hear = give_notice};

static char *path_of(const mb_output *output, const char *name)
{
    return g_build_filename(output->folder, name, NULL);
}

static void make_parent(const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    (void)g_mkdir_with_parents(parent, 0777); /* what comes next reports the cause */
}

static char *checksum_of(const void *bytes, size_t size)
{
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes, size);
}

/* NULL if nothing has the name. A link, a folder or what cannot be read gets a word that matches no
 * checksum. */
static char *checksum_on_disk(const mb_output *output, const char *name)
{
    g_autofree char *path = path_of(output, name);
    GStatBuf status;
    if (g_lstat(path, &status) != 0)
        return NULL;
    g_autoptr(GMappedFile) file =
        S_ISREG(status.st_mode) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    return file ? checksum_of(g_mapped_file_get_contents(file), g_mapped_file_get_length(file))
                : g_strdup("unknown");
}

static bool is_own(const mb_output *output, const char *name, const char *checksum)
{
    const json_t *entry = json_object_get(output->entries, name);
    return mb_is(entry, "run", output->run) &&
           (mb_is(entry, "sha256", checksum) || mb_is(entry, "replaces", checksum));
}

/* Either checksum may be NULL. */
static bool list(mb_output *output, const char *name, const char *checksum, const char *replaced,
                 mb_error *error)
{
    json_auto_t *entry = json_pack("{ss ss ss ss* ss*}", "name", name, "kind", output->kind, "run",
                                   output->run, "sha256", checksum, "replaces", replaced);
    return mb_manifest_add(output->manifest_folder, output->entries, entry, error);
}

static bool open_aside(mb_output *output)
{
    for (unsigned number = 1; !output->aside; number++) {
        g_autofree char *path = g_strdup_printf("%s/set-aside-%u", output->folder, number);
        if (g_mkdir(path, 0777) == 0)
            output->aside = g_steal_pointer(&path);
        else if (errno != EEXIST)
            return false;
    }
    return true;
}

static char *place_aside(mb_output *output, const char *name)
{
    while (open_aside(output)) {
        g_autofree char *place = g_build_filename(output->aside, name, NULL);
        GStatBuf status;
        if (g_lstat(place, &status) != 0)
            return g_steal_pointer(&place);
        g_clear_pointer(&output->aside, g_free); /* the name was in the way once before */
    }
    return NULL;
}

static bool set_aside(mb_output *output, const char *name, mb_error *error)
{
    g_autofree char *path = path_of(output, name);
    g_autofree char *place = place_aside(output, name);
    if (place)
        make_parent(place);
    if (!place || g_rename(path, place) != 0)
        return mb_fail(error,
                       "cannot write in %s: %s is edited or not this run's, and cannot be moved "
                       "aside (%s)" MB_REMEDY "Move it yourself, or choose another folder",
                       output->folder, name, g_strerror(errno));
    g_ptr_array_add(output->unreported, g_strdup(name));
    return true;
}

static bool discard(mb_output *output, const char *name, mb_error *error)
{
    g_autofree char *path = path_of(output, name);
    g_autofree char *present = checksum_on_disk(output, name);
    bool gone = !present || (is_own(output, name, present) && g_unlink(path) == 0);
    json_auto_t *removal = json_pack("{ss}", "name", name);
    return (gone || set_aside(output, name, error)) &&
           (!json_object_get(output->entries, name) ||
            mb_manifest_add(output->manifest_folder, output->entries, removal, error));
}

/* A folder within the output's goes with its last file. */
static bool discard_tidily(mb_output *output, const char *name, mb_error *error)
{
    g_autofree char *path = path_of(output, name);
    g_autofree char *parent = g_path_get_dirname(path);
    bool nested = strchr(name, '/') && g_file_test(path, G_FILE_TEST_EXISTS);
    bool ok = discard(output, name, error);
    if (nested)
        (void)g_rmdir(parent);
    return ok;
}

static bool discard_listed(mb_output *output, const char *kind, bool own_too, const char *spared,
                           mb_error *error)
{
    json_auto_t *entries = json_copy(output->entries);
    const char *name = NULL;
    json_t *entry = NULL;
    json_object_foreach (entries, name, entry) {
        bool wanted = mb_is(entry, "kind", kind) && (own_too || !mb_is(entry, "run", output->run));
        if (wanted && g_strcmp0(name, spared) != 0 && !discard_tidily(output, name, error))
            return false;
    }
    return true;
}

mb_output *mb_output_open(const char *folder, const char *manifest_folder, const char *kind,
                          const char *run, mb_notice_sink notice_sink, mb_error *error)
{
    g_autoptr(mb_output) output = g_new0(mb_output, 1);
    g_mutex_init(&output->mutex);
    output->folder = g_strdup(folder);
    output->manifest_folder = g_strdup(manifest_folder ? manifest_folder : folder);
    output->kind = g_strdup(kind);
    output->notice_sink = notice_sink;
    output->run = g_compute_checksum_for_string(G_CHECKSUM_SHA256, run, -1);
    output->run[RUN_DIGITS] = '\0';
    output->unreported = g_ptr_array_new_with_free_func(g_free);
    output->entries = mb_manifest_read(output->manifest_folder, error);
    return output->entries && discard_listed(output, kind, false, NULL, error)
               ? g_steal_pointer(&output)
               : NULL;
}

/* NULL with errno set if the folder is missing or cannot be written. */
static mb_lease *await_lease(const char *folder)
{
    for (;; g_usleep(G_USEC_PER_SEC / 10)) {
        mb_lease *lease = mb_lease_acquire(folder, "report", MB_TAKEOVER);
        if (lease || errno != EBUSY)
            return lease;
    }
}

mb_output *mb_output_open_in_turn(const char *folder, const char *kind, const char *run,
                                  mb_notice_sink notice_sink, mb_error *error)
{
    g_autoptr(mb_lease) lease = await_lease(folder);
    if (!lease && (errno == EACCES || errno == EROFS)) {
        mb_fail(error, "cannot write in the folder %s: %s" MB_REMEDY "Choose another%s", folder,
                g_strerror(errno), mb_phrase->folder_option);
        return NULL;
    }
    mb_output *output = mb_output_open(folder, NULL, kind, run, notice_sink, error);
    if (output)
        output->lease = g_steal_pointer(&lease);
    return output;
}

void mb_output_notify(mb_output *output)
{
    const guint count = output->unreported->len;
    if (!count || !output->aside)
        return;
    g_autoptr(GString) text = g_string_new("moved ");
    for (guint i = 0; i < MIN(count, NAMES_SHOWN); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", (char *)output->unreported->pdata[i]);
    if (count > NAMES_SHOWN)
        g_string_append_printf(text, " and %u more", count - NAMES_SHOWN);
    g_string_append_printf(text, " aside to %s, as %s edited or not listed as this run's",
                           output->aside, count == 1 ? "it was" : "they were");
    g_ptr_array_set_size(output->unreported, 0);
    output->notice_sink.hear(output->notice_sink.listener, text->str);
}

void mb_output_close(mb_output *output)
{
    if (!output)
        return;
    mb_output_notify(output);
    mb_lease_release(output->lease);
    g_free(output->folder);
    g_free(output->manifest_folder);
    g_free(output->kind);
    g_free(output->run);
    json_decref(output->entries);
    g_free(output->aside);
    g_ptr_array_unref(output->unreported);
    g_checksum_free(output->growing);
    g_mutex_clear(&output->mutex);
    g_free(output);
}

const char *mb_output_folder(const mb_output *output)
{
    return output->folder;
}

const char *mb_output_kind(const mb_output *output)
{
    return output->kind;
}

bool mb_output_lists(mb_output *output, const char *name)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&output->mutex);
    return json_object_get(output->entries, name);
}

bool mb_output_holds(const mb_output *output, const char *name, const GString *text)
{
    g_autofree char *path = path_of(output, name);
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    return file && g_mapped_file_get_length(file) == text->len &&
           (!text->len || memcmp(g_mapped_file_get_contents(file), text->str, text->len) == 0);
}

/* A file that has the right bytes already is left as it is, whoever wrote it. */
static bool replace(mb_output *output, const char *name, const GString *text, mb_error *error)
{
    g_autofree char *path = path_of(output, name);
    g_autofree char *checksum = checksum_of(text->str, text->len);
    g_autofree char *present = checksum_on_disk(output, name);
    bool own = present && is_own(output, name, present);
    if (g_strcmp0(present, checksum) == 0)
        return own || list(output, name, checksum, NULL, error);
    make_parent(path);
    return (own || !present || set_aside(output, name, error)) &&
           list(output, name, checksum, own ? present : NULL, error) &&
           mb_write_file(path, text->str, text->len, error);
}

bool mb_output_write(mb_output *output, const char *name, const GString *text, mb_error *error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&output->mutex);
    return replace(output, name, text, error);
}

bool mb_output_append(mb_output *output, const char *name, const GString *text, mb_error *error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&output->mutex);
    bool first = !output->growing;
    if (first)
        output->growing = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GChecksum) before = g_checksum_copy(output->growing);
    g_checksum_update(output->growing, (const guchar *)text->str, (gssize)text->len);
    if (first)
        return replace(output, name, text, error);
    g_autoptr(GChecksum) after = g_checksum_copy(output->growing);
    g_autofree char *path = path_of(output, name);
    return list(output, name, g_checksum_get_string(after), g_checksum_get_string(before), error) &&
           mb_append_file(path, text->str, text->len, error);
}

bool mb_output_reserve(mb_output *output, const char *name, mb_error *error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&output->mutex);
    return discard(output, name, error) && list(output, name, NULL, NULL, error);
}

bool mb_output_record(mb_output *output, const char *name, mb_error *error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&output->mutex);
    g_autofree char *present = checksum_on_disk(output, name);
    return present ? list(output, name, present, NULL, error) : discard(output, name, error);
}

bool mb_output_discard(mb_output *output, const char *name, mb_error *error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&output->mutex);
    return discard_tidily(output, name, error);
}

bool mb_output_discard_kind(mb_output *output, const char *kind, const char *spared,
                            mb_error *error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&output->mutex);
    return discard_listed(output, kind, true, spared, error);
}

bool mb_output_discard_elsewhere(const mb_output *own, const char *folder, const char *kind,
                                 mb_error *error)
{
    g_autoptr(mb_output) output = mb_output_open_in_turn(folder, "", "", own->notice_sink, error);
    json_auto_t *entries = output ? json_copy(output->entries) : NULL;
    const char *name = NULL;
    json_t *entry = NULL;
    json_object_foreach (entries, name, entry) {
        g_free(output->run);
        output->run = g_strdup(mb_text(entry, "run"));
        if (mb_is(entry, "kind", kind) && !discard_tidily(output, name, error))
            return false;
    }
    return output != NULL;
}
