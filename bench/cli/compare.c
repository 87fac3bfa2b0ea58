/* The `compare` command, which compares the times of two runs. */
#include "bench/cli/command.h"

#include "bench/report/data/cudamuca_stats.h"
#include "bench/report/data/filter.h"
#include "bench/report/pages/comparison_report.h"

static struct {
    char *limit, *noise, *size;
} given_options;

static const GOptionEntry options[] = {
    {"fail-slower", 0, 0, G_OPTION_ARG_FILENAME, &given_options.limit,
     "Exit 1 if a winner of A is broken, missing or this much slower in B; 3 if it cannot tell",
     "5%"},
    {"noise", 0, 0, G_OPTION_ARG_FILENAME, &given_options.noise,
     "How far two runs of the same thing differ, 19 times in 20; estimated if not given", "3%"},
    {"L", 'L', 0, G_OPTION_ARG_FILENAME, &given_options.size, "Only this lattice size", "L"},
    {0},
};

typedef struct {
    mb_results *results;
    GPtrArray *jobs;
} side;

static void clear_side(side *one)
{
    g_clear_pointer(&one->jobs, g_ptr_array_unref);
    mb_results_free(one->results);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(side, clear_side)

/* A pipe is a stats.dat. One alone names no device and few settings, so only -L narrows it. */
static bool read_side(const char *word, const mb_filter *filter, side *one, mb_error *error)
{
    const bool piped = g_file_test(word, G_FILE_TEST_EXISTS) &&
                       !g_file_test(word, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR);
    one->results =
        piped ? mb_stats_read(word, error) : mb_results_read((const char *[]){word, NULL}, error);
    if (!one->results)
        return false;
    const mb_result_source *first = one->results->origins->pdata[0];
    mb_filter own = first->stats && !first->merged ? (mb_filter){.L = filter->L} : *filter;
    own.tuned_only = false;
    one->jobs = mb_filter_jobs(&own, one->results, error);
    return one->jobs != NULL;
}

static bool run(const mb_arguments *arguments, mb_error *error)
{
    mb_thresholds thresholds;
    g_auto(mb_filter) filter = {0};
    g_auto(side) a = {0};
    g_auto(side) b = {0};
    return mb_thresholds_read(given_options.limit, given_options.noise, &thresholds, error) &&
           mb_filter_parse(arguments, given_options.size, &filter, error) &&
           read_side(arguments->words[0], &filter, &a, error) &&
           read_side(arguments->words[1], &filter, &b, error) &&
           mb_compare_runs(&(mb_compared_run){a.results, a.jobs},
                           &(mb_compared_run){b.results, b.jobs}, thresholds, arguments->out,
                           error);
}

const mb_command mb_command_compare = {
    .name = "compare",
    .usage = "A B",
    .summary = "Compare two runs, or a run and a cudamuca stats.dat",
    .options = options,
    .min_words = 2,
    .max_words = 2,
    .run = run,
};
