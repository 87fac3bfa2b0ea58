/* The `report` command, which rebuilds the tables, figures and pages of result folders. */
#include "bench/cli/command.h"
#include "bench/folders/folder.h"
#include "bench/folders/study_folder.h"
#include "bench/report/data/filter.h"
#include "bench/report/data/inputs.h"
#include "bench/report/pages/simulation_folders.h"
#include "bench/report/pages/tuning_report.h"
#include "engine/base/files.h"

static struct {
    int columns;
    char *sizes;
    mb_score_options scoring;
} given_options;

static const GOptionEntry options[] = {
    {"columns", 0, 0, G_OPTION_ARG_INT, &given_options.columns,
     "Size every figure for one or two columns of a journal's page", "1|2"},
    {"L", 'L', 0, G_OPTION_ARG_FILENAME, &given_options.sizes, "Only these lattice sizes",
     "8,16,32"},
    {"reference", 0, 0, G_OPTION_ARG_FILENAME, &given_options.scoring.reference,
     "Score a suite against this device or folder; the first if not given", "DEVICE"},
    {"weight", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given_options.scoring.weights,
     "Give a suite's entry this weight in place of 1", "ENTRY=W"},
    {"price", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given_options.scoring.prices,
     "Set this price against a device's score", "DEVICE=P"},
    {0},
};

/* One input stays in its own folder, unless it has a label or is cudamuca's. Release with g_free.
 */
static char *default_folder(const mb_results *results, const char *const *words)
{
    const mb_result_source *first = results->origins->pdata[0];
    bool alone = !first->stats || first->merged;
    for (guint i = 1; i < results->origins->len; i++)
        alone &= g_str_equal(((mb_result_source *)results->origins->pdata[i])->file, first->file);
    for (; *words; words++)
        alone &= mb_input_path(*words) == *words;
    return alone ? g_path_get_dirname(first->file) : g_strdup("results/report");
}

static bool report_filtered(const mb_results *results, const mb_filter *filter, const char *folder,
                            mb_error *error)
{
    for (guint i = 0; i < results->origins->len; i++) {
        const mb_result_source *origin = results->origins->pdata[i];
        g_autofree char *own = g_path_get_dirname(origin->file);
        if ((!origin->stats || origin->merged) && mb_same_file(own, folder))
            return mb_refuse(error,
                             "%s is an input, and a filtered report must not replace its whole "
                             "one" MB_REMEDY "Give --out another folder",
                             folder);
    }
    g_autoptr(mb_results) chosen = mb_filter_results(filter, results, error);
    return chosen &&
           mb_report(chosen, folder, given_options.columns, &given_options.scoring, error);
}

/* A job array leaves its simulations in a folder that is no study. */
static bool suggest_subfolders(const char *folder, mb_error *error)
{
    g_autoptr(GDir) listing = mb_folder_run(folder) ? NULL : g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (mb_simulation_folder(path))
            return mb_error_add_remedy(error, "To join the simulations in %s, name their folders",
                                       folder);
    }
    return false;
}

/* `words` ends with NULL. */
static bool report_tuning(const char *const *words, const mb_filter *filter, const char *out,
                          mb_error *error)
{
    g_autoptr(mb_results) results = mb_results_read(words, error);
    if (!results)
        return !words[1] && suggest_subfolders(mb_input_path(*words), error);
    if (mb_filter_narrows(filter))
        return report_filtered(results, filter, out ? out : "results/report-filtered", error);
    g_autofree char *folder = out ? g_strdup(out) : default_folder(results, words);
    return mb_report(results, folder, given_options.columns, &given_options.scoring, error);
}

static bool run(const mb_arguments *arguments, mb_error *error)
{
    if (given_options.columns < 0 || given_options.columns > 2)
        return mb_refuse(error, "--columns is %d" MB_REMEDY "Give 1 or 2", given_options.columns);
    g_auto(mb_filter) filter = {0};
    if (!mb_filter_parse_sizes(arguments, given_options.sizes, &filter, error))
        return false;
    filter.tuned_only = false;
    g_autoptr(GPtrArray) tunings = g_ptr_array_new();
    g_autoptr(GPtrArray) simulations = g_ptr_array_new();
    for (char **word = arguments->words; *word; word++) {
        const char *path = mb_input_path(*word);
        g_ptr_array_add(mb_simulation_folder(path) || mb_study_folder(path) ? simulations : tunings,
                        *word);
    }
    g_ptr_array_add(tunings, NULL);
    g_ptr_array_add(simulations, NULL);
    const char *const *tuned = (const char *const *)tunings->pdata;
    const char *const *simulated = (const char *const *)simulations->pdata;
    if (*tuned && *simulated && arguments->out)
        return mb_refuse(
            error,
            "%s holds a simulation and %s does not, so they cannot share a page" MB_REMEDY
            "Leave out --out, or report them one after the other",
            mb_input_path(*simulated), mb_input_path(*tuned));
    return (!*simulated || mb_report_simulations(simulated, &filter, arguments->out,
                                                 given_options.columns, error)) &&
           (!*tuned || report_tuning(tuned, &filter, arguments->out, error));
}

const mb_command mb_command_report = {
    .name = "report",
    .usage = "[LABEL=]DIR...",
    .summary = "Make the tables, figures and reports of runs and of cudamuca's stats.dat",
    .options = options,
    .min_words = 1,
    .max_words = -1,
    .run = run,
};
