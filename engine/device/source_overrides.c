#include "engine/device/source_overrides.h"

#include "engine/base/embedded.h"
#include "engine/base/text.h"

#include <string.h>

#define VARIABLE "MUCA_BENCH_SOURCES"

enum { MAX_DEPTH = 6 };

static const char *overrides_folder(void)
{
    const char *folder = g_getenv(VARIABLE);
    return folder && *folder ? folder : NULL;
}

bool mb_source_load(const char *name, char **text, mb_error *error)
{
    const char *folder = overrides_folder();
    g_autofree char *path = folder ? g_build_filename(folder, name, NULL) : NULL;
    if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        *text = mb_read_text(path, MB_MAX_SOURCE_BYTES, error);
        return *text != NULL;
    }
    *text = g_strdup(mb_embedded(name));
    return true;
}

/* Add the .cl and .h files below `name`, by their paths within the overrides' folder. */
static void list_sources(const char *name, int depth, GPtrArray *names)
{
    g_autofree char *path = g_build_filename(overrides_folder(), name, NULL);
    g_autoptr(GDir) folder = depth < MAX_DEPTH ? g_dir_open(path, 0, NULL) : NULL;
    if (!folder && (g_str_has_suffix(name, ".cl") || g_str_has_suffix(name, ".h")))
        g_ptr_array_add(names, g_strdup(name));
    for (const char *entry = NULL; folder && (entry = g_dir_read_name(folder));) {
        g_autofree char *inner = g_build_filename(name, entry, NULL);
        if (*entry != '.')
            list_sources(inner, depth + 1, names);
    }
}

/* The embedded file that has this file name and the longest tail of its path, or NULL. */
static const char *embedded_namesake(const char *name)
{
    for (const char *tail = strchr(name, '/'); tail; tail = strchr(tail + 1, '/'))
        for (const mb_embedded_file *file = mb_embedded_files; file->name; file++)
            if (g_str_has_suffix(file->name, tail))
                return file->name;
    return NULL;
}

static bool is_included(const char *name, const GPtrArray *names)
{
    g_autofree char *ending = g_strconcat(strrchr(name, '/') + 1, "\"", NULL);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *text = NULL;
        if (mb_source_load(names->pdata[i], &text, NULL) && text && strstr(text, ending))
            return true;
    }
    return false;
}

bool mb_source_overrides_check(mb_error *error)
{
    const char *folder = overrides_folder();
    if (!folder)
        return true;
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return mb_refuse(error, VARIABLE ": %s is not a folder. Correct it, or unset it", folder);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    list_sources("kernels", 0, names);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        const char *namesake = mb_embedded(name) ? NULL : embedded_namesake(name);
        /* A copy of the whole source tree also has the headers of host code. */
        bool is_kernel = namesake || (!mb_embedded(name) && g_str_has_suffix(name, ".cl"));
        if (is_kernel && !is_included(name, names))
            return mb_refuse(error,
                             VARIABLE ": %s/%s replaces no built-in file, and no file there "
                                      "includes it. Remove it, or give it %s%s",
                             folder, name, namesake ? "a built-in file's path, such as " : "",
                             namesake ? namesake : "a built-in file's path");
    }
    return true;
}
