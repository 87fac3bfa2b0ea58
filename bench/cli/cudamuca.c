/* The `cudamuca` command, which simulates with cudamuca's flags and writes its files. */
#include "physics/methods/multicanonical/cudamuca.h"
#include "bench/cli/command.h"
#include "bench/cudamuca/folder.h"
#include "bench/terminal/command_line.h"
#include "bench/terminal/launch_ranks.h"
#include "bench/terminal/stop_signals.h"
#include "bench/terminal/terminal.h"
#include "engine/base/embedded.h"
#include "engine/device/select.h"
#include "physics/methods/multicanonical/muca.h"

#include <string.h>

static gint64 size, walkers, seed = 1000, production, gpu = -1;
static gboolean extrapolate, resume;

/* GLib's own parser would take the seed 010 for 8, where cudamuca takes it for 10. */
static gboolean read_decimal(const char *flag, const char *text, G_GNUC_UNUSED void *data,
                             GError **error)
{
    const struct {
        const char *letter, *name;
        gint64 *value, least;
    } flags[] = {{"-L", "--size", &size, 1},
                 {"-W", "--walkers", &walkers, 1},
                 {"-s", "--seed", &seed, 0},
                 {"-p", "--production", &production, 0},
                 {"-i", "--gpu", &gpu, -1}};
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(flags) && !g_str_equal(flag, flags[i].letter) &&
           !g_str_equal(flag, flags[i].name))
        i++;
    if (g_ascii_string_to_signed(text, 10, flags[i].least, G_MAXINT64, flags[i].value, NULL))
        return TRUE;
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "%s is '%s', but must be a whole number from %d up, in digits", flag, text,
                (int)MAX(flags[i].least, 0));
    return FALSE;
}

static const GOptionEntry options[] = {
    {"size", 'L', 0, G_OPTION_ARG_CALLBACK, read_decimal, "Side of the lattice; required", "L"},
    {"walkers", 'W', 0, G_OPTION_ARG_CALLBACK, read_decimal, "Number of walkers (2048)", "N"},
    {"seed", 's', 0, G_OPTION_ARG_CALLBACK, read_decimal, "Seed (1000)", "N"},
    {"production", 'p', 0, G_OPTION_ARG_CALLBACK, read_decimal,
     "Updates of each walker in a final production run", "N"},
    {"modify", 'm', 0, G_OPTION_ARG_NONE, &extrapolate,
     "Extrapolate the weights past the visited range", NULL},
    {"gpu", 'i', 0, G_OPTION_ARG_CALLBACK, read_decimal, "Use this GPU, counted from 0", "N"},
    {"resume", 0, 0, G_OPTION_ARG_NONE, &resume, "Resume a stopped run from its checkpoint", NULL},
    {0},
};

/* Whether a --set is for a key that the flags leave open, and that has an effect here. */
static bool applies(const char *set)
{
    static const char *const keys[] = {"knobs.",
                                       "simulation.start_from=",
                                       "simulation.max_iterations=",
                                       "simulation.walltime=",
                                       "simulation.checkpoint_every=",
                                       "run_deadline=",
                                       "compile_deadline="};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (g_str_has_prefix(set, keys[i]))
            return true;
    return false;
}

static bool check_flags(const mb_arguments *arguments, mb_error *error)
{
    if (size == 0)
        return mb_refuse(error, "-L is required, as in 'muca-bench cudamuca -L 16 -W 26624'");
    if (production != 0 && (production < MB_CUDAMUCA_BLOCKS ||
                            (double)production * (double)MAX(walkers, MB_MUCA_WALKERS) > 1e18))
        return mb_refuse(error,
                         "-p must be at least %d, one update for each block, and at most "
                         "1e18 over all walkers",
                         MB_CUDAMUCA_BLOCKS);
    for (char **set = arguments->sets; set && *set; set++)
        if (!applies(*set))
            return mb_refuse(error,
                             "--set %s: cudamuca takes only knobs, deadlines, and the "
                             "simulation's start_from, max_iterations, walltime and "
                             "checkpoint_every" MB_REMEDY "Use simulate for the rest",
                             *set);
    if (gpu >= 0 && arguments->device)
        return mb_refuse(error,
                         "-i and --device both choose a device" MB_REMEDY "Give one of them");
    return true;
}

/* The selector for -i. cudamuca counts the GPUs of one runtime, so this counts the devices that
 * have the platform and the type of the best. */
static char *gpu_selector(mb_error *error)
{
    g_auto(mb_devices) devices = {0};
    g_auto(mb_selection) chosen = {0};
    if (!mb_devices_find(&devices, error) ||
        !mb_select(&devices, (const char *const[]){"any", NULL}, &chosen, error))
        return NULL;
    const mb_device *best = chosen.devices->pdata[0];
    gint64 count = 0;
    for (const mb_device *device = devices.items; device < devices.items + devices.count; device++)
        if (device->type == best->type && g_str_equal(device->platform, best->platform) &&
            count++ == gpu)
            return g_strdup_printf("%d", device->index);
    mb_refuse(error,
              "-i %lld: the %s of %s are numbered 0 to %lld" MB_REMEDY "See 'muca-bench devices'",
              (long long)gpu, best->type == MB_GPU ? "GPUs" : "devices", best->runtime,
              (long long)count - 1);
    return NULL;
}

/* The flags, as the overrides of a config without a file. */
static mb_config *config_of(const mb_arguments *arguments, mb_error *error)
{
    g_autofree char *device = gpu >= 0 ? gpu_selector(error) : g_strdup(arguments->device);
    if (gpu >= 0 && !device)
        return NULL;
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func(g_free);
    for (char **set = arguments->sets; set && *set; set++)
        g_ptr_array_add(sets, g_strdup(*set));
    g_ptr_array_add(sets, g_strdup("workload=muca-ising2d"));
    g_ptr_array_add(sets, g_strdup("problem.rounds=7"));
    g_ptr_array_add(sets, g_strdup("simulation.method=cudamuca"));
    g_ptr_array_add(sets, g_strdup_printf("problem.L=%lld", (long long)size));
    g_ptr_array_add(sets, g_strdup_printf("problem.seed=%lld", (long long)seed));
    if (walkers)
        g_ptr_array_add(sets, g_strdup_printf("problem.walkers=%lld", (long long)walkers));
    if (extrapolate)
        g_ptr_array_add(sets, g_strdup("simulation.extrapolate=true"));
    g_ptr_array_add(sets, NULL);
    const mb_arguments all = {.device = device, .sets = (char **)sets->pdata};
    mb_config *config = mb_config_read(NULL, &all, mb_simulation_keys, error);
    if (!config) {
        /* The user typed flags, and knows of no --set. */
        if (!arguments->sets && *error->key && !g_str_equal(error->key, "devices"))
            mb_error_drop_place(error);
        return NULL;
    }
    json_t *settings = json_object_get(config->values, "simulation");
    json_object_set_new(settings, MB_MUCA_BLOCKS, json_true());
    json_object_set_new(settings, "production",
                        json_integer(production * (walkers ? walkers : MB_MUCA_WALKERS)));
    return config;
}

static bool update_files(const mb_session *session, void *files, mb_error *error)
{
    (void)session;
    return mb_cudamuca_files_update(files, error);
}

/* cudamuca's problem is that of the vendors' configs, at seven rounds. */
static char *tuning_command(const mb_session *session)
{
    const mb_device *device = session->device;
    g_autofree char *vendors = g_strdup_printf("configs/%s.yaml", device->vendor);
    const char *path =
        device->type != MB_CPU && mb_embedded(vendors) ? vendors : "configs/cpu.yaml";
    g_autofree char *index = g_strdup_printf("%d", device->index);
    g_autofree char *L = g_strdup_printf("problem.L=%lld", (long long)size);
    g_autofree char *count = g_strdup_printf("problem.walkers=%lld",
                                             (long long)mb_int(session->run->problem, "walkers"));
    char *sets[] = {L, count, "problem.rounds=7", NULL};
    return mb_tuning_command(path, &(mb_arguments){.device = index, .sets = sets});
}

static bool run_on_leader(mb_ranks *ranks, const void *data, mb_error *error)
{
    const mb_arguments *arguments = data;
    g_autoptr(mb_config) config =
        check_flags(arguments, error) ? config_of(arguments, error) : NULL;
    g_auto(mb_session) session = {config, &mb_terminal, .ranks = ranks};
    if (!config || !mb_session_plan(&session, error))
        return false;
    session.policy = (mb_variant_policy){tuning_command(&session), .defer_tuning = resume};
    const char *given = arguments->out ? arguments->out : ".";
    if (resume && mb_cudamuca_folder_finished(session.run, given)) {
        fprintf(stderr, "The run in %s is finished. To run it again, leave out --resume\n", given);
        return true;
    }
    mb_abort_on_stop_signals(" before the run began");
    g_autofree char *folder = mb_cudamuca_folder_claim(&session, arguments->out, resume, error);
    if (!folder)
        return false;
    mb_catch_stop_signals();
    g_auto(mb_cudamuca_files) files = {0};
    bool ended = mb_cudamuca_folder_open(&session, folder, resume, &files, error) &&
                 mb_session_run(&session, update_files, &files, error);
    mb_terminal_clear();
    ended = ended && mb_cudamuca_files_update(&files, error);
    bool converged = ended && mb_muca_converged(session.run->method_data);
    mb_cudamuca_folder_tidy(&session, converged);
    if (!ended || converged)
        return converged;
    return mb_fail(error,
                   "the weights did not converge in %zu iterations, so there was no "
                   "production" MB_REMEDY "Continue with --resume and a higher --set "
                   "simulation.max_iterations, or begin again with --set "
                   "simulation.start_from=%s/" MB_CUDAMUCA_HISTORY,
                   mb_muca_iterations(session.run->method_data), folder);
}

static bool run(const mb_arguments *arguments, mb_error *error)
{
    return mb_run_on_ranks(run_on_leader, arguments, error);
}

const mb_command mb_command_cudamuca = {
    .name = "cudamuca",
    .usage = "-L SIZE -W WALKERS [-s SEED] [-p UPDATES] [-m] [-i GPU]",
    .summary = "Simulate with cudamuca's flags, random streams, schedule and files",
    .options = options,
    .run = run,
};
