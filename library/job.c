/* Opening a job: its settings, its device and its listener. */
#include "library/job.h"

#include "bench/config/settings.h"
#include "bench/config/variants.h"
#include "engine/base/text.h"
#include "engine/base/version.h"

#include <string.h>

#define ORIGIN "settings"
#define DEFAULT_BUDGET "budget=12s"

enum { KEYS = 7 };

/* The keys of a config that make sense here, and then its sections. */
static const char *const names[] = {
    "devices",      "budget",  "evaluations", "search",     "search_seed", "compile_deadline",
    "run_deadline", "problem", "knobs",       "simulation", NULL};

const char *muca_version(void)
{
    return MB_VERSION;
}

static json_t *read_keys(const mb_node *root, mb_error *error)
{
    mb_setting table[KEYS + 1] = {0};
    for (const mb_setting *key = mb_config_keys; key->name; key++) {
        int index = mb_word_index(key->name, names);
        if (index >= 0)
            table[index] = *key;
    }
    return mb_section_check(root, "key", names, error)
               ? mb_section_read(table, root, false, root, error)
               : NULL;
}

static bool read_section(mb_config *config, const char *name, const mb_setting *table,
                         mb_error *error)
{
    const mb_node *root = config->document->root;
    const mb_node *section = mb_node_get(root, name);
    g_autofree const char **keys = mb_setting_names(table);
    g_autofree char *what = g_strconcat(name, " key", NULL);
    return mb_section_check(section, what, keys, error) &&
           json_object_set_new(config->values, name,
                               mb_section_read(table, section, false, root, error)) == 0;
}

static bool read_settings(muca_job *job, const char *const *settings, mb_error *error)
{
    const mb_user_model *model = job->model;
    mb_config *config = job->config = g_new0(mb_config, 1);
    config->name = g_strdup(model->workload.name);
    config->text = settings ? g_strjoinv("\n", (char **)settings) : g_strdup("");
    config->workload = &model->workload;
    config->space = json_deep_copy(model->space);
    mb_yaml *document = config->document = mb_yaml_new();
    document->root = mb_yaml_node(document, MB_NODE_MAP, ORIGIN, 0, NULL);
    bool ok = mb_yaml_assign(document, ORIGIN, DEFAULT_BUDGET, error);
    for (; ok && settings && *settings; settings++)
        ok = mb_yaml_assign(document, ORIGIN, *settings, error);
    config->values = ok ? read_keys(document->root, error) : NULL;
    if (!config->values || !read_section(config, "problem", mb_user_model_settings(model), error) ||
        !read_section(config, "simulation", model->workload.simulation->settings, error))
        return false;
    json_t *only =
        mb_variants_narrowing(config->space, mb_node_get(document->root, "knobs"), error);
    if (json_object_size(only) > 0)
        json_object_set(config->space, "only", only);
    json_object_set_new(config->values, "workload", json_string(config->name));
    return json_object_set_new(config->values, "knobs", only) == 0;
}

static bool resolve_problem(muca_job *job, mb_error *error)
{
    mb_config *config = job->config;
    json_t *given = json_copy(json_object_get(config->values, "problem"));
    job->given = json_pack("[o]", given);
    const json_t *settings = json_object_get(config->values, "simulation");
    json_t *problem = mb_user_model_resolve(job->model, given, error)
                          ? mb_simulated_problem(config->workload, given, settings, error)
                          : NULL;
    config->problems = problem ? json_pack("[o]", problem) : NULL;
    return problem && (mb_workload_check(config->workload, problem, NULL, error) ||
                       mb_error_in_section(error, "problem"));
}

static void tell(muca_job *job, const char *text, bool is_warning)
{
    if (job->callback && !job->callback(text, is_warning, job->callback_data))
        job->stop = MB_STOPPED_BY_LISTENER;
}

static void warn(void *job, const char *text)
{
    tell(job, text, true);
}

static void tell_record(void *data, json_t *record, G_GNUC_UNUSED const mb_tuner_job *tuned)
{
    const muca_job *job = data;
    if (mb_is(record, "type", "warning"))
        warn(data, mb_text(record, "text"));
    if (mb_is_failed_candidate(record))
        mb_notify(job->listener.warnings, "variant %s is marked %s: %s", mb_text(record, "variant"),
                  mb_text(record, "status"), mb_text(record, "reason"));
}

static void tell_tuning(void *job, const mb_progress *progress)
{
    g_autofree char *text =
        g_strdup_printf("tuning: %s, %zu tried, %.0f s left", progress->phase,
                        json_array_size(progress->job->results), MAX(progress->seconds_left, 0));
    tell(job, text, false);
}

static void tell_sampling(void *job, const mb_run *run)
{
    double fraction = 0;
    g_autoptr(GString) text = mb_run_describe(run, &fraction);
    tell(job, text->str, false);
}

muca_job *muca_open(const muca_workload *workload, const char *const *settings, muca_error *error)
{
    static const mb_phrases phrases = {
        "simulate into the folder again",   "simulate into it again", "", "", "devices=",
        "The listener's warnings tell more"};
    mb_phrase = &phrases;
    mb_error cause = {0};
    muca_job *job = g_new0(muca_job, 1);
    job->texts = g_string_chunk_new(1024);
    job->listener = (mb_listener){.warnings = {warn, job},
                                  .file_warnings = {warn, job},
                                  .stop = &job->stop,
                                  .record = tell_record,
                                  .tuning = tell_tuning,
                                  .sampling = tell_sampling,
                                  .data = job};
    job->model = mb_user_model_new(workload, &cause);
    if (job->model && read_settings(job, settings, &cause) && resolve_problem(job, &cause) &&
        mb_hardware_find(job->config, true, job->listener.warnings, &job->hardware, &cause))
        return job;
    muca_close(job);
    mb_to_public_error(&cause, false, error);
    return NULL;
}

void muca_close(muca_job *job)
{
    if (!job)
        return;
    mb_findings_free(job->findings);
    g_string_chunk_free(job->texts);
    json_decref(job->choice);
    json_decref(job->given);
    mb_hardware_clear(&job->hardware);
    mb_config_free(job->config);
    mb_user_model_free(job->model);
    g_free(job);
}

void muca_listen(muca_job *job, muca_listener *listener, void *data)
{
    job->callback = listener;
    job->callback_data = data;
    if (job->hardware.chosen.notice)
        warn(job, job->hardware.chosen.notice);
}

bool mb_to_public_error(const mb_error *cause, bool stopped, muca_error *error)
{
    if (!error)
        return false;
    g_strlcpy(error->text, cause->text, sizeof error->text);
    error->fault = stopped                        ? MUCA_STOPPED
                   : cause->fault == MB_BAD_INPUT ? MUCA_BAD_INPUT
                                                  : MUCA_FAILED;
    return false;
}
