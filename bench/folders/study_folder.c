#include "bench/folders/study_folder.h"

#include "bench/folders/folder.h"
#include "bench/folders/output.h"
#include "engine/base/files.h"

#include <stdlib.h>
#include <string.h>

enum { FORMAT = 1, LARGEST_FILE = 4 << 20 };

#define DAMAGED_REMEDY MB_REMEDY "simulate --resume writes it anew"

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

static bool refuse_newer(const char *file, const json_t *study, mb_error *error)
{
    mb_refuse(error,
              "format" MB_CAUSE "it is %lld, and this program reads format %d" MB_REMEDY
              "Use a newer one",
              (long long)mb_int(study, "format"), FORMAT);
    return mb_error_prefix(error, "%s: ", file);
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
        refuse_newer(file, study, error);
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

char *mb_study_folder_of(const char *run)
{
    g_autofree char *path = mb_absolute_path(run, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    json_auto_t *study = mb_study_folder_read(parent, NULL);
    const json_t *names = json_object_get(study, "runs");
    for (size_t i = 0; i < json_array_size(names); i++)
        if (g_str_equal(json_string_value(json_array_get(names, i)), name))
            return g_steal_pointer(&parent);
    return NULL;
}

bool mb_study_folder_store(const char *folder, json_t *members, mb_notice_sink notice_sink,
                           mb_error *error)
{
    json_auto_t *study = json_pack("{si}", "format", FORMAT);
    json_object_update_missing(study, members);
    char *dump = json_dumps(study, JSON_INDENT(2));
    g_autoptr(GString) text = g_string_append_c(g_string_new(dump), '\n');
    free(dump);
    g_autoptr(mb_output) output =
        mb_output_open(folder, NULL, "results", MB_STUDY_FILE, notice_sink, error);
    return output && mb_output_write(output, MB_STUDY_FILE, text, error);
}

bool mb_study_folder_write(const char *folder, const char *config_name, const char *workload,
                           const char *const *names, mb_error *error)
{
    json_t *runs = json_array();
    for (; *names; names++)
        json_array_append_new(runs, mb_json_string(*names));
    json_auto_t *members = json_pack("{so so so}", "config_name", mb_json_string(config_name),
                                     "workload", mb_json_string(workload), "runs", runs);
    return mb_study_folder_store(folder, members, mb_standard_error, error);
}
