/* The multicanonical Potts workload's settings, floors and table of functions. */
#include "kernels/floors/floors.h"
#include "kernels/muca-potts2d/model.h"

static const mb_setting settings[] = {
    {"L", MB_INTEGER, NULL, 3, 512, .compiled = true,
     .help = "side of the lattice; even if q is 2"},
    {"q", MB_INTEGER, "10", 2, 255, .compiled = true, .help = "number of states of a site"},
    MB_WALK_SETTINGS,
    {0},
};

static bool check(const json_t *problem, const mb_device *device, mb_error *error)
{
    int L = (int)mb_int(problem, "L");
    if (mb_int(problem, "q") == 2 && L % 2)
        return mb_refuse(error,
                         "L" MB_CAUSE "%d is odd, and with q = 2 an odd torus has other energy "
                         "levels" MB_REMEDY "Use %d",
                         L, L + 1);
    return mb_walk_check(&mb_muca_potts_model, problem, device, error);
}

MB_WALK_MEMBERS_OF(mb_muca_potts_model)

static size_t floors(const json_t *problem, const mb_device *device, mb_floor *found)
{
    double site_bytes = mb_walk_shape(&mb_muca_potts_model, problem, 0).site_bits / 8.0;
    found[0] = mb_random_floor((unsigned)mb_int(problem, "rounds"), 1);
    found[1] = mb_bandwidth_floor(device, 6 * site_bytes); /* five sites read and one written */
    return 2;
}

const mb_workload mb_muca_potts2d = {
    .name = "muca-potts2d",
    .summary = "multicanonical sampling of the 2D Potts model",
    .unit = "flip",
    .source = "kernels/muca-potts2d/kernel.cl",
    .settings = settings,
    .check = check,
    .typical = mb_muca_potts_typical,
    .floors = floors,
    MB_WALK_MEMBERS,
};
