#include "bench/report/data/cudamuca_stats.h"

#include "bench/folders/folder.h"
#include "engine/base/files.h"
#include "engine/base/text.h"
#include "engine/tune/records/journal.h"

#include <stdio.h>
#include <string.h>

enum { LARGEST_FILE = 1 << 20 };

/* Its first record may come after a byte-order mark or blank lines. */
static bool starts_as_journal(const char *path)
{
    char start[64] = "";
    FILE *file = fopen(path, "rb");
    if (file) {
        (void)!fread(start, 1, sizeof start - 1, file);
        (void)fclose(file);
    }
    return start[strspn(start, "\xEF\xBB\xBF \t\r\n")] == '{';
}

char *mb_stats_file(const char *path)
{
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return g_str_has_suffix(path, ".jsonl") || starts_as_journal(path) ? NULL : g_strdup(path);
    g_autofree char *journal = g_build_filename(path, MB_JOURNAL_FILE, NULL);
    g_autofree char *merged = g_build_filename(path, MB_MERGED_FILE, NULL);
    g_autofree char *stats = g_build_filename(path, MB_CUDAMUCA_STATS, NULL);
    return !g_file_test(journal, G_FILE_TEST_EXISTS) && !g_file_test(merged, G_FILE_TEST_EXISTS) &&
                   g_file_test(stats, G_FILE_TEST_EXISTS)
               ? g_steal_pointer(&stats)
               : NULL;
}

/* The number that follows `label` at the start of a line. Its unit may come after it. */
static bool read_number(char *const *lines, const char *label, const char *file, bool whole,
                        double *value, mb_error *error)
{
    size_t line = 0;
    while (lines[line] && !g_str_has_prefix(g_strchug(lines[line]), label))
        line++;
    if (!lines[line])
        return mb_refuse(error,
                         "%s has no line '%s <number>'" MB_REMEDY "Give a result folder, a "
                         "journal, or the stats.dat of a cudamuca run that finished",
                         file, label);
    g_autofree char *text = g_strstrip(g_strdup(lines[line] + strlen(label)));
    if (!whole && g_str_has_suffix(text, "nsec"))
        text[strlen(text) - strlen("nsec")] = '\0';
    int64_t integer = 0;
    if (whole ? !mb_parse_integer(text, &integer, error)
              : !mb_parse_real(g_strchomp(text), value, error))
        return mb_error_prefix(error, "%s:%zu: ", file, line + 1);
    *value = whole ? (double)integer : *value;
    return (*value > 0 && *value < 1e12) ||
           mb_refuse(error,
                     "%s:%zu: %s is out of range" MB_REMEDY "Give the file as cudamuca wrote it",
                     file, line + 1, text);
}

/* A file that has been given a name of its own is known by that too. */
static json_t *folder_name(const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *folder = g_filename_display_basename(parent);
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *both = g_build_filename(folder, name, NULL);
    return mb_json_string(strcmp(name, MB_CUDAMUCA_STATS) == 0 ? folder : both);
}

/* The device is not known, so it is given a name that no other file's device has. */
static json_t *unknown_device(const char *file, const char *path)
{
    g_autofree char *hash = mb_text_hash(path);
    g_autofree char *name = g_strconcat("#", hash, NULL);
    g_autofree char *label = g_strconcat("not named in ", file, NULL);
    return json_pack("{ss si s{ss so si}}", "type", "device", "device", 0, "info", "name", name,
                     "label", mb_json_string(label), "index", -1);
}

/* cudamuca always draws seven rounds, and accepts by exp. */
static json_t *as_records(const char *file, json_int_t L, json_int_t walkers, double ns)
{
    g_autofree char *path = mb_absolute_path(file, NULL);
    json_t *run = json_pack("{ss sf ss so}", "type", "run", "ns", ns, "config_name", "cudamuca",
                            "stats_folder", folder_name(path));
    json_t *problem =
        json_pack("{sI sI si ss}", "L", L, "walkers", walkers, "rounds", 7, "acceptance", "exp");
    json_t *job = json_pack("{ss si si ss ss so}", "type", "job", "job", 0, "device", 0, "workload",
                            "cudamuca", "unit", "flip", "problem", problem);
    json_t *timing = json_pack("{ss si si ss ss ss sI sf ss}", "type", "candidate", "id", 0, "job",
                               0, "phase", "final", "variant", "cudamuca", "status", "ok",
                               "walkers", walkers, "ns", ns, "clock", "host");
    return json_pack("[o o o o {ss si si} {ss ss ss} {ss sb}]", run, unknown_device(file, path),
                     job, timing, "type", "verdict", "job", 0, "winner", 0, "type", "warning",
                     "cause", "clock", "text", MB_STATS_CAVEAT, "type", "end", "complete", true);
}

json_t *mb_stats_records(const char *file, mb_error *error)
{
    g_autofree char *text = mb_read_text(file, LARGEST_FILE, error);
    if (!text)
        return NULL;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    double L = 0, walkers = 0, ns = 0;
    return read_number(lines, "L =", file, true, &L, error) &&
                   read_number(lines, "NUM_WORKERS =", file, true, &walkers, error) &&
                   read_number(lines, "Average time per spin flip:", file, false, &ns, error)
               ? as_records(file, (json_int_t)L, (json_int_t)walkers, ns)
               : NULL;
}

mb_results *mb_stats_read(const char *file, mb_error *error)
{
    json_auto_t *records = mb_stats_records(file, error);
    return records ? mb_results_from_records(file, records) : NULL;
}

const char *mb_stats_folder(const json_t *records)
{
    return mb_text(json_array_get(records, 0), "stats_folder");
}
