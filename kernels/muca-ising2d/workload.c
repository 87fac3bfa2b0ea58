/* The workload's settings, floors and table of functions. */
#include "kernels/floors/floors.h"
#include "kernels/muca-ising2d/model.h"

static const mb_setting settings[] = {
    {"L", MB_INTEGER, NULL, 4, 1024, .compiled = true, .help = "side of the lattice; even"},
    {"walkers", MB_INTEGER, "auto", 1, 1 << 26, .words = "auto", .help = "number of walkers"},
    {"seed", MB_INTEGER, "1000", 0, UINT32_MAX, .help = "seed of the random streams"},
    {"rounds", MB_INTEGER, "10", 7, 10, .compiled = true, .help = "rounds of Philox4x32: 10 or 7"},
    {"measure", MB_CHOICE, "histogram", .words = "histogram transitions", .compiled = true,
     .help = "count each step's bin, or its bin and the move proposed"},
    {"group_size", MB_INTEGER, "0", 0, 1 << 26, .compiled = true,
     .help = "walkers per separate tally; 0 for one tally"},
    {"acceptance", MB_CHOICE, "threshold", .words = "threshold exp native_exp", .compiled = true,
     .help = "integer thresholds, or float weights and an exponential on the device"},
    {0},
};

static size_t floors(const json_t *problem, const mb_device *device, mb_floor *found)
{
    found[0] = mb_random_floor((unsigned)mb_int(problem, "rounds"), 1);
    found[1] = mb_bandwidth_floor(device, 6.0 / 8); /* five spins read and one written, as bits */
    return 2;
}

static const mb_solver solvers[] = {
    {MB_INDEPENDENT_SAMPLE, mb_ising_independent_sample},
    {0},
};

const mb_workload mb_muca_ising2d = {
    .name = "muca-ising2d",
    .summary = "multicanonical sampling of the 2D Ising model",
    .unit = "flip",
    .source = "kernels/muca-ising2d/kernel.cl",
    .settings = settings,
    .solvers = solvers,
    .check = mb_ising_check,
    .plan = mb_ising_plan,
    .typical = mb_ising_typical,
    .reference = mb_ising_reference,
    .audit = mb_ising_audit,
    .agree = mb_ising_agree,
    .floors = floors,
    .create = mb_ising_create,
    .load = mb_ising_load,
    .launch = mb_ising_launch,
    .save = mb_ising_save,
    .destroy = mb_ising_destroy,
};
