#include "engine/sensors/private.h"

#include <glob.h>
#include <math.h>
#include <string.h>

const char *mb_sensor_root(void)
{
    const char *root = g_getenv("MUCA_BENCH_SENSORS");
    return root ? root : "";
}

GPtrArray *mb_sysfs_find(const char *format, ...)
{
    g_autoptr(GString) pattern = g_string_new("");
    for (const char *at = mb_sensor_root(); *at; at++)
        g_string_append_printf(pattern, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(pattern, format, arguments);
    va_end(arguments);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    glob_t found = {0};
    if (glob(pattern->str, 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            g_ptr_array_add(paths, g_strdup(found.gl_pathv[i]));
    globfree(&found);
    return paths;
}

char *mb_sysfs_text(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? g_strstrip(text) : g_strdup("");
}

bool mb_sysfs_is(const char *folder, const char *name, const char *text)
{
    g_autofree char *found = mb_sysfs_text(folder, name);
    return g_str_equal(found, text);
}

double mb_sysfs_number(const char *folder, const char *name)
{
    g_autofree char *text = mb_sysfs_text(folder, name);
    gint64 number = 0;
    return g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, &number, NULL)
               ? (double)number
               : NAN;
}
