#include "bench/folders/manifest.h"

#include "engine/base/files.h"

#include <string.h>

enum { FORMAT = 1, LARGEST_MANIFEST = 64 << 20, SPARE_LINES = 64 };

/* A list may have come with a folder from elsewhere, and must not reach outside it. */
static bool stays_inside(const char *name)
{
    g_autofree char *path = g_strconcat("/folder/", name, NULL);
    g_autofree char *canonical = mb_absolute_path(path, NULL);
    return g_str_equal(path, canonical);
}

static void enter(json_t *entries, json_t *entry)
{
    const char *name = mb_text(entry, "name");
    if (*mb_text(entry, "kind") && stays_inside(name))
        json_object_set(entries, name, entry);
    else
        json_object_del(entries, name);
}

/* Each line starts with its newline, so one that a kill has cut short spoils no other. */
static void append_line(GString *text, const json_t *entry)
{
    g_autofree char *line = mb_json_text(entry);
    g_string_append_printf(text, "\n%s", line);
}

static bool rewrite(const char *path, json_t *entries, mb_error *error)
{
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text, "{\"format\":%d}", FORMAT);
    const char *name = NULL;
    json_t *entry = NULL;
    json_object_foreach (entries, name, entry)
        append_line(text, entry);
    return mb_write_file(path, text->str, text->len, error);
}

json_t *mb_manifest_read(const char *folder, mb_error *error)
{
    g_autofree char *path = g_build_filename(folder, MB_MANIFEST_FILE, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return json_object();
    g_autofree char *text = mb_read_regular_file(path, LARGEST_MANIFEST, NULL, error);
    if (!text)
        return NULL;
    json_auto_t *entries = json_object();
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        json_auto_t *entry = json_loads(*line, 0, NULL);
        if (mb_int(entry, "format") > FORMAT) {
            mb_refuse(error,
                      "%s has format %lld, and this program reads format %d" MB_REMEDY
                      "Use a newer one, or choose another folder",
                      path, (long long)mb_int(entry, "format"), FORMAT);
            return NULL;
        }
        enter(entries, entry);
    }
    if (g_strv_length(lines) > 2 * json_object_size(entries) + SPARE_LINES)
        (void)rewrite(path, entries, NULL); /* the long list serves as well */
    return json_incref(entries);
}

bool mb_manifest_add(const char *folder, json_t *entries, json_t *entry, mb_error *error)
{
    g_autofree char *path = g_build_filename(folder, MB_MANIFEST_FILE, NULL);
    enter(entries, entry);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return rewrite(path, entries, error);
    g_autoptr(GString) line = g_string_new("");
    append_line(line, entry);
    /* In a shared folder, the list may be another user's, which can only be replaced. */
    return mb_append_file(path, line->str, line->len, NULL) || rewrite(path, entries, error);
}
