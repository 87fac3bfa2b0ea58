#include "bench/folders/study_folder.h"

#include "bench/folders/folder.h"
#include "engine/base/files.h"

#include <stdlib.h>
#include <string.h>

enum { FORMAT = 1, LARGEST_FILE = 1 << 20 };

#define DAMAGED_REMEDY MB_REMEDY "Delete the file, and simulate --resume writes it anew"

bool mb_study_folder(const char *path)
{
    g_autofree char *file = g_build_filename(path, MB_STUDY_FILE, NULL);
    return g_file_test(file, G_FILE_TEST_EXISTS);
}

/* A study may have come from elsewhere, and must not reach outside its folder. */
static bool lists_subfolders(const json_t *names)
{
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!name || !*name || *name == '.' || strchr(name, '/'))
            return false;
    }
    return json_is_array(names);
}

json_t *mb_study_folder_read(const char *path, mb_error *error)
{
    g_autofree char *file = g_build_filename(path, MB_STUDY_FILE, NULL);
    size_t size = 0;
    g_autofree char *text = mb_read_regular_file(file, LARGEST_FILE, &size, error);
    if (!text)
        return NULL;
    json_error_t syntax;
    json_auto_t *study = json_loadb(text, size, 0, &syntax);
    if (!study)
        mb_refuse(error, "%s:%d: %s" DAMAGED_REMEDY, file, syntax.line, syntax.text);
    else if (mb_int(study, "format") > FORMAT)
        mb_refuse(error,
                  "%s has format %lld, and this program reads format %d" MB_REMEDY
                  "Use a newer one",
                  file, (long long)mb_int(study, "format"), FORMAT);
    else if (mb_int(study, "format") != FORMAT || !lists_subfolders(json_object_get(study, "runs")))
        mb_refuse(error, "%s lacks a `format`, or `runs` that name subfolders" DAMAGED_REMEDY,
                  file);
    else
        return json_incref(study);
    return NULL;
}

char **mb_study_folder_runs(const char *path, mb_error *error)
{
    json_auto_t *study = mb_study_folder_read(path, error);
    if (!study)
        return NULL;
    const json_t *names = json_object_get(study, "runs");
    GPtrArray *runs = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(names); i++) {
        g_autofree char *run =
            g_build_filename(path, json_string_value(json_array_get(names, i)), NULL);
        if (mb_simulation_folder(run))
            g_ptr_array_add(runs, g_steal_pointer(&run));
    }
    g_ptr_array_add(runs, NULL);
    return (char **)g_ptr_array_free(runs, FALSE);
}

bool mb_study_folder_write(const char *folder, const char *config_name, const char *workload,
                           const char *const *names, mb_error *error)
{
    json_t *runs = json_array();
    for (; *names; names++)
        json_array_append_new(runs, mb_json_string(*names));
    json_auto_t *study =
        json_pack("{si so so so}", "format", FORMAT, "config_name", mb_json_string(config_name),
                  "workload", mb_json_string(workload), "runs", runs);
    json_auto_t *present = mb_study_folder_read(folder, NULL);
    if (json_equal(study, present))
        return true;
    char *dump = json_dumps(study, JSON_INDENT(2));
    g_autofree char *text = g_strconcat(dump, "\n", NULL);
    free(dump);
    g_autofree char *file = g_build_filename(folder, MB_STUDY_FILE, NULL);
    return mb_write_file(file, text, strlen(text), error);
}
