/* The XY workload's settings, knobs, floors, trade-offs and table of functions. */
#include "kernels/floors/floors.h"
#include "kernels/xy-hmc/model.h"
#include "physics/statistics/autocorrelation.h"

static const mb_setting settings[] = {
    {MB_SETTING(mb_xy, L), MB_INTEGER, NULL, 4, 8192, .compiled = true,
     .help = "side of the lattice"},
    MB_WALKERS_SETTING(1 << 20, "number of independent lattices"),
    {MB_SETTING(mb_xy, beta), MB_REAL, "1.1199", 0, 100, .changeable = true,
     .help = "inverse temperature"},
    MB_STREAM_SETTINGS(mb_xy),
    MB_PRECISION_SETTING(mb_xy),
    {MB_SETTING_IN("leapfrog_steps", mb_xy, given_leaps), MB_INTEGER, "auto", 1, 1000,
     .words = "auto",
     .help = "leapfrog steps in a trajectory, which is one step; auto is 20, or more if a "
             "simulation needs them"},
    {MB_SETTING(mb_xy, step_size), MB_REAL, "auto", 1e-4, 1, .words = "auto",
     .help = "the leapfrog step size, until a simulation adapts it; auto is 0.9/√(βL)"},
    {MB_SETTING(mb_xy, jitter), MB_REAL, "0.2", 0, 0.5,
     .help = "each trajectory's step size differs by up to this fraction, against resonances"},
    {MB_SETTING_IN("measure_every", mb_xy, given_measure_every), MB_INTEGER, "auto", 1, 1e6,
     .words = "auto",
     .help = "steps between measurements; auto is 2 in a simulation, and otherwise 10"},
    {0},
};

static const mb_knob knobs[] = {
    MB_KNOB_WORD(mb_xy_variant, fusion, fused),
    MB_KNOB_WORD(mb_xy_variant, fusion, resident),
    MB_KNOB_WORD(mb_xy_variant, storage, image),
    MB_KNOB_WORD(mb_xy_variant, packing, replicas),
    MB_KNOB(mb_xy_variant, lanes),
    MB_KNOB(mb_xy_variant, work_group),
    MB_KNOB(mb_xy_variant, tile_width),
    MB_KNOB(mb_xy_variant, tile_height),
    {0},
};

/* A leapfrog step reads and writes an angle and its momentum. */
static double traffic(const mb_problem *problem)
{
    const mb_xy *model = problem->values;
    return 4 * (double)model->precision.bytes;
}

/* A leap reads each angle and momentum, unless a work-group can keep them to itself. */
static size_t floors(const mb_problem *problem, const mb_device *device, mb_floor *found)
{
    const mb_xy *model = problem->values;
    double site_bytes = 2 * (double)model->precision.bytes;
    double bytes = site_bytes * (double)model->sites;
    found[0] = mb_random_floor(model->rounds, 1.0 / model->leaps);
    if (bytes <= (double)device->local_bytes ||
        !mb_beyond_caches(device, bytes * (double)problem->walkers))
        return 1;
    found[1] = mb_bandwidth_floor(device, site_bytes);
    return 2;
}

static double energy(G_GNUC_UNUSED const mb_problem *problem, const mb_state *state, size_t walker)
{
    return (double)mb_xy_sums(state, walker)[MB_XY_ENERGY] / MB_XY_UNIT;
}

/* Not from the typical state, whose trajectories are short. */
static bool autocorrelation(const mb_task *task, mb_tradeoff_value *found, mb_error *error)
{
    const mb_xy *model = task->problem->values;
    if (!mb_autocorrelation((mb_observed_chain){energy, 1, mb_xy_first_state}, task, found, error))
        return false;
    found->value *= model->leaps;
    found->uncertainty *= model->leaps;
    return true;
}

static bool deviation(const mb_task *task, mb_tradeoff_value *found, mb_error *error)
{
    return mb_reference_deviation(mb_xy_deviation, task, found, error);
}

static const mb_tradeoff tradeoffs[] = {
    {"autocorrelation time in leapfrog steps", "leapfrog_steps step_size jitter", autocorrelation},
    {"deviation from the reference", "precision", deviation},
    {0},
};

const mb_workload mb_xy_hmc = {
    .name = "xy-hmc",
    .summary = "hybrid Monte Carlo for the 2D XY model",
    .kind = MB_LARGE_WALKERS,
    .unit = "update",
    .source = "kernels/xy-hmc/kernel.cl",
    .simulation = &mb_xy_simulation,
    .settings = settings,
    .problem_size = sizeof(mb_xy),
    .derive = mb_xy_derive,
    .check = mb_xy_check,
    .fields = mb_xy_fields,
    .typical = mb_xy_typical,
    .reference = mb_xy_reference,
    .agree = mb_xy_agree,
    .verified_steps = MB_XY_VERIFIED_STEPS,
    .knobs = knobs,
    .variant_size = sizeof(mb_xy_variant),
    .plan = mb_xy_plan,
    .buffers = mb_xy_buffers,
    .launch = mb_xy_launch,
    .measure = mb_xy_launch_measure,
    .traffic = traffic,
    .floors = floors,
    .tradeoffs = tradeoffs,
};
