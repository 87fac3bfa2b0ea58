#include "bench/report/data/merged_runs.h"

#include "engine/base/files.h"
#include "engine/tune/records/journal.h"

#include <inttypes.h>
#include <string.h>

#define REMEDY "Copy it again, or report its runs again"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static const size_t LARGEST_FILE = UINT32_MAX;

char *mb_merged_file(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    if (strcmp(name, MB_MERGED_FILE) == 0 && !g_file_test(path, G_FILE_TEST_IS_DIR))
        return g_strdup(path);
    g_autofree char *journal = g_build_filename(path, MB_JOURNAL_FILE, NULL);
    g_autofree char *file = g_build_filename(path, MB_MERGED_FILE, NULL);
    return !g_file_test(journal, G_FILE_TEST_EXISTS) && g_file_test(file, G_FILE_TEST_EXISTS)
               ? g_steal_pointer(&file)
               : NULL;
}

static bool refuse_newer(const char *file, const char *what, int64_t format, mb_error *error)
{
    return mb_refuse(error,
                     "%s has %s %" PRId64 ", which is newer than this program" MB_REMEDY
                     "Use the muca-bench that wrote it",
                     file, what, format);
}

static bool check_run(const json_t *run, size_t number, const char *file, mb_error *error)
{
    const json_t *records = json_object_get(run, "records");
    if (!*mb_text(run, "path") || !mb_is(json_array_get(records, 0), "type", "run"))
        return mb_refuse(error, "%s is damaged: run %zu lacks its path or records" MB_REMEDY REMEDY,
                         file, number);
    size_t index = 0;
    const json_t *record = NULL;
    json_array_foreach (records, index, record)
        if (mb_is(record, "type", "run") && mb_int(record, "format") > MB_JOURNAL_FORMAT)
            return refuse_newer(file, "a journal of format", mb_int(record, "format"), error);
    return true;
}

static bool check(const json_t *merged, const char *file, mb_error *error)
{
    const json_t *runs = json_object_get(merged, "runs");
    if (mb_int(merged, "format") > MB_MERGED_FORMAT)
        return refuse_newer(file, "format", mb_int(merged, "format"), error);
    if (mb_int(merged, "format") < 1 || json_array_size(runs) == 0)
        return mb_refuse(error, "%s is damaged: it lacks its format or runs" MB_REMEDY REMEDY,
                         file);
    for (size_t i = 0; i < json_array_size(runs); i++)
        if (!check_run(json_array_get(runs, i), i + 1, file, error))
            return false;
    return true;
}

json_t *mb_merged_read(const char *file, mb_error *error)
{
    size_t size = 0;
    g_autofree char *bytes = mb_read_regular_file(file, LARGEST_FILE, &size, error);
    if (!bytes)
        return NULL;
    const size_t start = g_str_has_prefix(bytes, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    json_error_t fault;
    json_auto_t *merged = json_loadb(bytes + start, size - start, 0, &fault);
    if (!merged) {
        mb_refuse(error, "%s:%d: it is damaged, or not saved as UTF-8" MB_REMEDY REMEDY, file,
                  fault.line);
        return NULL;
    }
    if (!check(merged, file, error))
        return NULL;
    size_t index = 0;
    json_t *run = NULL;
    json_array_foreach (json_object_get(merged, "runs"), index, run)
        json_object_set_new(run, "file", json_string_nocheck(file));
    return json_incref(json_object_get(merged, "runs"));
}

/* A line for each record, so that a message can say where the file is damaged. */
static void append_run(GString *text, const mb_result_source *origin, const char *folder)
{
    g_autofree char *identity = mb_result_source_identity(origin, folder);
    json_auto_t *members =
        json_pack("{ss ss ss so}", "path", origin->path, "label", origin->label, "filter",
                  origin->filter, "identity", mb_json_string(identity));
    g_autofree char *head = mb_json_text(members);
    g_string_append_printf(text, "%.*s,\"records\":[", (int)strlen(head) - 1, head);
    for (size_t i = 0; i < json_array_size(origin->records); i++) {
        g_autofree char *record = mb_json_text(json_array_get(origin->records, i));
        g_string_append_printf(text, "%s\n%s", i ? "," : "", record);
    }
    g_string_append(text, "]}");
}

bool mb_merged_write(const mb_results *results, mb_output *output, mb_error *error)
{
    g_autoptr(GString) text = g_string_new("");
    g_string_append_printf(text, "{\"format\":%d,\"runs\":[", MB_MERGED_FORMAT);
    for (guint i = 0; i < results->origins->len; i++) {
        g_string_append(text, i ? ",\n" : "\n");
        append_run(text, results->origins->pdata[i], mb_output_folder(output));
    }
    return mb_output_write(output, MB_MERGED_FILE, g_string_append(text, "]}\n"), error);
}
