/* The `merge` command, which makes one result of independent simulations. */
#include "bench/cli/command.h"
#include "bench/folders/study_folder.h"
#include "bench/merging/mergeable_runs.h"
#include "bench/merging/merged_findings.h"
#include "bench/merging/merged_record.h"
#include "bench/report/pages/simulation_report.h"
#include "bench/report/pages/study_report.h"
#include "bench/session/simulation_record.h"
#include "bench/text/escape.h"
#include "engine/base/files.h"

static gboolean no_figures;

static const GOptionEntry options[] = {
    {"no-figures", 0, 0, G_OPTION_ARG_NONE, &no_figures,
     "Leave the figures and the page to 'muca-bench report'", NULL},
    {0},
};

/* The runs of one problem, and what comes of them. */
typedef struct {
    char *name;      /* of its subfolder in a study */
    GPtrArray *runs; /* of mb_finished_run */
    const mb_method_report *method;
    mb_findings *findings;
    json_t *record;
    mb_folder *folder; /* that subfolder */
} merged_run;

static void free_merged(void *data)
{
    merged_run *merged = data;
    g_free(merged->name);
    g_ptr_array_unref(merged->runs);
    mb_findings_free(merged->findings);
    json_decref(merged->record);
    mb_folder_release(merged->folder);
    g_free(merged);
}

static mb_finished_runs runs_of(const merged_run *merged)
{
    return (mb_finished_runs){(mb_finished_run *const *)merged->runs->pdata, merged->runs->len};
}

static const mb_finished_run *first_run(const GPtrArray *problems, guint index)
{
    return runs_of(problems->pdata[index]).at[0];
}

static int64_t size_of(const mb_finished_run *run)
{
    return mb_int(mb_first_settings(run, "problem"), "L");
}

/* Only the first study may bring a second problem of one size, or another model. */
static bool check_new_problem(const GPtrArray *problems, const mb_finished_run *run,
                              mb_error *error)
{
    const mb_finished_run *kindred = NULL;
    for (guint i = 0; i < problems->len; i++) {
        const mb_finished_run *other = first_run(problems, i);
        if (!mb_check_same_problem(other, run, true, NULL))
            continue;
        if (size_of(other) == size_of(run))
            return mb_check_same_problem(other, run, false, error);
        kindred = other;
    }
    return kindred || !problems->len ||
           mb_check_same_problem(first_run(problems, 0), run, true, error);
}

static char *unused_name(const GPtrArray *problems, const char *wanted)
{
    for (guint number = 1;; number++) {
        g_autofree char *name =
            number > 1 ? g_strdup_printf("%s-%u", wanted, number) : g_strdup(wanted);
        guint i = 0;
        while (i < problems->len && !g_str_equal(((merged_run *)problems->pdata[i])->name, name))
            i++;
        if (i == problems->len)
            return g_steal_pointer(&name);
    }
}

static bool add_run(GPtrArray *problems, const char *folder, bool in_study, bool first,
                    mb_error *error)
{
    g_autoptr(mb_finished_run) run = mb_finished_run_read(folder, error);
    if (!run)
        return false;
    guint index = 0;
    while (index < problems->len &&
           !mb_check_same_problem(first_run(problems, index), run, false, NULL))
        index++;
    if (index == problems->len) {
        if (!first && !check_new_problem(problems, run, error))
            return false;
        g_autofree char *name = in_study ? g_path_get_basename(folder)
                                         : g_strdup_printf("L%lld", (long long)size_of(run));
        merged_run *merged = g_new(merged_run, 1);
        *merged = (merged_run){
            unused_name(problems, name),
            .runs = g_ptr_array_new_with_free_func((GDestroyNotify)mb_finished_run_free)};
        g_ptr_array_add(problems, merged);
    }
    g_ptr_array_add(((merged_run *)problems->pdata[index])->runs, g_steal_pointer(&run));
    return true;
}

static bool add_study(GPtrArray *problems, const char *folder, mb_error *error)
{
    const bool first = problems->len == 0;
    json_auto_t *study = mb_study_folder_read(folder, error);
    g_auto(GStrv) runs = study ? mb_study_folder_runs(folder, error) : NULL;
    if (!runs)
        return false;
    if (g_strv_length(runs) < json_array_size(json_object_get(study, "runs")))
        return mb_refuse(error,
                         "%s is an unfinished study" MB_REMEDY
                         "Continue it with simulate --resume, or name its finished subfolders",
                         folder);
    for (char **run = runs; *run; run++)
        if (!add_run(problems, *run, true, first, error))
            return false;
    return true;
}

static bool add_input(GPtrArray *problems, const char *folder, mb_error *error)
{
    if (mb_study_folder(folder))
        return add_study(problems, folder, error);
    if (mb_simulation_folder(folder))
        return add_run(problems, folder, false, false, error);
    return mb_refuse(error,
                     "%s is not the folder of a simulation or a study" MB_REMEDY
                     "Name folders that simulate has written. To join tuning runs, use report",
                     folder);
}

/* Whether `path`, which need not exist, is the folder or lies in it. Links are followed. */
static bool lies_in(const char *path, const char *folder)
{
    g_autofree char *parent = g_path_get_dirname(path);
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return !g_str_equal(parent, path) && lies_in(parent, folder);
    g_autofree char *above = g_build_filename(path, "..", NULL);
    return mb_same_file(path, folder) || (!mb_same_file(path, above) && lies_in(above, folder));
}

static bool check_out(const char *out, char *const *inputs, mb_error *error)
{
    for (; *inputs; inputs++)
        if (lies_in(out, *inputs))
            return mb_refuse(error,
                             "%s is within the input %s, which must stay as it is" MB_REMEDY
                             "Give --out a new folder elsewhere",
                             out, *inputs);
    return true;
}

static int by_size(const void *a, const void *b)
{
    const int64_t first = size_of(runs_of(*(merged_run *const *)a).at[0]);
    const int64_t second = size_of(runs_of(*(merged_run *const *)b).at[0]);
    return (first > second) - (first < second);
}

static bool merge_all(GPtrArray *problems, mb_error *error)
{
    guint most = 0;
    for (guint i = 0; i < problems->len; i++) {
        merged_run *merged = problems->pdata[i];
        most = MAX(most, merged->runs->len);
        g_autoptr(mb_stored_run) first =
            mb_stored_run_read(first_run(problems, i)->folder, "", error);
        if (!first || !mb_check_independent(runs_of(merged), error))
            return false;
        merged->method = first->method;
    }
    if (most < 2)
        return mb_refuse(error, "no two of these runs have the same size and model" MB_REMEDY
                                "Name runs with different seeds. To join sizes, use report");
    g_ptr_array_sort(problems, by_size);
    for (guint i = 0; i < problems->len; i++) {
        merged_run *merged = problems->pdata[i];
        merged->findings = mb_merge_findings(runs_of(merged), mb_standard_error, error);
        if (!merged->findings)
            return false;
        merged->record = mb_merged_record(runs_of(merged), merged->method, merged->findings);
    }
    return true;
}

static bool publish(const merged_run *merged, const char *folder, mb_error *error)
{
    if (!mb_simulation_store(folder, merged->record, merged->findings, mb_standard_error, error))
        return false;
    mb_simulation_print(merged->method, merged->record, merged->findings);
    (void)fflush(stdout);
    const json_t *warnings = merged->findings->warnings;
    for (size_t i = 0; i < json_array_size(warnings); i++)
        mb_notice("warning: %s", json_string_value(json_array_get(warnings, i)));
    const json_t *left = json_object_get(merged->findings->summary, "not_merged");
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(left); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               json_string_value(json_array_get(left, i)));
    if (names->len)
        mb_notice("these files are not merged, and stay with each run: %s", names->str);
    return no_figures || mb_simulation_report(folder, folder, 0, 0, error);
}

static bool publish_study(const GPtrArray *problems, const char *folder, mb_error *error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (guint i = 0; i < problems->len; i++) {
        merged_run *merged = problems->pdata[i];
        g_autofree char *path = g_build_filename(folder, merged->name, NULL);
        merged->folder = mb_folder_claim(path, NULL, NULL, false, error);
        if (!merged->folder)
            return false;
        g_ptr_array_add(names, merged->name);
        g_ptr_array_add(paths, merged->folder->path);
    }
    g_ptr_array_add(names, NULL);
    g_ptr_array_add(paths, NULL);
    for (guint i = 0; i < problems->len; i++) {
        if (!publish(problems->pdata[i], paths->pdata[i], error))
            return false;
        putchar('\n');
    }
    const json_t *record = first_run(problems, 0)->record;
    return mb_study_folder_write(folder, mb_text(record, "config_name"),
                                 mb_text(record, "workload"), (const char *const *)names->pdata,
                                 error) &&
           mb_study_report((const char *const *)paths->pdata, folder,
                           (mb_study_report_options){.tables_only = no_figures}, error);
}

static bool run(const mb_arguments *arguments, mb_error *error)
{
    static mb_phrases phrases;
    phrases = *mb_phrase;
    phrases.resume = "continue each run with --resume before you merge them again";
    mb_phrase = &phrases;
    if (!arguments->out)
        return mb_refuse(error,
                         "the merged run needs a folder" MB_REMEDY "Name a new one with --out");
    g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(free_merged);
    for (char **word = arguments->words; *word; word++)
        if (!add_input(problems, *word, error))
            return false;
    if (!check_out(arguments->out, arguments->words, error) || !merge_all(problems, error))
        return false;
    g_autoptr(mb_folder) folder = mb_folder_claim(arguments->out, NULL, NULL, false, error);
    if (!folder || !(problems->len > 1 ? publish_study(problems, folder->path, error)
                                       : publish(problems->pdata[0], folder->path, error)))
        return false;
    mb_notice("the merged results are in %s", folder->path);
    for (guint i = 0; i < problems->len; i++) {
        const merged_run *merged = problems->pdata[i];
        if (!merged->findings->failure.fault)
            continue;
        mb_error_copy(error, &merged->findings->failure);
        return merged->folder && mb_error_prefix(error, "%s: ", merged->folder->path);
    }
    return true;
}

const mb_command mb_command_merge = {
    .name = "merge",
    .usage = "DIR... --out NEW",
    .summary = "Make one result of simulations with different seeds",
    .options = options,
    .unused_options = MB_DEVICE | MB_SET,
    .min_words = 1,
    .max_words = -1,
    .run = run,
};
