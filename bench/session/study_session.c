#include "bench/session/study_session.h"

#include "bench/folders/study_folder.h"
#include "bench/session/simulation_record.h"
#include "bench/session/study_listing.h"
#include "bench/text/prose.h"

static void clear_run(void *data)
{
    mb_study_run *run = data;
    mb_config_free(run->config);
    json_decref(run->varied);
    g_free(run->label);
}

void mb_study_session_clear(mb_study_session *study)
{
    if (study->runs)
        g_array_unref(study->runs);
    if (study->shared.offers)
        g_array_unref(study->shared.offers);
    json_decref(study->listing);
    mb_folder_release(study->folder);
}

static const mb_study_run *run_at(const mb_study_session *study, size_t i)
{
    return &g_array_index(study->runs, mb_study_run, i);
}

static bool claim(mb_study_session *study, const char *out, bool resume, mb_error *error)
{
    study->folder = mb_folder_claim(out, study->config->name, MB_STUDY_FILE, resume, error);
    study->shared.folder = study->folder ? study->folder->path : NULL;
    return study->folder != NULL;
}

static bool refuse_single_run(const mb_study_session *study, const char *folder, mb_error *error)
{
    json_auto_t *record = mb_simulation_record_read(folder, NULL);
    json_auto_t *listing = mb_study_listing(study->config, NULL);
    json_auto_t *problem = json_copy(json_array_get(study->config->problems, 0));
    json_object_update(problem, json_object_get(record, "problem"));
    return mb_refuse(error,
                     "%s holds a single run, and the config lists several" MB_REMEDY
                     "Choose another folder%s. If you first move the run there, as the subfolder "
                     "%s, it becomes part of the study",
                     folder, mb_phrase->folder_option, mb_study_listing_enter(listing, problem));
}

/* A damaged listing is made anew, as a damaged record is. */
static bool begin_listing(mb_study_session *study, mb_error *error)
{
    const mb_config *config = study->config;
    const char *folder = study->shared.folder;
    mb_error cause = {0};
    json_auto_t *earlier =
        folder && study->folder->resumed ? mb_study_folder_read(folder, &cause) : NULL;
    if (g_str_equal(cause.key, "format"))
        return mb_error_copy(error, &cause);
    if (earlier && !mb_is(earlier, "workload", config->workload->name))
        return mb_refuse(
            error, "%s holds a study of %.80s, not of %s" MB_REMEDY "Choose another folder%s",
            folder, mb_text(earlier, "workload"), config->workload->name, mb_phrase->folder_option);
    study->listing = mb_study_listing(config, earlier);
    return true;
}

static int smaller_first(const void *left, const void *right)
{
    const int64_t a = mb_int(((const mb_study_run *)left)->varied, "L");
    const int64_t b = mb_int(((const mb_study_run *)right)->varied, "L");
    return (a > b) - (a < b);
}

static bool list_runs(mb_study_session *study, mb_error *error)
{
    study->runs = g_array_new(FALSE, FALSE, sizeof(mb_study_run));
    g_array_set_clear_func(study->runs, clear_run);
    size_t i = 0;
    json_t *problem = NULL;
    json_array_foreach (study->config->problems, i, problem) {
        mb_study_run run = {mb_config_of_problem(study->config, i, error),
                            mb_study_listing_enter(study->listing, problem),
                            .varied = mb_study_listing_varied(study->listing, problem)};
        run.label = mb_assignments(run.varied, NULL);
        g_array_append_val(study->runs, run);
        if (!run.config)
            return false;
    }
    g_array_sort(study->runs, smaller_first); /* it is stable */
    return true;
}

/* Without a `folder`, only what needs none is checked. */
static bool open_session(mb_study_session *study, const char *folder, mb_session *session,
                         mb_error *error)
{
    const bool resume = study->resume && folder && g_file_test(folder, G_FILE_TEST_EXISTS);
    session->ranks = study->ranks;
    session->study = &study->shared;
    session->to_resume = resume ? folder : NULL;
    const bool planned = mb_session_plan(session, error);
    session->to_resume = NULL;
    if (!planned || !folder)
        return planned && mb_session_restore(session, false, error);
    return mb_session_open(session, folder, resume && mb_folder_run(folder), error) &&
           mb_simulation_check_folder(session, study->workloads, error);
}

bool mb_study_session_open_run(mb_study_session *study, const mb_study_run *run,
                               mb_session *session, mb_error *error)
{
    g_autofree char *folder = g_build_filename(study->folder->path, run->name, NULL);
    session->config = run->config;
    session->listener = study->listener;
    return open_session(study, folder, session, error);
}

/* All that decides a run's results, as text. */
static char *settings_text(const mb_run *run)
{
    json_auto_t *problem = json_copy(run->problem);
    json_auto_t *settings = json_copy(run->settings);
    if (run->method->drop_unused)
        run->method->drop_unused(run->typed_problem, run->typed_settings, problem, settings);
    json_auto_t *both = json_pack("[OO]", problem, settings);
    return mb_json_text(both);
}

static bool refuse_twins(const mb_study_run *first, const mb_study_run *second, mb_error *error)
{
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach (first->varied, key, value)
        if (!json_equal(value, json_object_get(second->varied, key)))
            break;
    mb_refuse(error,
              "problem.%s" MB_CAUSE "this would be the same run as %s, since other settings decide "
              "the value" MB_REMEDY "Give one value",
              key, first->label);
    return mb_config_locate(second->config, error);
}

/* What the session has to say, it says when its turn comes. `seen` has the runs so far, by their
 * settings_text. */
static bool check_run(mb_study_session *study, const mb_study_run *run, GHashTable *seen,
                      mb_error *error)
{
    const mb_listener silent = {.stop = study->listener->stop, .guard = study->listener->guard};
    g_auto(mb_session) session = {run->config, .listener = &silent};
    g_autofree char *folder =
        study->folder ? g_build_filename(study->folder->path, run->name, NULL) : NULL;
    if (!open_session(study, folder && g_file_test(folder, G_FILE_TEST_EXISTS) ? folder : NULL,
                      &session, error))
        return false;
    char *settings = settings_text(session.run);
    const mb_study_run *twin = g_hash_table_lookup(seen, settings);
    g_hash_table_insert(seen, settings, (void *)run);
    return !twin || refuse_twins(twin, run, error);
}

/* A run that cannot resume, perhaps for want of its checkpoint, need not hold up the others. */
static bool refuse_run(const mb_study_session *study, const mb_study_run *run, mb_error *error)
{
    g_autofree char *folder = study->folder && study->resume
                                  ? g_build_filename(study->folder->path, run->name, NULL)
                                  : NULL;
    if (folder && mb_simulation_folder(folder))
        mb_error_add_remedy(error, "If the lists under `problem` leave this run out, it stays as "
                                   "it is, and in the analysis");
    return mb_error_prefix(error, "%s: ", run->label);
}

static bool check_runs(mb_study_session *study, mb_error *error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < study->runs->len; i++)
        if (!check_run(study, run_at(study, i), seen, error))
            return refuse_run(study, run_at(study, i), error);
    return true;
}

static void announce_left_out(const mb_study_session *study)
{
    g_autoptr(GPtrArray) left_out = g_ptr_array_new();
    const json_t *names = json_object_get(study->listing, "runs");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        g_autofree char *folder = g_build_filename(study->folder->path, name, NULL);
        bool wanted = false;
        for (guint j = 0; j < study->runs->len; j++)
            wanted |= g_str_equal(run_at(study, j)->name, name);
        if (!wanted && mb_simulation_folder(folder))
            g_ptr_array_add(left_out, (char *)name);
    }
    g_autoptr(GString) text = g_string_new("");
    mb_append_list(text,
                   "Not listed now, but kept unchanged and analysed with the rest: ", left_out);
    if (text->len)
        mb_notify(study->listener->notices, "%s", text->str);
}

/* Such runs would share their random numbers, and each would be reweighted and fitted alone. */
static bool check_betas(const mb_config *config, mb_error *error)
{
    const json_t *betas = json_object_get(json_object_get(config->values, "problem"), "beta");
    if (json_array_size(betas) < 2)
        return true;
    mb_refuse(error, "problem.beta" MB_CAUSE "a simulation takes one value here" MB_REMEDY
                     "List the temperatures under simulation.betas");
    return mb_config_locate(config, error);
}

/* A new folder is made only once the runs have passed their checks. */
bool mb_study_session_open(mb_study_session *study, const char *out, mb_error *error)
{
    if (!check_betas(study->config, error))
        return false;
    const bool exists = out && g_file_test(out, G_FILE_TEST_EXISTS);
    if (exists && study->resume && g_strcmp0(mb_folder_run(out), MB_SIMULATION_FILE) == 0)
        return refuse_single_run(study, out, error);
    if ((exists && !claim(study, out, study->resume, error)) || !begin_listing(study, error) ||
        !list_runs(study, error) || !check_runs(study, error) ||
        (!exists && !claim(study, out, false, error)))
        return false;
    announce_left_out(study);
    return mb_study_folder_store(study->folder->path, study->listing,
                                 study->listener->file_warnings, error);
}

/* As text, since a record rounds the last digits of a real. */
static bool same_as_recorded(const json_t *ours, const json_t *recorded)
{
    g_autofree char *a = mb_json_text(ours), *b = mb_json_text(recorded);
    return g_str_equal(a, b);
}

bool mb_study_session_keep_record(const mb_session *session)
{
    static const mb_setting neutral[] = {MB_RUN_SETTINGS};
    json_t *record = session->record;
    json_auto_t *earlier = mb_simulation_record_read(session->folder->path, NULL);
    if (session->sampled || !earlier || mb_is(earlier, "status", "unfinished"))
        return false;
    const json_t *recorded = json_object_get(earlier, "simulation");
    json_auto_t *settings = json_copy(json_object_get(record, "simulation"));
    for (size_t i = 0; i < G_N_ELEMENTS(neutral); i++)
        if (!g_str_equal(neutral[i].name, "lattices")) /* it changes the run's files and page */
            mb_json_copy_member(settings, recorded, neutral[i].name);
    if (!same_as_recorded(settings, recorded) ||
        !same_as_recorded(json_object_get(record, "problem"), json_object_get(earlier, "problem")))
        return false;
    json_object_set(record, "simulation", settings);
    mb_json_copy_member(record, earlier, "config_name");
    mb_json_copy_member(record, earlier, "config_text");
    return true;
}
