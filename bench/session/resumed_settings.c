/* A resumed run keeps the settings that its checkpoint recorded. */
#include "bench/config/settings.h"
#include "bench/session/session.h"

static void announce(const mb_session *session, const char *key, const char *text)
{
    mb_notify(session->listener->warnings,
              "The run continues with %s=%s, as its checkpoint recorded", key, text);
}

void mb_session_keep_walkers(mb_session *session)
{
    static const char key[] = "problem.walkers";
    const mb_workload *workload = session->config->workload;
    if (!session->to_resume || !mb_is(session->given, "walkers", "auto"))
        return;
    json_auto_t *identity = mb_checkpoint_identity(session->to_resume);
    const json_int_t walkers = mb_int(identity, key);
    if (!mb_is(identity, "workload", workload->name) || walkers < 1 ||
        (double)walkers > mb_setting_named(workload->settings, "walkers")->high)
        return;
    json_auto_t *fresh = mb_simulated_problem(workload, session->given, session->settings, NULL);
    json_object_set_new(session->given, "walkers", json_integer(walkers));
    g_autofree char *text = mb_json_text(json_object_get(identity, key));
    if (mb_int(fresh, "walkers") != walkers)
        announce(session, key, text);
}

/* The text of the value that a setting is to take, or NULL if it keeps its own. */
static char *recorded_text(const mb_session *session, const char *section,
                           const mb_setting *setting, const json_t *values, const json_t *identity)
{
    g_autofree char *key = g_strconcat(section, ".", setting->name, NULL);
    if (mb_run_outgrows(session->run, identity, key))
        return NULL;
    const json_t *recorded = json_object_get(identity, key);
    bool given = mb_node_get(mb_node_get(session->config->document->root, section), setting->name);
    if (!recorded)
        return given ? NULL : g_strdup(setting->formerly);
    /* A checkpoint holds the problem with its automatic values worked out. */
    bool open = !given || g_str_equal(section, "problem");
    return open && mb_is(values, setting->name, "auto") && !mb_is(identity, key, "auto")
               ? mb_json_text(recorded)
               : NULL;
}

static bool take_section(const mb_session *session, const char *section, const mb_setting *setting,
                         json_t *values, const json_t *identity, bool *changed, mb_error *error)
{
    for (; setting->name; setting++) {
        g_autofree char *text = recorded_text(session, section, setting, values, identity);
        if (!text)
            continue;
        const mb_node *node =
            mb_yaml_node(session->config->document, MB_NODE_TEXT, MB_CHECKPOINT_FILE, 0, text);
        if (json_object_set_new(values, setting->name, mb_setting_read(setting, node, error)))
            return false;
        g_autofree char *key = g_strconcat(section, ".", setting->name, NULL);
        if (json_equal(json_object_get(values, setting->name),
                       json_object_get(session->run->checkpoint.identity, key)))
            continue;
        announce(session, key, text);
        *changed = true;
    }
    return true;
}

bool mb_session_adopt_recorded_settings(mb_session *session, mb_error *error)
{
    const mb_config *config = session->config;
    json_auto_t *identity = mb_checkpoint_identity(session->folder->path);
    if (!mb_is(identity, "workload", config->workload->name))
        return true;
    const mb_simulation *simulation = config->workload->simulation;
    json_t *given = session->given, *settings = session->settings;
    bool changed = false;
    if (!take_section(session, "problem", config->workload->settings, given, identity, &changed,
                      error) ||
        !take_section(session, "simulation", simulation->settings, settings, identity, &changed,
                      error))
        return false;
    if (!changed)
        return true;
    json_auto_t *problem = mb_simulated_problem(config->workload, given, settings, error);
    g_clear_pointer(&session->run, mb_run_free);
    session->run = problem ? mb_run_new(config->workload, problem, settings, error) : NULL;
    if (!session->run)
        return mb_config_locate(config, error);
    if (mb_int(problem, "walkers") < session->rank_devices->len)
        g_array_set_size(session->rank_devices, (guint)mb_int(problem, "walkers"));
    return true;
}
