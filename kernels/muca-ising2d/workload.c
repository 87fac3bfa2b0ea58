/* The multicanonical Ising workload's settings, floors and table of functions. */
#include "kernels/families/muca/workload.h"
#include "kernels/floors/floors.h"
#include "kernels/muca-ising2d/model.h"
#include "physics/methods/time_to_error.h"

static const mb_setting settings[] = {
    {MB_SETTING(mb_walk, L), MB_INTEGER, NULL, 4, 1024, .compiled = true,
     .help = "side of the lattice; even"},
    MB_WALK_SETTINGS,
    {MB_SETTING(mb_walk, acceptance), MB_CHOICE, "threshold", .words = "threshold exp native_exp",
     .compiled = true,
     .help = "integer thresholds, or float weights and an exponential on the device"},
    {0},
};

static const mb_knob knobs[] = {
    MB_WALK_KNOBS,
    MB_KNOB_WORD(mb_walk_layout, home, registers),
    MB_KNOB_WORD(mb_walk_layout, lookup, permute),
    MB_KNOB_WORD(mb_walk_variant, counting, quads),
    {0},
};

static bool check(const mb_problem *problem, const mb_device *device, mb_error *error)
{
    int L = (int)mb_walk_of(problem)->L;
    if (L % 2)
        return mb_refuse(error,
                         "L" MB_CAUSE "%d is odd, and an odd torus has other energy "
                         "levels" MB_REMEDY "Use %d or %d",
                         L, L - 1, L + 1);
    return mb_walk_check(problem, device, error);
}

/* Five spins read and one written, as bits. */
static double traffic(G_GNUC_UNUSED const mb_problem *problem)
{
    return 6.0 / 8;
}

static size_t floors(const mb_problem *problem, const mb_device *device, mb_floor *found)
{
    found[0] = mb_random_floor(mb_walk_of(problem)->rounds, 1);
    found[1] = mb_bandwidth_floor(device, traffic(problem));
    return 2;
}

static bool time_to_error(const mb_task *task, mb_solution *solution, mb_error *error)
{
    json_auto_t *open = mb_json_with(task->problem->json, "walkers", json_string("auto"));
    json_auto_t *aimed = mb_json_with(task->simulation, "target_error", json_real(task->target));
    /* A given group size may not suit the default walkers, and yet suit the fewer that were timed.
     */
    json_auto_t *usual = mb_simulated_problem(&mb_muca_ising2d, open, aimed, NULL);
    const uint64_t walkers = usual ? (uint64_t)mb_int(usual, "walkers") : MB_MUCA_WALKERS;
    return mb_ising_time_to_error(walkers, 1, task, solution, error);
}

static const mb_solution_timer solution_timers[] = {
    {MB_INDEPENDENT_SAMPLE, mb_ising_independent_sample},
    {MB_LN_G_ERROR, time_to_error},
    {0},
};

const mb_workload mb_muca_ising2d = {
    .name = "muca-ising2d",
    .summary = "multicanonical sampling of the 2D Ising model",
    .source = "kernels/muca-ising2d/kernel.cl",
    .model = &mb_ising_model,
    .simulation = &mb_muca_ising2d_simulation,
    .settings = settings,
    .knobs = knobs,
    .solution_timers = solution_timers,
    .check = check,
    .typical = mb_ising_typical,
    .agree = mb_ising_agree,
    .traffic = traffic,
    .floors = floors,
    MB_WALK_MEMBERS,
};
