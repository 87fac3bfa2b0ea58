/* The spin-glass workload's settings, knobs, floors and table of functions. */
#include "kernels/spinglass/workload.h"
#include "kernels/floors/floors.h"
#include "kernels/spinglass/model.h"
#include "physics/methods/canonical/canonical.h"

#include <inttypes.h>

static const mb_setting settings[] = {
    {MB_SETTING_IN("L", mb_glass, lattice.L), MB_INTEGER, NULL, 4, 512, .compiled = true,
     .help = "side of the lattice; even, and at most 64 in three dimensions"},
    {MB_SETTING_IN("dimensions", mb_glass, lattice.dimensions), MB_INTEGER, "3", 2, 3,
     .compiled = true, .help = "dimensions of the lattice"},
    MB_WALKERS_SETTING(
        1 << 24, "number of samples of the disorder, each with two replicas at every temperature"),
    {MB_SETTING_IN("temperatures", mb_glass, wanted), MB_INTEGER, "16", 1,
     MB_GLASS_MAX_TEMPERATURES, .help = "number of temperatures; `simulation.betas` overrides it"},
    {MB_SETTING_IN("helper_temperatures", mb_glass, helpers), MB_INTEGER, "auto", 0,
     MB_GLASS_MAX_TEMPERATURES - 1, MB_OR_AUTOMATIC,
     .help = "the most temperatures that a simulation adds for the tempering alone",
     .formerly = "0"},
    MB_STREAM_SETTINGS(mb_glass),
    {MB_SETTING(mb_glass, bond_seed), MB_INTEGER, "auto", 0, UINT32_MAX, MB_OR_AUTOMATIC,
     .help = "seed of the bonds; `auto` is `seed`"},
    {MB_SETTING_IN("update", mb_glass, heat_bath), MB_CHOICE, "metropolis",
     .words = "metropolis heat_bath", .compiled = true, .help = "the rule that flips a spin"},
    {MB_SETTING(mb_glass, share), MB_INTEGER, "1", 1, 1 << 16, .compiled = true,
     .help = "samples that share each random number of a sweep; a power of two"},
    {MB_SETTING(mb_glass, bits), MB_INTEGER, "32", 16, 32, .compiled = true,
     .help = "bits per random number of a sweep: 32 or 16"},
    {MB_SETTING(mb_glass, swap_every), MB_INTEGER, "10", 1, 1e6,
     .help = "steps between rounds of parallel tempering"},
    MB_MEASURE_EVERY_SETTING(mb_glass),
    {0},
};

static const mb_knob knobs[] = {
    MB_KNOB(mb_glass_variant, word),
    MB_KNOB(mb_glass_variant, lanes),
    MB_KNOB(mb_glass_variant, work_group),
    MB_KNOB(mb_glass_variant, tiles),
    MB_KNOB_WORD(mb_glass_variant, home, local),
    MB_KNOB_WORD(mb_glass_variant, order, dealt),
    {0},
};

/* No kernel's time depends on the spins, so random ones are as good as any. The first few steps
 * hold a round of tempering, with configurations of every heading, and a carry in the counter.
 * Late in a run a lowest energy is seldom beaten, so most samples get one that cannot be. */
static void typical(const mb_problem *problem, mb_state *state)
{
    const mb_glass *glass = problem->values;
    double betas[MB_GLASS_MAX_TEMPERATURES];
    mb_glass_typical_ladder(glass, betas);
    mb_glass_first_state(glass, betas, state);
    mb_glass_randomise(glass, state);
    uint32_t *table = mb_data(state, MB_GLASS_TABLE_FIELD);
    table[MB_GLASS_HOT_END] = (uint32_t)glass->temperatures / 3;
    mb_glass_reading *readings = mb_data(state, MB_GLASS_READINGS_FIELD);
    for (size_t sample = 0; sample < state->walkers; sample++)
        for (size_t t = 0; t < glass->temperatures; t++, readings++)
            for (size_t r = 0; r < MB_GLASS_REPLICAS; r++)
                readings->heading[r] = (unsigned short)((sample + t + r) % (MB_GLASS_WARMING + 1));
    uint64_t *records = mb_data(state, MB_GLASS_LOWEST_FIELD);
    for (size_t sample = 0; sample < state->walkers; sample++)
        records[sample * MB_GLASS_RECORD + MB_GLASS_LOOKS] = (state->first + sample) % 7 > 1;
    state->step = ((UINT64_C(1) << 32) / glass->swap_every + 1) * glass->swap_every - 2;
}

static bool audit(const mb_problem *problem, const mb_state *state, G_GNUC_UNUSED uint64_t steps,
                  mb_error *error)
{
    const mb_glass *glass = problem->values;
    const uint64_t *swaps = mb_data(state, MB_GLASS_SWAPS_FIELD);
    const uint64_t *tries = mb_data(state, MB_GLASS_TRIES_FIELD);
    for (size_t t = 0; t < glass->temperatures; t++)
        if (swaps[t] > tries[t])
            return mb_fail(error, "%" PRIu64 " swaps were counted in %" PRIu64 " tries", swaps[t],
                           tries[t]);
    return true;
}

/* A pass reads both colours and the bonds, and writes one colour, as bits. */
static double traffic(const mb_problem *problem)
{
    const mb_glass *glass = problem->values;
    return (3 + 2.0 * glass->lattice.dimensions) / 8;
}

static size_t floors(const mb_problem *problem, const mb_device *device, mb_floor *found)
{
    const mb_glass *glass = problem->values;
    found[0] = mb_random_floor(glass->rounds, glass->bits / 32.0 / glass->share);
    /* Between two rounds of tempering a lattice can stay in a cache: a bit in, and a bit out. */
    found[1] = mb_bandwidth_floor(device, 2.0 / 8 / (double)glass->swap_every);
    return 2;
}

const mb_workload mb_spinglass = {
    .name = "spinglass",
    .summary = "the ±J spin glass in 2D and 3D, with parallel tempering",
    .kind = MB_LARGE_WALKERS,
    .unit = "flip",
    .source = "kernels/spinglass/kernel.cl",
    .simulation = &mb_glass_simulation,
    .settings = settings,
    .problem_size = sizeof(mb_glass),
    .derive = mb_glass_derive,
    .check = mb_glass_check,
    .fields = mb_glass_fields,
    .typical = typical,
    .reference = mb_glass_reference,
    .audit = audit,
    .knobs = knobs,
    .variant_size = sizeof(mb_glass_variant),
    .plan = mb_glass_plan,
    .buffers = mb_glass_buffers,
    .launch = mb_glass_launch,
    .measure = mb_glass_measure,
    .traffic = traffic,
    .floors = floors,
    .tradeoffs = mb_glass_tradeoffs,
};
