#include "bench/report/data/cudamuca_stats.h"

#include "engine/base/text.h"
#include "engine/tune/records/journal.h"

#include <math.h>
#include <string.h>

enum { LARGEST_FILE = 1 << 20 };

char *mb_stats_file(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return g_str_has_suffix(path, ".jsonl") || !g_file_test(path, G_FILE_TEST_EXISTS)
                   ? NULL
                   : g_strdup(path);
    g_autofree char *journal = g_build_filename(path, MB_JOURNAL_FILE, NULL);
    g_autofree char *stats = g_build_filename(path, "stats.dat", NULL);
    return !g_file_test(journal, G_FILE_TEST_EXISTS) && g_file_test(stats, G_FILE_TEST_EXISTS)
               ? g_steal_pointer(&stats)
               : NULL;
}

/* The positive number that follows `label` at the start of a line, or NaN. */
static double number_after(char *const *lines, const char *label)
{
    for (; *lines; lines++) {
        if (!g_str_has_prefix(*lines, label))
            continue;
        char *end = NULL;
        double value = g_ascii_strtod(*lines + strlen(label), &end);
        return value > 0 && value < 1e12 && (!*end || g_ascii_isspace(*end)) ? value : NAN;
    }
    return NAN;
}

/* cudamuca always draws seven rounds, and accepts by exp. */
static json_t *as_records(json_int_t L, json_int_t walkers, double ns)
{
    json_t *problem =
        json_pack("{sI sI si ss}", "L", L, "walkers", walkers, "rounds", 7, "acceptance", "exp");
    json_t *device =
        json_pack("{ss si s{ss}}", "type", "device", "device", 0, "info", "label", "cudamuca");
    json_t *job = json_pack("{ss si si ss ss so}", "type", "job", "job", 0, "device", 0, "workload",
                            "cudamuca", "unit", "flip", "problem", problem);
    json_t *timing = json_pack("{ss si si ss sI sf ss}", "type", "candidate", "id", 0, "job", 0,
                               "status", "ok", "walkers", walkers, "ns", ns, "clock", "host");
    return json_pack("[{ss} o o o {ss si si} {ss sb}]", "type", "run", device, job, timing, "type",
                     "verdict", "job", 0, "winner", 0, "type", "end", "complete", true);
}

mb_results *mb_stats_read(const char *file, mb_error *error)
{
    static const char *const labels[] = {"L =", "NUM_WORKERS =", "Average time per spin flip:"};
    g_autofree char *text = mb_read_text(file, LARGEST_FILE, error);
    if (!text)
        return NULL;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    double values[G_N_ELEMENTS(labels)];
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
        values[i] = number_after(lines, labels[i]);
        if (isnan(values[i])) {
            mb_refuse(error,
                      "%s has no line '%s <number>'" MB_REMEDY "Give a result folder, a .jsonl "
                      "journal, or the stats.dat of a cudamuca run that finished",
                      file, labels[i]);
            return NULL;
        }
    }
    json_auto_t *records = as_records((json_int_t)values[0], (json_int_t)values[1], values[2]);
    return mb_results_from_records(file, records);
}
