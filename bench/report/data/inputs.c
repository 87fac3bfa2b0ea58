#include "bench/report/data/inputs.h"

#include "bench/folders/folder.h"
#include "bench/folders/report_folder.h"
#include "bench/folders/study_folder.h"
#include "bench/report/data/cudamuca_stats.h"
#include "bench/report/data/merged_runs.h"
#include "engine/base/files.h"
#include "engine/tune/records/journal.h"

#include <string.h>

static bool exists(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool holds(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return exists(path);
}

/* Both the label and the path may have '=' in them. */
const char *mb_input_path(const char *word)
{
    for (const char *rest = word; rest; rest = strchr(rest, '=') ? strchr(rest, '=') + 1 : NULL)
        if (exists(rest))
            return rest;
    const char *sign = word + strcspn(word, "=/");
    return *sign == '=' && sign[1] ? sign + 1 : word;
}

static json_t *one_run(const char *path, const char *file, json_t *records)
{
    return records ? json_pack("[{so so so}]", "path", mb_json_string(path), "file",
                               json_string_nocheck(file), "records", records)
                   : NULL;
}

static json_t *read_runs(const char *path, mb_error *error)
{
    if (mb_simulation_folder(path) || mb_study_folder(path)) {
        mb_refuse(error,
                  "%s holds a simulation, which times no variants" MB_REMEDY
                  "Give the folder of a tuning run",
                  path);
        return NULL;
    }
    g_autofree char *merged = mb_merged_file(path);
    if (merged)
        return mb_merged_read(merged, error);
    g_autofree char *stats = mb_stats_file(path);
    if (stats)
        return one_run(path, stats, mb_stats_records(stats, error));
    if (holds(path, MB_PAGE_FILE) && !mb_folder_run(path)) {
        mb_refuse(error,
                  "%s has a report, but neither a " MB_JOURNAL_FILE
                  " nor a " MB_MERGED_FILE MB_REMEDY
                  "Give the runs that it was made from, or report them again",
                  path);
        return NULL;
    }
    g_autofree char *journal = g_file_test(path, G_FILE_TEST_IS_DIR)
                                   ? g_build_filename(path, MB_JOURNAL_FILE, NULL)
                                   : g_strdup(path);
    return one_run(path, journal, mb_journal_read(path, error));
}

/* Among several runs, a label goes before the name that each already has. */
static void add_label(json_t *runs, const char *label)
{
    size_t index = 0;
    json_t *run = NULL;
    json_array_foreach (runs, index, run) {
        const char *own = json_array_size(runs) == 1 ? ""
                          : *mb_text(run, "label")
                              ? mb_text(run, "label")
                              : mb_stats_folder(json_object_get(run, "records"));
        g_autofree char *whole = g_strconcat(label, *own ? ": " : "", own, NULL);
        json_object_set_new(run, "label", mb_json_string(whole));
    }
}

static json_t *read_word(const char *word, mb_error *error)
{
    const char *path = mb_input_path(word);
    g_autofree char *label = path > word ? g_strndup(word, (size_t)(path - word) - 1) : NULL;
    if (label && !*g_strstrip(label)) {
        mb_refuse(error, "%s: the label is empty" MB_REMEDY "Write LABEL=PATH, or the path alone",
                  word);
        return NULL;
    }
    json_t *runs = read_runs(path, error);
    if (runs && label)
        add_label(runs, label);
    return runs;
}

bool mb_input_merged(const json_t *run)
{
    return json_object_get(run, "identity") != NULL;
}

/* Whether `whole` has all the records of `part`, in their order. */
static bool has_records(const json_t *whole, const json_t *part)
{
    size_t found = 0;
    for (size_t i = 0; i < json_array_size(whole) && found < json_array_size(part); i++)
        found += json_equal(json_array_get(whole, i), json_array_get(part, found)) != 0;
    return found == json_array_size(part);
}

/* A run may be named twice, or be in a merged report as well. There it may have been filtered, or
 * copied before it was resumed. */
static bool includes(const json_t *run, const json_t *other)
{
    if (!mb_is(run, "label", mb_text(other, "label")))
        return false;
    return mb_input_merged(run) || mb_input_merged(other)
               ? has_records(json_object_get(run, "records"), json_object_get(other, "records"))
               : mb_same_file(mb_text(run, "file"), mb_text(other, "file"));
}

/* It takes the place of the first run that it includes. */
static void add_once(json_t *runs, json_t *run)
{
    size_t place = json_array_size(runs);
    for (size_t i = 0; i < json_array_size(runs); i++)
        if (includes(json_array_get(runs, i), run))
            return;
    for (size_t i = place; i-- > 0;)
        if (includes(run, json_array_get(runs, i)))
            json_array_remove(runs, place = i);
    json_array_insert(runs, place, run);
}

json_t *mb_inputs_read(const char *const *words, mb_error *error)
{
    json_auto_t *all = json_array();
    for (; *words; words++) {
        json_auto_t *runs = read_word(*words, error);
        if (!runs)
            return NULL;
        for (size_t i = 0; i < json_array_size(runs); i++)
            add_once(all, json_array_get(runs, i));
    }
    return json_incref(all);
}
