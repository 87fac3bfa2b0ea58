/* The `scale` command, which measures a simulation's strong and weak scaling. */
#include "bench/cli/command.h"
#include "bench/report/pages/scaling_report.h"
#include "bench/session/session.h"
#include "bench/terminal/launch_ranks.h"
#include "bench/terminal/stop_signals.h"
#include "bench/terminal/terminal.h"
#include "engine/base/clock.h"

#include <stdio.h>

static double seconds = 10;
static int rounds = 3;

static const GOptionEntry options[] = {
    {"seconds", 0, 0, G_OPTION_ARG_DOUBLE, &seconds,
     "Time the steps that one device makes in this long (10)", "S"},
    {"rounds", 0, 0, G_OPTION_ARG_INT, &rounds, "Time each count of devices this often (3)", "N"},
    {0},
};

typedef struct {
    mb_session session;
    mb_scaling scaling;
    mb_state *one_device_state; /* where one device ended, if the model is exact */
} study;

static void study_clear(study *self)
{
    for (size_t i = 0; i < self->scaling.count; i++)
        json_decref(self->scaling.points[i].rank_devices);
    g_free(self->scaling.points);
    mb_state_free(self->one_device_state);
    mb_session_clear(&self->session);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(study, study_clear)

/* One device, then for each kind the powers of two and all the devices. */
static void plan_points(mb_scaling *scaling, const GArray *rank_devices)
{
    scaling->points = g_new0(mb_scaling_point, 1 + 2 * g_bit_storage(rank_devices->len));
    scaling->points[scaling->count++].devices = 1;
    for (int weak = 0; weak <= 1; weak++)
        for (size_t devices = 2; devices < 2 * (size_t)rank_devices->len; devices *= 2)
            scaling->points[scaling->count++] =
                (mb_scaling_point){.weak = weak, .devices = MIN(devices, rank_devices->len)};
    scaling->mixed =
        mb_rank_devices_mixed(&g_array_index(rank_devices, mb_rank_device, 0), rank_devices->len);
}

static bool has_time(const mb_run *run, G_GNUC_UNUSED void *data)
{
    return run->wall_s < seconds;
}

/* A time counts only if the same work gave the same bits as on one device. */
static bool check_state(study *self, const mb_scaling_point *point, mb_error *error)
{
    const mb_run *run = self->session.run;
    if (point->weak || run->workload->verified_steps)
        return true;
    if (!self->one_device_state)
        return (self->one_device_state = mb_state_slice(run->checkpoint.state, 0,
                                                        run->checkpoint.state->walkers, error));
    return mb_state_equal(self->one_device_state, run->checkpoint.state, MB_EVERYTHING, error) ||
           mb_error_prefix(
               error, "on %zu devices the run differs from the first on one: ", point->devices);
}

static bool measure(study *self, mb_scaling_point *point, size_t round, mb_error *error)
{
    mb_session *session = &self->session;
    if (!mb_session_renew(session, point->weak ? (int64_t)point->devices : 1, error))
        return false;
    mb_run *run = session->run;
    fprintf(stderr, "Round %zu of %d: %lld walkers on %zu of %u devices\n", round + 1, rounds,
            (long long)mb_int(run->problem, "walkers"), point->devices, session->rank_devices->len);
    g_autoptr(mb_all_devices) all_devices =
        mb_session_start_devices(session, point->devices, error);
    const uint64_t steps = self->scaling.points[0].steps; /* 0 the very first time */
    const mb_run_control control = {
        .started = mb_now(), .should_continue = steps ? NULL : has_time, .most_steps = steps};
    if (!all_devices || !mb_run_on_devices(run, all_devices, &control, error))
        return false;
    if (mb_all_devices_stop_signal(all_devices))
        return mb_fail(error, "a rank was told to stop, so nothing is reported");
    mb_session_record_walkers(session, all_devices);
    json_decref(point->rank_devices);
    point->rank_devices = json_incref(session->devices);
    point->walkers = mb_int(run->problem, "walkers");
    point->steps = run->steps;
    point->ns[round] = 1e9 * run->wall_s / run->updates;
    point->kernel_s += run->kernel_s;
    point->reduction_s += run->reduction_s;
    point->wall_s += run->wall_s;
    return check_state(self, point, error);
}

/* The largest problem, and the largest share, before any time is spent. */
static bool check_sizes(mb_session *session, mb_error *error)
{
    const size_t count = session->rank_devices->len;
    if (count < 2)
        return mb_refuse(error, "scaling needs two devices or more, and as many walkers" MB_REMEDY
                                "Select several with --device, or start several ranks with mpirun");
    if (mb_real(session->run->settings, "walltime") > 0) {
        mb_refuse(error, "simulation.walltime" MB_CAUSE "it would cut the runs short" MB_REMEDY
                         "Set it to none");
        return mb_config_locate(session->config, error);
    }
    return mb_session_fits(session, session->run->problem, 1, error) &&
           mb_session_renew(session, (int64_t)count, error) &&
           mb_session_fits(session, session->run->problem, count, error);
}

static bool run_on_leader(mb_ranks *ranks, const void *data, mb_error *error)
{
    const mb_arguments *arguments = data;
    mb_abort_on_stop_signals(", so nothing is reported");
    if (!(seconds > 0))
        return mb_refuse(error, "--seconds is %g" MB_REMEDY "Give more than 0", seconds);
    if (rounds < 1 || rounds > MB_MOST_ROUNDS)
        return mb_refuse(error, "--rounds is %d" MB_REMEDY "Give 1 to %d", rounds, MB_MOST_ROUNDS);
    g_autoptr(mb_config) config =
        mb_config_read(arguments->words[0], arguments, mb_simulation_keys, error);
    g_auto(study) self = {.session = {config, &mb_terminal, .ranks = ranks},
                          .scaling = {.config = config, .rounds = (size_t)rounds}};
    mb_session *session = &self.session;
    if (!config || !mb_session_plan(session, error) || !check_sizes(session, error))
        return false;
    session->folder = mb_folder_claim(arguments->out, config->name, NULL, false, error);
    if (!session->folder)
        return false;
    plan_points(&self.scaling, session->rank_devices);
    for (size_t round = 0; round < self.scaling.rounds; round++)
        for (size_t i = 0; i < self.scaling.count; i++)
            if (!measure(&self, &self.scaling.points[i], round, error))
                return false;
    mb_catch_stop_signals(); /* the report is soon written */
    if (!mb_scaling_report(&self.scaling, session->folder->path, error))
        return false;
    fprintf(stderr, "The results are in %s\n", session->folder->path);
    return true;
}

static bool run(const mb_arguments *arguments, mb_error *error)
{
    return mb_run_on_ranks(run_on_leader, arguments, error);
}

const mb_command mb_command_scale = {
    .name = "scale",
    .usage = "CONFIG",
    .summary = "Measure a simulation's strong and weak scaling over devices and ranks",
    .options = options,
    .min_words = 1,
    .max_words = 1,
    .run = run,
};
