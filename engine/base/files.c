#include "engine/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool mb_write_all(int descriptor, const char *bytes, size_t size)
{
    while (size > 0) {
        ssize_t written = write(descriptor, bytes, size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0)
            return false;
        bytes += written;
        size -= (size_t)written;
    }
    return true;
}

void mb_sync_parent(const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    int descriptor = open(parent, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        (void)fsync(descriptor);
        close(descriptor);
    }
}

static bool cannot_write(const char *path, int cause, mb_error *error)
{
    return mb_fail(error,
                   "cannot write %s: %s" MB_REMEDY "Free some space or choose another folder", path,
                   g_strerror(cause));
}

#define PARTIAL_SUFFIX ".part-XXXXXX"

char *mb_partial_file_of(const char *name)
{
    return g_pattern_match_simple("*.part-??????", name)
               ? g_strndup(name, strlen(name) - strlen(PARTIAL_SUFFIX))
               : NULL;
}

bool mb_write_file(const char *path, const void *bytes, size_t size, mb_error *error)
{
    g_autofree char *temporary = g_strconcat(path, PARTIAL_SUFFIX, NULL);
    int descriptor = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666);
    int cause = descriptor < 0 ? errno : 0;
    if (descriptor >= 0) {
        if (!mb_write_all(descriptor, bytes, size) || fsync(descriptor) != 0)
            cause = errno;
        if (close(descriptor) != 0 && !cause)
            cause = errno;
        if (!cause && rename(temporary, path) != 0)
            cause = errno;
        if (cause)
            g_unlink(temporary);
    }
    if (cause)
        return cannot_write(path, cause, error);
    mb_sync_parent(path);
    return true;
}

bool mb_append_file(const char *path, const void *bytes, size_t size, mb_error *error)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    int cause = descriptor >= 0 && mb_write_all(descriptor, bytes, size) ? 0 : errno;
    if (descriptor >= 0 && close(descriptor) != 0 && !cause)
        cause = errno;
    return !cause || cannot_write(path, cause, error);
}

bool mb_same_file(const char *a, const char *b)
{
    GStatBuf left;
    GStatBuf right;
    return g_stat(a, &left) == 0 && g_stat(b, &right) == 0 && left.st_dev == right.st_dev &&
           left.st_ino == right.st_ino;
}

bool mb_refuse_unreadable(const char *path, int cause, mb_error *error)
{
    return mb_refuse(error, "cannot read %s: %s" MB_REMEDY "Check the path", path,
                     g_strerror(cause));
}

bool mb_refuse_large(const char *path, uint64_t limit, bool piped, mb_error *error)
{
    return mb_refuse(error, "%s is larger than the limit of %" PRIu64 " bytes%s", path, limit,
                     piped ? " for a pipe or a device. Name an ordinary file"
                           : ". Is it the right file?");
}

static bool read_all(FILE *file, const char *path, size_t limit, GString *text, mb_error *error)
{
    struct stat status;
    const bool regular = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode);
    if (regular && (uint64_t)status.st_size > limit)
        return mb_refuse_large(path, limit, false, error);
    const size_t most = regular ? limit : MIN(limit, MB_MOST_PIPED_BYTES);
    char chunk[65536];
    for (size_t got = 0; text->len <= most && (got = fread(chunk, 1, sizeof chunk, file)) > 0;)
        g_string_append_len(text, chunk, (gssize)got);
    if (ferror(file))
        return mb_refuse_unreadable(path, errno, error);
    return text->len <= most || mb_refuse_large(path, most, most < limit, error);
}

char *mb_read_file(const char *path, size_t limit, size_t *size, mb_error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        mb_refuse_unreadable(path, errno, error);
        return NULL;
    }
    g_autoptr(GString) text = g_string_new("");
    bool ok = read_all(file, path, limit, text, error);
    (void)fclose(file);
    if (!ok)
        return NULL;
    if (size)
        *size = text->len;
    return g_string_free(g_steal_pointer(&text), FALSE);
}

char *mb_read_regular_file(const char *path, size_t limit, size_t *size, mb_error *error)
{
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_test(path, G_FILE_TEST_EXISTS))
        return mb_read_file(path, limit, size, error);
    mb_refuse(error, "%s is a folder, a pipe or a device" MB_REMEDY "Name an ordinary file", path);
    return NULL;
}

char *mb_absolute_path(const char *path, const char *folder)
{
    g_autofree char *start = folder ? mb_absolute_path(folder, NULL) : g_get_current_dir();
    g_autofree char *whole = g_build_filename(g_path_is_absolute(path) ? "/" : start, path, NULL);
    g_auto(GStrv) parts = g_strsplit(whole, "/", -1);
    GString *absolute = g_string_new("");
    for (char **part = parts; *part; part++) {
        const char *slash = strrchr(absolute->str, '/');
        if (g_str_equal(*part, ".."))
            g_string_truncate(absolute, slash ? (size_t)(slash - absolute->str) : 0);
        else if (**part && !g_str_equal(*part, "."))
            g_string_append_printf(absolute, "/%s", *part);
    }
    return g_string_free(absolute->len ? absolute : g_string_append_c(absolute, '/'), FALSE);
}

char *mb_relative_path(const char *path, const char *folder)
{
    g_autofree char *base = g_build_filename(folder, "/", NULL);
    size_t shared = 0;
    for (size_t i = 0; base[i] && base[i] == path[i]; i++)
        if (base[i] == '/')
            shared = i + 1;
    GString *relative = g_string_new("");
    for (const char *at = base + shared; *at; at++)
        g_string_append(relative, *at == '/' ? "../" : "");
    return g_string_free(g_string_append(relative, path + shared), FALSE);
}

static char *user_folder(const char *base, const char *name)
{
    char *folder = g_build_filename(base, "muca-bench", name, NULL);
    (void)g_mkdir_with_parents(folder, 0777);
    return folder;
}

char *mb_cache_folder(const char *name)
{
    return user_folder(g_get_user_cache_dir(), name);
}

char *mb_data_folder(const char *name)
{
    return user_folder(g_get_user_data_dir(), name);
}
