#include "bench/command.h"

#include "bench/report/escape.h"
#include "bench/report/report.h"
#include "bench/simulation/report.h"
#include "engine/tune/journal.h"

#include <sys/stat.h>

static int columns;

static const GOptionEntry options[] = {
    {"columns", 0, 0, G_OPTION_ARG_INT, &columns,
     "Size every figure for one or two columns of a journal's page", "1|2"},
    {0},
};

static bool same_file(const char *a, const char *b)
{
    struct stat left;
    struct stat right;
    return stat(a, &left) == 0 && stat(b, &right) == 0 && left.st_dev == right.st_dev &&
           left.st_ino == right.st_ino;
}

/* A folder that holds a run takes no report but that run's. `own` is its folder, or NULL. */
static bool check_target(const char *folder, const char *own, mb_error *error)
{
    g_autofree char *journal = g_build_filename(folder, MB_JOURNAL_FILE, NULL);
    bool taken = g_file_test(journal, G_FILE_TEST_EXISTS) || mb_simulation_folder(folder);
    return !taken || (own && same_file(folder, own)) ||
           mb_refuse(
               error,
               "%s holds a run of its own, whose tables would be replaced. Give --out another "
               "folder",
               folder);
}

static bool report_simulation(const char *own, const char *out, mb_error *error)
{
    const char *folder = out ? out : own;
    if (!check_target(folder, own, error))
        return false;
    (void)g_mkdir_with_parents(folder, 0777); /* writing reports the cause */
    if (!mb_simulation_report(own, folder, columns, 0, error))
        return false;
    mb_notice("tables and figures are in %s; open report.html there", folder);
    return true;
}

/* `paths` ends with NULL. */
static bool report_tuning(const char *const *paths, const char *out, mb_error *error)
{
    g_autoptr(mb_results) results = mb_results_read(paths, error);
    if (!results)
        return false;
    g_autofree char *own = g_file_test(paths[0], G_FILE_TEST_IS_DIR) ? g_strdup(paths[0])
                                                                     : g_path_get_dirname(paths[0]);
    bool several = results->origins->len > 1;
    const char *folder = out ? out : several ? "results/report" : own;
    return check_target(folder, several ? NULL : own, error) &&
           mb_report(results, folder, columns, error);
}

static bool run(const mb_arguments *arguments, mb_error *error)
{
    if (columns < 0 || columns > 2)
        return mb_refuse(error, "--columns is %d. Give 1 or 2", columns);
    g_autoptr(GPtrArray) tunings = g_ptr_array_new();
    for (char **path = arguments->words; *path; path++) {
        if (!mb_simulation_folder(*path))
            g_ptr_array_add(tunings, *path);
        else if (arguments->out && arguments->word_count > 1)
            return mb_refuse(error,
                             "%s is a simulation, which has a page to itself. Leave out --out, or "
                             "report it alone",
                             *path);
    }
    for (char **path = arguments->words; *path; path++)
        if (mb_simulation_folder(*path) && !report_simulation(*path, arguments->out, error))
            return false;
    g_ptr_array_add(tunings, NULL);
    return !tunings->pdata[0] ||
           report_tuning((const char *const *)tunings->pdata, arguments->out, error);
}

const mb_command mb_command_report = {
    .name = "report",
    .usage = "DIR...",
    .summary = "Rebuild the tables, figures and page of result folders",
    .options = options,
    .min_words = 1,
    .max_words = -1,
    .lacks = MB_DEVICE | MB_SET,
    .run = run,
};
