#include "bench/config/find.h"

#include "bench/config/yaml.h"
#include "engine/base/embedded.h"
#include "engine/base/files.h"
#include "engine/base/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define SHIPPED "configs"

char *mb_config_stem(const char *path)
{
    char *name = g_path_get_basename(path), *dot = strrchr(name, '.');
    if (dot && dot != name)
        *dot = '\0';
    return name;
}

/* The config in `folder` whose name is nearest, or NULL. Release with g_free. */
static char *nearest_config(const char *folder, const char *path)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GPtrArray) stems = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));)
        if (g_str_has_suffix(name, ".yaml"))
            g_ptr_array_add(stems, mb_config_stem(name));
    for (const mb_embedded_file *file = mb_embedded_files; file->name; file++)
        if (g_str_equal(folder, SHIPPED) && g_str_has_prefix(file->name, SHIPPED "/"))
            g_ptr_array_add(stems, mb_config_stem(file->name));
    g_ptr_array_add(stems, NULL);
    g_autofree char *stem = mb_config_stem(path);
    const char *nearest = mb_nearest_word(stem, (const char **)stems->pdata);
    return nearest ? g_strdup_printf("%s/%s.yaml", folder, nearest) : NULL;
}

static void refuse_missing(const char *path, mb_error *error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *nearest = nearest_config(folder, path);
    if (!nearest)
        nearest = nearest_config(SHIPPED, path);
    if (nearest)
        mb_refuse(error, "cannot read %s: no such file" MB_REMEDY "Did you mean %s?", path,
                  nearest);
    else
        mb_refuse(error,
                  "cannot read %s: no such file" MB_REMEDY "Give a config such as "
                  "configs/quick.yaml, or a command from 'muca-bench --help' as the first word",
                  path);
}

/* A file that cannot be read, or a broken link, is still the user's: nothing stands in for it. */
char *mb_config_bytes(const char *path, size_t *size, mb_error *error)
{
    struct stat facts;
    if (lstat(path, &facts) == 0 || errno != ENOENT)
        return mb_read_file(path, MB_YAML_MAX_BYTES, size, error);
    const char *name = g_str_has_prefix(path, "./") ? path + 2 : path;
    const char *text = g_str_has_prefix(name, SHIPPED "/") ? mb_embedded(name) : NULL;
    if (!text) {
        refuse_missing(path, error);
        return NULL;
    }
    fprintf(stderr, "There is no %s here, so the one that comes with muca-bench is used\n", path);
    *size = strlen(text);
    return g_strdup(text);
}
