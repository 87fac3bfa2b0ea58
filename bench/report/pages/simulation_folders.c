#include "bench/report/pages/simulation_folders.h"

#include "bench/folders/report_folder.h"
#include "bench/folders/study_folder.h"
#include "bench/report/data/inputs.h"
#include "bench/report/pages/simulation_report.h"
#include "bench/report/pages/study_report.h"
#include "bench/session/simulation_record.h"
#include "bench/text/escape.h"

/* Not results/report, whose merged.json may be all that is left of some tuning runs. */
#define JOINED_FOLDER "results/report-study"

static bool announce(const char *folder)
{
    mb_notice("tables and figures are in %s; open report.html there", folder);
    return true;
}

static void name_absent_runs(const char *folder)
{
    json_auto_t *listing = mb_study_folder_read(folder, NULL);
    const json_t *names = json_object_get(listing, "runs");
    for (size_t i = 0; i < json_array_size(names); i++) {
        g_autofree char *run =
            g_build_filename(folder, json_string_value(json_array_get(names, i)), NULL);
        if (!mb_simulation_folder(run))
            mb_notice("%s has not begun or is gone, and is left out; simulate --resume runs it",
                      run);
    }
}

/* The folders of the runs that a simulation or a study has, which are at least one. */
static char **runs_in(const char *folder, mb_error *error)
{
    if (!mb_study_folder(folder) || mb_simulation_folder(folder))
        return g_strdupv((char *[]){(char *)folder, NULL});
    g_auto(GStrv) runs = mb_study_folder_runs(folder, error);
    if (runs && !*runs)
        mb_refuse(error,
                  "no run of the study in %s has begun" MB_REMEDY "Continue with simulate --resume",
                  folder);
    else if (runs)
        name_absent_runs(folder);
    return runs && *runs ? g_steal_pointer(&runs) : NULL;
}

/* The pages of one folder as it is, in `out` or else in place. */
static bool rebuild(const char *folder, const char *out, int columns, mb_error *error)
{
    const char *target = out ? out : folder;
    if (mb_simulation_folder(folder))
        return mb_simulation_report(folder, target, columns, 0, error) && announce(target);
    g_autofree char *listing = g_build_filename(folder, MB_STUDY_FILE, NULL);
    g_auto(GStrv) runs = runs_in(folder, error);
    if (!runs || !mb_report_folder_check(target, listing, error))
        return false;
    for (char **run = runs; !out && *run; run++)
        if (!mb_simulation_report(*run, *run, columns, 0, error))
            return false;
    return mb_study_report((const char *const *)runs, target,
                           (mb_study_report_options){.columns = columns}, error) &&
           announce(target);
}

/* Add those of a word's runs that pass the filter, each with the word's label. `sizes` gets their
 * sizes. */
static bool add_runs(const char *word, const mb_filter *filter, GPtrArray *chosen, json_t *sizes,
                     mb_error *error)
{
    const char *path = mb_input_path(word);
    g_autofree char *label = g_strndup(word, (size_t)(path - word));
    g_auto(GStrv) runs = runs_in(path, error);
    for (char **run = runs; run && *run; run++) {
        json_auto_t *record = mb_simulation_record_read(*run, error);
        if (!record)
            return false;
        const json_t *problem = json_object_get(record, "problem");
        const int64_t L = mb_int(problem, "L");
        if (!mb_filter_problem(filter, mb_text(record, "workload"), problem, L))
            continue;
        g_ptr_array_add(chosen, g_strconcat(label, *run, NULL));
        json_array_append_new(sizes, json_integer(L));
    }
    return runs != NULL;
}

static void name_missing_sizes(const json_t *wanted, const json_t *found)
{
    for (size_t i = 0; i < json_array_size(wanted); i++) {
        bool missing = true;
        for (size_t j = 0; j < json_array_size(found); j++)
            missing &= !json_equal(json_array_get(wanted, i), json_array_get(found, j));
        if (missing)
            mb_notice("no chosen run has L=%lld",
                      (long long)json_integer_value(json_array_get(wanted, i)));
    }
}

static bool join(const char *const *words, const mb_filter *filter, const char *out, int columns,
                 mb_error *error)
{
    g_autoptr(GPtrArray) chosen = g_ptr_array_new_with_free_func(g_free);
    json_auto_t *sizes = json_array();
    for (const char *const *word = words; *word; word++)
        if (!add_runs(*word, filter, chosen, sizes, error))
            return false;
    if (chosen->len == 0)
        return mb_refuse(error, "none of these simulations passes -L and --set" MB_REMEDY
                                "Give values that their " MB_SIMULATION_FILE " has");
    name_missing_sizes(filter->sizes, sizes);
    g_ptr_array_add(chosen, NULL);
    return mb_report_folder_check(out, NULL, error) &&
           mb_study_report((const char *const *)chosen->pdata, out,
                           (mb_study_report_options){.columns = columns}, error) &&
           announce(out);
}

bool mb_report_simulations(const char *const *words, const mb_filter *filter, const char *out,
                           int columns, mb_error *error)
{
    if (filter->device)
        return mb_refuse(error,
                         "%s holds a simulation, whose results belong to no device" MB_REMEDY
                         "Leave out --device",
                         mb_input_path(*words));
    bool plain = !mb_filter_narrows(filter);
    for (const char *const *word = words; *word; word++)
        plain &= mb_input_path(*word) == *word;
    if (plain && !words[1])
        return rebuild(*words, out, columns, error);
    if (!plain || out)
        return join(words, filter, out ? out : JOINED_FOLDER, columns, error);
    for (const char *const *word = words; *word; word++)
        if (!rebuild(*word, NULL, columns, error))
            return false;
    /* Such a command may name any folders at all, only to rebuild each. */
    mb_error refusal = {0};
    if (!join(words, filter, JOINED_FOLDER, columns, &refusal))
        mb_notice("the runs are not joined in one page: %s", refusal.text);
    return true;
}
