#include "bench/config/yaml.h"
#include "bench/simulation/record.h"
#include "bench/simulation/report.h"
#include "bench/simulations.h"
#include "bench/winner.h"
#include "engine/base/clock.h"

static gboolean resume, no_figures;

static const GOptionEntry options[] = {
    {"resume", 0, 0, G_OPTION_ARG_NONE, &resume,
     "Go on from the checkpoint in --out, or of this config's last run", NULL},
    {"no-figures", 0, 0, G_OPTION_ARG_NONE, &no_figures,
     "Leave the figures and the page to 'muca-bench report'", NULL},
    {0},
};

typedef struct {
    json_t *record;
    bool written;
} opening;

/* The device and the variant are on record before the first launch, in case the run is killed. */
static bool record_session(const mb_session *session, void *data, mb_error *error)
{
    opening *self = data;
    if (self->written)
        return true;
    self->written = true;
    mb_simulation_record_session(self->record, session);
    return mb_simulation_record_write(self->record, session, NULL, error);
}

static bool conclude(const mb_session *session, json_t *record, mb_error *error)
{
    const mb_run *run = session->run;
    const char *folder = session->folder->path;
    const mb_simulation_entry *entry = mb_simulation_for(session->config->workload);
    g_autoptr(mb_findings) findings = mb_findings_new();
    run->simulation->analyse(run->method, findings);
    if ((entry->check && !entry->check(run->problem, findings, error)) ||
        !mb_simulation_record_write(record, session, findings, error))
        return false;

    g_autoptr(mb_table) summary = mb_simulation_summary(record);
    mb_table_print(summary, MB_TERMINAL);
    g_autoptr(mb_table) observables = mb_simulation_observables(findings);
    if (observables) {
        putchar('\n');
        mb_table_print(observables, MB_TERMINAL);
    }
    (void)fflush(stdout);
    for (size_t i = 0; i < json_array_size(findings->warnings); i++)
        fprintf(stderr, "warning: %s\n", json_string_value(json_array_get(findings->warnings, i)));
    if (!no_figures && !mb_simulation_report(folder, folder, 0, error))
        return false;
    fprintf(stderr, "The results are in %s\n", folder);
    return !findings->failure.fault || mb_fail(error, "%s", findings->failure.text);
}

/* Without a checkpoint, --resume starts afresh, which must not cost a finished run its results. */
static bool spares_results(const mb_session *session, mb_error *error)
{
    json_auto_t *earlier = mb_simulation_record_read(session->folder->path, NULL);
    if (!earlier || session->run->steps > 0 || mb_is(earlier, "status", "unfinished"))
        return true;
    return mb_refuse(error,
                     "%s holds the results of a finished run. Choose another folder with --out",
                     session->folder->path);
}

/* Only with a `simulation` section does `tune` take the problem as the simulation runs it. */
static void note_tuning_command(mb_config *config, const mb_arguments *arguments)
{
    g_autoptr(GPtrArray) sets = g_ptr_array_new();
    if (!mb_node_get(config->document->root, "simulation"))
        g_ptr_array_add(sets, "simulation={}");
    for (char **set = arguments->sets; set && *set; set++)
        g_ptr_array_add(sets, *set);
    g_ptr_array_add(sets, NULL);
    mb_note_tuning_command(
        config, arguments->words[0],
        &(mb_arguments){.device = arguments->device, .sets = (char **)sets->pdata});
}

static bool lead(mb_cluster *cluster, const mb_arguments *arguments, mb_error *error)
{
    g_auto(mb_session) session = {.cluster = cluster, .started = mb_now()};
    session.config = mb_config_read(arguments->words[0], arguments, mb_simulation_keys, error);
    if (!session.config || !mb_session_plan(&session, error) ||
        !mb_session_open(&session, arguments->out, MB_SIMULATION_FILE, resume, error) ||
        !spares_results(&session, error))
        return false;
    note_tuning_command(session.config, arguments);
    json_auto_t *record = mb_simulation_record_new(&session);
    if (mb_session_run(&session, record_session, &(opening){record, false}, error))
        return conclude(&session, record, error);
    if (session.knobs)
        mb_simulation_record_write(record, &session, NULL, NULL);
    return false;
}

static bool run(const mb_arguments *arguments, mb_error *error)
{
    return mb_cluster_run(lead, arguments, error);
}

const mb_command mb_command_simulate = {
    .name = "simulate",
    .usage = "CONFIG",
    .summary = "Run the physics with the best known variant",
    .options = options,
    .min_words = 1,
    .max_words = 1,
    .run = run,
};
