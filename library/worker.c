/* The user's program as the tuner's worker. Its arguments are
 *
 *     PROGRAM --muca-bench-worker WORKLOAD FILES_HASH PROBLEM
 *
 * from which it makes the same model as its parent. */
#include "engine/tune/worker/worker.h"
#include "engine/base/os.h"
#include "engine/base/text.h"
#include "library/job.h"

#include <string.h>

#define FLAG "--muca-bench-worker"

enum { NAME = 2, FILES_HASH, PROBLEM, ARGUMENTS };

static const muca_workload *const *served;

/* In a worker. */
static char **arguments;
static mb_user_model *own_model;
static mb_error trouble;

static const muca_workload *served_as(const char *name)
{
    for (const muca_workload *const *workload = served; workload && *workload; workload++)
        if (g_strcmp0((*workload)->name, name) == 0)
            return *workload;
    return NULL;
}

/* Of the two files, which a worker reads again. Release with g_free. */
static char *files_hash(const mb_user_model *model)
{
    g_autofree char *knobs = mb_json_text(json_object_get(model->space, "knobs"));
    g_autofree char *both = g_strconcat(model->source, knobs, NULL);
    return mb_text_hash(both);
}

static mb_user_model *parents_model(mb_error *error)
{
    g_autoptr(mb_user_model) model = mb_user_model_new(served_as(arguments[NAME]), error);
    json_auto_t *problem = json_loads(arguments[PROBLEM], 0, NULL);
    g_autofree char *fingerprint = g_strdup(mb_text(problem, "model"));
    if (!model || !mb_user_model_resolve(model, problem, error))
        return NULL;
    g_autofree char *hash = files_hash(model);
    if (strcmp(hash, arguments[FILES_HASH]) != 0)
        mb_fail(error, "the kernel or its knobs have changed since muca_open" MB_REMEDY
                       "Open the job again");
    else if (strcmp(fingerprint, model->fingerprint) != 0)
        mb_fail(error, "the workload behaves differently in a worker" MB_REMEDY
                       "Its functions must not depend on what main does after muca_serve");
    else
        return g_steal_pointer(&model);
    return NULL;
}

static bool decline(G_GNUC_UNUSED mb_variant *variant, mb_error *reason)
{
    return mb_fail(reason, "no model" MB_CAUSE "%s", trouble.text);
}

/* The survey waits for the first build, whose deadline the user can raise. */
static const mb_workload *workload_named(const char *name)
{
    static const mb_workload unavailable = {.name = "unavailable", .plan = decline};
    if (strcmp(name, arguments[NAME]) != 0)
        return NULL;
    if (!own_model && !trouble.fault)
        own_model = parents_model(&trouble);
    return own_model ? &own_model->workload : &unavailable;
}

bool muca_serve(int argc, char **argv, const muca_workload *const *workloads)
{
    served = workloads;
    if (argc != ARGUMENTS || strcmp(argv[1], FLAG) != 0)
        return false;
    arguments = argv;
    mb_worker_serve(workload_named, NULL);
    g_clear_pointer(&own_model, mb_user_model_free);
    return true;
}

mb_worker_setup mb_workers_for(const muca_job *job)
{
    const mb_user_model *model = job->model;
    mb_worker_setup setup = {.compile_deadline = mb_real(job->config->values, "compile_deadline"),
                             .run_deadline = mb_real(job->config->values, "run_deadline"),
                             .stop = &job->stop};
    if (served_as(model->given->name) != model->given) {
        setup.in_process = &model->workload;
        return setup;
    }
    char **argv = g_new0(char *, ARGUMENTS + 1);
    argv[0] = g_strdup(model->given->name);
    argv[1] = g_strdup(FLAG);
    argv[NAME] = g_strdup(model->given->name);
    argv[FILES_HASH] = files_hash(model);
    argv[PROBLEM] = mb_json_text(mb_problem_of(job));
    setup.program = mb_own_program();
    setup.argv = (const char *const *)argv;
    return setup;
}

void mb_workers_clear(mb_worker_setup *setup)
{
    g_strfreev((char **)setup->argv);
}
