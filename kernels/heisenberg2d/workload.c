/* The Heisenberg workload's settings, knobs, floors, trade-offs and table of functions. */
#include "kernels/floors/floors.h"
#include "kernels/heisenberg2d/model.h"
#include "physics/methods/canonical/canonical.h"
#include "physics/statistics/autocorrelation.h"

static const mb_setting settings[] = {
    {MB_SETTING(mb_heisenberg, L), MB_INTEGER, NULL, 4, 16384, .compiled = true,
     .help = "side of the lattice; even"},
    MB_WALKERS_SETTING(1 << 20, "number of independent lattices"),
    {MB_SETTING(mb_heisenberg, beta), MB_REAL, "1", 0, 100, .changeable = true,
     .help = "inverse temperature"},
    MB_STREAM_SETTINGS(mb_heisenberg),
    MB_PRECISION_SETTING(mb_heisenberg),
    {MB_SETTING(mb_heisenberg, hits), MB_INTEGER, "1", 1, 1000, .compiled = true,
     .help = "sweeps of a tile before its neighbours have their turn; a step is this many sweeps"},
    {MB_SETTING(mb_heisenberg, tile_width), MB_INTEGER, "32", 2, 8192, .compiled = true,
     .help = "with several hits, a tile's sites along x; an even divisor of L/2"},
    {MB_SETTING(mb_heisenberg, tile_height), MB_INTEGER, "32", 2, 8192, .compiled = true,
     .help = "with several hits, a tile's sites along y; an even divisor of L/2"},
    MB_MEASURE_EVERY_SETTING(mb_heisenberg),
    {0},
};

static const mb_knob knobs[] = {
    MB_KNOB_WORD(mb_heisenberg_variant, layout, triples),
    MB_KNOB_WORD(mb_heisenberg_variant, layout, quads),
    MB_KNOB_WORD(mb_heisenberg_variant, layout, planes),
    MB_KNOB_WORD(mb_heisenberg_variant, memory, local),
    MB_KNOB(mb_heisenberg_variant, work_group),
    MB_KNOB(mb_heisenberg_variant, lanes),
    MB_KNOB(mb_heisenberg_variant, group_width),
    MB_KNOB(mb_heisenberg_variant, group_height),
    {0},
};

/* A pass reads both colours and writes one, unless its tile is still in a cache. */
static double traffic(const mb_problem *problem)
{
    const mb_heisenberg *model = problem->values;
    return 3 * 3 * (double)model->precision.bytes / model->hits;
}

/* A phase reads every spin of its tiles once, or with one hit those of both colours. */
static size_t floors(const mb_problem *problem, const mb_device *device, mb_floor *found)
{
    const mb_heisenberg *model = problem->values;
    double spin_bytes = 3 * (double)model->precision.bytes;
    double all_bytes = spin_bytes * (double)model->sites * (double)problem->walkers;
    found[0] = mb_random_floor(model->rounds, 3);
    if (!mb_beyond_caches(device, all_bytes))
        return 1;
    found[1] = mb_bandwidth_floor(device, spin_bytes * (model->hits > 1 ? 1.0 / model->hits : 2));
    return 2;
}

static double energy(const mb_problem *problem, const mb_state *state, size_t walker)
{
    double means[MB_SUMS];
    mb_heisenberg_means(problem->values, state, walker, means);
    return means[MB_SUM_ENERGY];
}

/* Not from the typical state, which may be hotter. */
static bool autocorrelation(const mb_task *task, mb_tradeoff_value *found, mb_error *error)
{
    const mb_heisenberg *model = task->problem->values;
    const mb_observed_chain chain = {energy, model->hits, mb_heisenberg_first_state};
    return mb_autocorrelation(chain, task, found, error);
}

static bool deviation(const mb_task *task, mb_tradeoff_value *found, mb_error *error)
{
    return mb_reference_deviation(mb_heisenberg_deviation, task, found, error);
}

static const mb_tradeoff tradeoffs[] = {
    {MB_AUTOCORRELATION_TRADEOFF, "hits tile_width tile_height", autocorrelation},
    {"deviation from the reference", "precision", deviation},
    {0},
};

const mb_workload mb_heisenberg2d = {
    .name = "heisenberg2d",
    .summary = "checkerboard Metropolis for the 2D Heisenberg model",
    .kind = MB_LARGE_WALKERS,
    .unit = "update",
    .source = "kernels/heisenberg2d/kernel.cl",
    .simulation = &mb_heisenberg_simulation,
    .settings = settings,
    .problem_size = sizeof(mb_heisenberg),
    .derive = mb_heisenberg_derive,
    .check = mb_heisenberg_check,
    .fields = mb_heisenberg_fields,
    .typical = mb_heisenberg_typical,
    .reference = mb_heisenberg_reference,
    .agree = mb_heisenberg_agree,
    .verified_steps = MB_HEISENBERG_VERIFIED_STEPS,
    .knobs = knobs,
    .variant_size = sizeof(mb_heisenberg_variant),
    .plan = mb_heisenberg_plan,
    .buffers = mb_heisenberg_buffers,
    .launch = mb_heisenberg_launch,
    .measure = mb_heisenberg_measure,
    .traffic = traffic,
    .floors = floors,
    .tradeoffs = tradeoffs,
};
