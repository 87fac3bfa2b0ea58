/* The `report` command, which rebuilds the tables, figures and page of result folders. */
#include "bench/cli/command.h"
#include "bench/folders/folder.h"

#include "bench/report/pages/simulation_report.h"
#include "bench/report/pages/tuning_report.h"
#include "bench/text/escape.h"

static int columns;

static const GOptionEntry options[] = {
    {"columns", 0, 0, G_OPTION_ARG_INT, &columns,
     "Size every figure for one or two columns of a journal's page", "1|2"},
    {0},
};

static bool report_simulation(const char *own, const char *out, mb_error *error)
{
    const char *folder = out ? out : own;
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
    return mb_report(results, folder, columns, error);
}

static bool run(const mb_arguments *arguments, mb_error *error)
{
    if (columns < 0 || columns > 2)
        return mb_refuse(error, "--columns is %d" MB_REMEDY "Give 1 or 2", columns);
    g_autoptr(GPtrArray) tunings = g_ptr_array_new();
    for (char **path = arguments->words; *path; path++) {
        if (!mb_simulation_folder(*path))
            g_ptr_array_add(tunings, *path);
        else if (arguments->out && arguments->word_count > 1)
            return mb_refuse(error,
                             "%s is a simulation, which has a page to itself" MB_REMEDY
                             "Leave out --out, or report it alone",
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
    .unused_options = MB_DEVICE | MB_SET,
    .run = run,
};
