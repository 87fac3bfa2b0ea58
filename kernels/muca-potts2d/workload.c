/* The multicanonical Potts workload's settings, floors and table of functions. */
#include "kernels/families/muca/workload.h"
#include "kernels/floors/floors.h"
#include "kernels/muca-potts2d/model.h"

static const mb_setting settings[] = {
    {MB_SETTING(mb_walk, L), MB_INTEGER, NULL, 3, 512, .compiled = true,
     .help = "side of the lattice; even if q is 2"},
    {MB_SETTING_IN("q", mb_walk, states), MB_INTEGER, "10", 2, 255, .compiled = true,
     .help = "number of states of a site"},
    MB_WALK_SETTINGS,
    {0},
};

static const mb_knob knobs[] = {MB_WALK_KNOBS, {0}};

static bool check(const mb_problem *problem, const mb_device *device, mb_error *error)
{
    int L = (int)mb_walk_of(problem)->L;
    if (mb_walk_of(problem)->states == 2 && L % 2)
        return mb_refuse(error,
                         "L" MB_CAUSE "%d is odd, and with q = 2 an odd torus has other energy "
                         "levels" MB_REMEDY "Use %d",
                         L, L + 1);
    return mb_walk_check(problem, device, error);
}

/* Five sites read and one written. */
static double traffic(const mb_problem *problem)
{
    return 6.0 * mb_walk_of(problem)->site_bits / 8;
}

static size_t floors(const mb_problem *problem, const mb_device *device, mb_floor *found)
{
    found[0] = mb_random_floor(mb_walk_of(problem)->rounds, 1);
    found[1] = mb_bandwidth_floor(device, traffic(problem));
    return 2;
}

const mb_workload mb_muca_potts2d = {
    .name = "muca-potts2d",
    .summary = "multicanonical sampling of the 2D Potts model",
    .source = "kernels/muca-potts2d/kernel.cl",
    .model = &mb_muca_potts_model,
    .simulation = &mb_muca_potts2d_simulation,
    .settings = settings,
    .knobs = knobs,
    .check = check,
    .typical = mb_muca_potts_typical,
    .traffic = traffic,
    .floors = floors,
    MB_WALK_MEMBERS,
};
