/* The workload's settings, floors, costs and table of functions. */
#include "engine/run/instance.h"
#include "kernels/checkerboard/autocorrelation.h"
#include "kernels/checkerboard/canonical.h"
#include "kernels/floors/floors.h"
#include "kernels/heisenberg2d/model.h"

#include <math.h>

static const mb_setting settings[] = {
    {"L", MB_INTEGER, NULL, 4, 16384, .compiled = true, .help = "side of the lattice; even"},
    {"walkers", MB_INTEGER, "auto", 1, 1 << 20, .words = "auto",
     .help = "number of independent lattices"},
    {"beta", MB_REAL, "1", 0, 100, .help = "inverse temperature"},
    MB_STREAM_SETTINGS,
    {"precision", MB_CHOICE, "single", .words = "double single fast", .compiled = true,
     .help = "64-bit reals, 32-bit reals, or those with the device's native functions"},
    {"hits", MB_INTEGER, "1", 1, 1000, .compiled = true,
     .help = "sweeps of a tile before its neighbours have their turn; a step is as many sweeps"},
    {"tile_width", MB_INTEGER, "32", 2, 8192, .compiled = true,
     .help = "with several hits: an even divisor of L/2"},
    {"tile_height", MB_INTEGER, "32", 2, 8192, .compiled = true, .help = "likewise"},
    MB_MEASURE_EVERY_SETTING,
    {0},
};

static uint64_t work(const json_t *problem)
{
    const mb_heisenberg model = mb_heisenberg_of(problem);
    return model.sites * model.hits;
}

static bool supported(const json_t *problem, const mb_device *device, mb_error *reason)
{
    return device->fp64 || !mb_is(problem, "precision", "double") ||
           mb_fail(reason, "precision: double needs cl_khr_fp64, which the device lacks. Use "
                           "single or fast");
}

/* Memory bounds only lattices that no cache holds, and GPU drivers report too small a cache. A
 * phase reads every spin of its tiles once, or with one hit those of both colours. */
static size_t floors(const json_t *problem, const mb_device *device, mb_floor *found)
{
    const mb_heisenberg model = mb_heisenberg_of(problem);
    double spin_bytes = 3 * (double)model.real_bytes;
    double all_bytes = spin_bytes * (double)model.sites * mb_real(problem, "walkers");
    found[0] = mb_random_floor(model.rounds, 3);
    if (all_bytes < fmax(4 * (double)device->cache_bytes, 0x1p27))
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
    uint64_t walkers = CLAMP((1U << 20) / work(problem), 1, (uint64_t)mb_int(problem, "walkers"));
    json_auto_t *few = mb_json_with(problem, "walkers", json_integer((json_int_t)walkers));
    g_autoptr(mb_state) expected = workload->typical(few, error);
    g_autoptr(mb_state) got = expected ? mb_state_slice(expected, 0, walkers, error) : NULL;
    g_autoptr(mb_instance) instance =
        got ? mb_instance_new(queue, NULL, workload, few, knobs, error) : NULL;
    if (!instance || !mb_instance_load(instance, got, MB_EVERYTHING, error) ||
        !mb_instance_advance(instance, 1, NULL, error) ||
        !mb_instance_save(instance, got, MB_LATTICE, error))
        return false;
    workload->reference(few, expected, 1);
    *value = mb_heisenberg_deviation(expected, got);
    *uncertainty = NAN;
    return true;
}

static const mb_cost costs[] = {
    {MB_AUTOCORRELATION_COST, "hits tile_width tile_height", autocorrelation},
    {"deviation from the reference", "precision", deviation},
    {0},
};

const mb_workload mb_heisenberg2d = {
    .name = "heisenberg2d",
    .summary = "checkerboard Metropolis for the 2D Heisenberg model",
    .unit = "update",
    .source = "kernels/heisenberg2d/kernel.cl",
    .settings = settings,
    .costs = costs,
    .work = work,
    .verified_steps = 3,
    .supported = supported,
    .check = mb_heisenberg_check,
    .plan = mb_heisenberg_plan,
    .typical = mb_heisenberg_typical,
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
