#include "engine/device/binary_cache.h"

#include "engine/base/files.h"
#include "engine/device/queue.h"

#include <glib/gstdio.h>
#include <string.h>
#include <utime.h>

/* Entries are spread over 16 folders by their key's first digit, so that trimming stays quick. */
enum { FOLDER_BYTES = 16 << 20, DIGITS = 64 };

/* An entry is this line, the SHA-256 of key and binary in hexadecimal, and the binary. */
static const char FORMAT[] = "muca-bench binary 1\n";
enum { FORMAT_BYTES = sizeof FORMAT - 1, HEADER_BYTES = FORMAT_BYTES + DIGITS };

static bool bypassed;

void mb_binary_cache_bypass(void)
{
    bypassed = true;
}

char *mb_binary_key(const mb_device *device, const char *source, const char *options)
{
    /* PoCL has a cache of its own, and compiles every kernel once more when asked for a binary.
     * Oclgrind's reports need the source, and so do the names and types of parameters. */
    if (bypassed || !strcmp(device->runtime, "PoCL") || !strcmp(device->runtime, "Oclgrind") ||
        strstr(options, MB_ARGUMENT_INFO))
        return NULL;
    g_autofree char *identity = g_strdup_printf(
        "%s\n%s\n%s\n%s\n%u\n%zu %s\n%s", device->platform, device->driver, device->name,
        device->chip, device->cpu_features, strlen(options), options, source);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
}

static char *path_of(const char *key)
{
    g_autofree char *name = g_strdup_printf("binaries/%c", key[0]);
    g_autofree char *folder = mb_cache_folder(name);
    return g_build_filename(folder, key, NULL);
}

static char *header_of(const char *key, const void *bytes, size_t size)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(sum, (const guchar *)key, -1);
    g_checksum_update(sum, bytes, (gssize)size);
    return g_strconcat(FORMAT, g_checksum_get_string(sum), NULL);
}

GBytes *mb_binary_load(const char *key)
{
    g_autofree char *path = path_of(key);
    size_t size = 0;
    g_autofree char *entry = mb_read_file(path, FOLDER_BYTES, &size, NULL);
    if (!entry || size <= HEADER_BYTES)
        return NULL;
    g_autofree char *header = header_of(key, entry + HEADER_BYTES, size - HEADER_BYTES);
    if (memcmp(entry, header, HEADER_BYTES) != 0)
        return NULL;
    utime(path, NULL);
    return g_bytes_new(entry + HEADER_BYTES, size - HEADER_BYTES);
}

typedef struct {
    char *path;
    time_t used;
    size_t size;
} file;

static int newest_first(const void *left, const void *right)
{
    const file *a = left;
    const file *b = right;
    return (a->used < b->used) - (a->used > b->used);
}

/* Leaves at most `room` bytes in the folder. */
static void trim(const char *folder, size_t room)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(file));
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        file found = {.path = g_build_filename(folder, name, NULL)};
        GStatBuf facts;
        if (g_stat(found.path, &facts) == 0) {
            found.used = facts.st_mtime;
            found.size = (size_t)facts.st_size;
        }
        g_array_append_val(files, found);
    }
    g_array_sort(files, newest_first);
    size_t total = 0;
    for (guint i = 0; i < files->len; i++) {
        const file *next = &g_array_index(files, file, i);
        total += next->size;
        if (total > room)
            g_unlink(next->path);
        g_free(next->path);
    }
}

void mb_binary_store(const char *key, const void *bytes, size_t size)
{
    if (size > FOLDER_BYTES / 2)
        return;
    g_autofree char *header = header_of(key, bytes, size);
    g_autoptr(GString) entry = g_string_new(header);
    g_string_append_len(entry, bytes, (gssize)size);
    g_autofree char *path = path_of(key);
    g_autofree char *folder = g_path_get_dirname(path);
    trim(folder, FOLDER_BYTES - entry->len);
    mb_write_file(path, entry->str, entry->len, NULL);
}
