/* The spin-glass workload's settings, floors and table of functions. */
#include "kernels/spinglass/workload.h"
#include "engine/workload/host_helpers.h"
#include "kernels/floors/floors.h"
#include "kernels/spinglass/model.h"
#include "physics/methods/canonical/canonical.h"

#include <inttypes.h>

static const mb_setting settings[] = {
    {"L", MB_INTEGER, NULL, 4, 512, .compiled = true,
     .help = "side of the lattice; even, and at most 64 in three dimensions"},
    {"dimensions", MB_INTEGER, "3", 2, 3, .compiled = true, .help = "dimensions of the lattice"},
    {"walkers", MB_INTEGER, "auto", 1, 1 << 24, .words = "auto",
     .help = "number of samples of the disorder, each with two replicas at every temperature"},
    {"temperatures", MB_INTEGER, "16", 1, MB_GLASS_MAX_TEMPERATURES,
     .help = "number of temperatures; `simulation.betas` overrides it"},
    {"helper_temperatures", MB_INTEGER, "auto", 0, MB_GLASS_MAX_TEMPERATURES - 1, "auto",
     .help = "the most temperatures that a simulation adds for the tempering alone",
     .formerly = "0"},
    MB_STREAM_SETTINGS,
    {"bond_seed", MB_INTEGER, "auto", 0, UINT32_MAX, "auto",
     .help = "seed of the bonds; `auto` is `seed`"},
    {"update", MB_CHOICE, "metropolis", .words = "metropolis heat_bath", .compiled = true,
     .help = "the rule that flips a spin"},
    {"share", MB_INTEGER, "1", 1, 1 << 16, .compiled = true,
     .help = "samples that share each random number of a sweep; a power of two"},
    {"bits", MB_INTEGER, "32", 16, 32, .compiled = true,
     .help = "bits per random number of a sweep: 32 or 16"},
    {"swap_every", MB_INTEGER, "10", 1, 1e6, .help = "steps between rounds of parallel tempering"},
    MB_MEASURE_EVERY_SETTING,
    {0},
};

static uint64_t work(const json_t *problem)
{
    const mb_glass glass = mb_glass_of(problem);
    return MB_GLASS_REPLICAS * glass.temperatures * glass.lattice.sites;
}

/* No kernel's time depends on the spins, so random ones are as good as any. The first few steps
 * hold a round of tempering, with configurations of every heading, and a carry in the counter. */
static mb_state *typical(const json_t *problem, mb_error *error)
{
    const mb_glass glass = mb_glass_of(problem);
    double betas[MB_GLASS_MAX_TEMPERATURES];
    mb_glass_typical_ladder(&glass, betas);
    mb_state *state = mb_glass_state_new(problem, betas, error);
    if (!state)
        return NULL;
    mb_glass_randomise(&glass, state);
    mb_glass_view_of(state).table[MB_GLASS_HOT_END] = (uint32_t)glass.temperatures / 3;
    mb_glass_reading *readings = mb_glass_view_of(state).readings;
    for (size_t sample = 0; sample < state->walkers; sample++)
        for (size_t t = 0; t < glass.temperatures; t++, readings++)
            for (size_t r = 0; r < MB_GLASS_REPLICAS; r++)
                readings->heading[r] = (unsigned short)((sample + t + r) % (MB_GLASS_WARMING + 1));
    state->step = ((UINT64_C(1) << 32) / glass.swap_every + 1) * glass.swap_every - 2;
    return state;
}

static bool audit(const json_t *problem, const mb_state *state, uint64_t steps, mb_error *error)
{
    const mb_glass_view view = mb_glass_view_of(state);
    if (!mb_audit_count(state, "sweeps", state->walkers * steps, error))
        return false;
    for (size_t t = 0; t < mb_glass_of(problem).temperatures; t++)
        if (view.swaps[t] > view.tries[t])
            return mb_fail(error, "%" PRIu64 " swaps were counted in %" PRIu64 " tries",
                           view.swaps[t], view.tries[t]);
    return true;
}

static size_t floors(const json_t *problem, const mb_device *device, mb_floor *found)
{
    const mb_glass glass = mb_glass_of(problem);
    found[0] = mb_random_floor(glass.rounds, glass.bits / 32.0 / glass.share);
    /* Between two rounds of tempering a lattice can stay in a cache: a bit in, and a bit out. */
    found[1] = mb_bandwidth_floor(device, 2.0 / 8 / (double)glass.swap_every);
    return 2;
}

const mb_workload mb_spinglass = {
    .name = "spinglass",
    .summary = "the ±J spin glass in 2D and 3D, with parallel tempering",
    .unit = "flip",
    .source = "kernels/spinglass/kernel.cl",
    .settings = settings,
    .tradeoffs = mb_glass_tradeoffs,
    .work = work,
    .check = mb_glass_check,
    .plan = mb_glass_plan,
    .typical = typical,
    .blank = mb_glass_blank,
    .reference = mb_glass_reference,
    .audit = audit,
    .floors = floors,
    .create = mb_glass_create,
    .load = mb_glass_load,
    .launch = mb_glass_launch,
    .save = mb_glass_save,
    .destroy = mb_glass_destroy,
};
