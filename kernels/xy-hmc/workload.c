/* The XY workload's settings, floors, trade-offs and table of functions. */
#include "kernels/floors/floors.h"
#include "kernels/xy-hmc/model.h"
#include "physics/statistics/autocorrelation.h"

static const mb_setting settings[] = {
    {"L", MB_INTEGER, NULL, 4, 8192, .compiled = true, .help = "side of the lattice"},
    {"walkers", MB_INTEGER, "auto", 1, 1 << 20, .words = "auto",
     .help = "number of independent lattices"},
    {"beta", MB_REAL, "1.1199", 0, 100, .help = "inverse temperature"},
    MB_STREAM_SETTINGS,
    MB_PRECISION_SETTING,
    {"leapfrog_steps", MB_INTEGER, "auto", 1, 1000, .words = "auto",
     .help = "leapfrog steps in a trajectory, which is one step; auto is 20, or more if a "
             "simulation needs them"},
    {"step_size", MB_REAL, "auto", 1e-4, 1, .words = "auto",
     .help = "the leapfrog step size, until a simulation adapts it; auto is 0.9/√(βL)"},
    {"jitter", MB_REAL, "0.2", 0, 0.5,
     .help = "each trajectory's step size differs by up to this fraction, against resonances"},
    {"measure_every", MB_INTEGER, "auto", 1, 1e6, .words = "auto",
     .help = "steps between measurements; auto is 2 in a simulation, and otherwise 10"},
    {0},
};

static uint64_t work(const json_t *problem)
{
    const mb_xy model = mb_xy_of(problem);
    return model.sites * model.leaps;
}

/* A leap reads each angle and momentum, unless a work-group can keep them to itself. */
static size_t floors(const json_t *problem, const mb_device *device, mb_floor *found)
{
    const mb_xy model = mb_xy_of(problem);
    double site_bytes = 2 * (double)model.precision.bytes;
    double bytes = site_bytes * (double)model.sites;
    found[0] = mb_random_floor(model.rounds, 1.0 / model.leaps);
    if (bytes <= (double)device->local_bytes ||
        !mb_beyond_caches(device, bytes * mb_real(problem, "walkers")))
        return 1;
    found[1] = mb_bandwidth_floor(device, site_bytes);
    return 2;
}

static double energy(G_GNUC_UNUSED const json_t *problem, const mb_state *state, size_t walker)
{
    return (double)mb_xy_sums(state, walker)[MB_XY_ENERGY] / MB_XY_UNIT;
}

static bool autocorrelation(const mb_workload *workload, mb_queue *queue, const json_t *problem,
                            const json_t *knobs, double seconds, double *value, double *uncertainty,
                            mb_error *error)
{
    mb_workload real_chain = *workload; /* the state for verifying has short trajectories */
    real_chain.typical = mb_xy_state;
    const mb_xy model = mb_xy_of(problem);
    json_auto_t *fixed = mb_json_with(problem, "measure_every", json_integer(model.measure_every));
    if (!mb_autocorrelation(energy, &real_chain, queue, fixed, knobs, seconds, value, uncertainty,
                            error))
        return false;
    *value *= model.leaps;
    *uncertainty *= model.leaps;
    return true;
}

static bool deviation(const mb_workload *workload, mb_queue *queue, const json_t *problem,
                      const json_t *knobs, G_GNUC_UNUSED double seconds, double *value,
                      double *uncertainty, mb_error *error)
{
    return mb_reference_deviation(mb_xy_deviation, workload, queue, problem, knobs, value,
                                  uncertainty, error);
}

static const mb_tradeoff tradeoffs[] = {
    {"autocorrelation time in leapfrog steps", "leapfrog_steps step_size jitter", autocorrelation},
    {"deviation from the reference", "precision", deviation},
    {0},
};

const mb_workload mb_xy_hmc = {
    .name = "xy-hmc",
    .summary = "hybrid Monte Carlo for the 2D XY model",
    .unit = "update",
    .source = "kernels/xy-hmc/kernel.cl",
    .settings = settings,
    .tradeoffs = tradeoffs,
    .work = work,
    .verified_steps = MB_XY_VERIFIED_STEPS,
    .supported = mb_precision_supported,
    .check = mb_xy_check,
    .plan = mb_xy_plan,
    .typical = mb_xy_typical,
    .blank = mb_xy_blank,
    .reference = mb_xy_reference,
    .audit = mb_xy_audit,
    .agree = mb_xy_agree,
    .floors = floors,
    .create = mb_xy_create,
    .load = mb_xy_load,
    .launch = mb_xy_launch,
    .save = mb_xy_save,
    .destroy = mb_xy_destroy,
};
