/* The Heisenberg workload's settings, floors, trade-offs and table of functions. */
#include "kernels/floors/floors.h"
#include "kernels/heisenberg2d/model.h"
#include "physics/methods/canonical/canonical.h"
#include "physics/statistics/autocorrelation.h"

static const mb_setting settings[] = {
    {"L", MB_INTEGER, NULL, 4, 16384, .compiled = true, .help = "side of the lattice; even"},
    {"walkers", MB_INTEGER, "auto", 1, 1 << 20, .words = "auto",
     .help = "number of independent lattices"},
    {"beta", MB_REAL, "1", 0, 100, .help = "inverse temperature"},
    MB_STREAM_SETTINGS,
    MB_PRECISION_SETTING,
    {"hits", MB_INTEGER, "1", 1, 1000, .compiled = true,
     .help = "sweeps of a tile before its neighbours have their turn; a step is this many sweeps"},
    {"tile_width", MB_INTEGER, "32", 2, 8192, .compiled = true,
     .help = "with several hits, a tile's sites along x; an even divisor of L/2"},
    {"tile_height", MB_INTEGER, "32", 2, 8192, .compiled = true,
     .help = "with several hits, a tile's sites along y; an even divisor of L/2"},
    MB_MEASURE_EVERY_SETTING,
    {0},
};

static uint64_t work(const json_t *problem)
{
    const mb_heisenberg model = mb_heisenberg_of(problem);
    return model.sites * model.hits;
}

/* A phase reads every spin of its tiles once, or with one hit those of both colours. */
static size_t floors(const json_t *problem, const mb_device *device, mb_floor *found)
{
    const mb_heisenberg model = mb_heisenberg_of(problem);
    double spin_bytes = 3 * (double)model.real_bytes;
    double all_bytes = spin_bytes * (double)model.sites * mb_real(problem, "walkers");
    found[0] = mb_random_floor(model.rounds, 3);
    if (!mb_beyond_caches(device, all_bytes))
        return 1;
    found[1] = mb_bandwidth_floor(device, spin_bytes * (model.hits > 1 ? 1.0 / model.hits : 2));
    return 2;
}

static double energy(const json_t *problem, const mb_state *state, size_t walker)
{
    double means[MB_SUMS];
    mb_heisenberg_means(problem, state, walker, means);
    return means[MB_SUM_ENERGY];
}

static bool autocorrelation(const mb_workload *workload, mb_queue *queue, const json_t *problem,
                            const json_t *knobs, double seconds, double *value, double *uncertainty,
                            mb_error *error)
{
    mb_workload at_own_beta = *workload; /* the state for verifying may be hotter */
    at_own_beta.typical = mb_heisenberg_state;
    return mb_autocorrelation(energy, &at_own_beta, queue, problem, knobs, seconds, value,
                              uncertainty, error);
}

static bool deviation(const mb_workload *workload, mb_queue *queue, const json_t *problem,
                      const json_t *knobs, G_GNUC_UNUSED double seconds, double *value,
                      double *uncertainty, mb_error *error)
{
    return mb_reference_deviation(mb_heisenberg_deviation, workload, queue, problem, knobs, value,
                                  uncertainty, error);
}

static const mb_tradeoff tradeoffs[] = {
    {MB_AUTOCORRELATION_TRADEOFF, "hits tile_width tile_height", autocorrelation},
    {"deviation from the reference", "precision", deviation},
    {0},
};

const mb_workload mb_heisenberg2d = {
    .name = "heisenberg2d",
    .summary = "checkerboard Metropolis for the 2D Heisenberg model",
    .unit = "update",
    .source = "kernels/heisenberg2d/kernel.cl",
    .settings = settings,
    .tradeoffs = tradeoffs,
    .work = work,
    .verified_steps = MB_HEISENBERG_VERIFIED_STEPS,
    .supported = mb_precision_supported,
    .check = mb_heisenberg_check,
    .plan = mb_heisenberg_plan,
    .typical = mb_heisenberg_typical,
    .blank = mb_heisenberg_blank,
    .reference = mb_heisenberg_reference,
    .audit = mb_heisenberg_audit,
    .agree = mb_heisenberg_agree,
    .floors = floors,
    .create = mb_heisenberg_create,
    .load = mb_heisenberg_load,
    .launch = mb_heisenberg_launch,
    .save = mb_heisenberg_save,
    .destroy = mb_heisenberg_destroy,
};
