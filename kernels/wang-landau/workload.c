/* The Wang-Landau workload's settings, what its variants need from a device, and its table of
 * functions. */
#include "kernels/families/muca/lattices.h"
#include "kernels/floors/floors.h"
#include "kernels/muca-ising2d/model.h"
#include "kernels/wang-landau/model.h"

#include <inttypes.h>

static const mb_setting settings[] = {
    {"L", MB_INTEGER, NULL, 4, 256, .compiled = true, .help = "side of the lattice; even"},
    {"walkers", MB_INTEGER, "auto", 1, 1 << 24, .words = "auto",
     .help = "number of walkers, of all windows and runs"},
    MB_STREAM_SETTINGS,
    {"window", MB_INTEGER, "64", 8, 256 * 256 + 1, .compiled = true,
     .help = "energies in a window; L² + 1 or more make one window of all"},
    {"overlap", MB_REAL, "0.5", 0, 0.9,
     .help = "the smallest fraction of a window that overlaps the next"},
    {0},
};

static uint64_t table_bytes(const json_t *problem)
{
    return mb_windows_of(problem).width * sizeof(uint32_t);
}

static uint64_t room_on(const mb_device *device)
{
    return MIN(device->max_alloc_bytes, device->global_bytes / 4);
}

static bool check(const json_t *problem, const mb_device *device, mb_error *error)
{
    if (!mb_muca_ising2d.check(problem, device, error))
        return false;
    uint64_t most = device ? room_on(device) / table_bytes(problem) : UINT64_MAX;
    if ((uint64_t)mb_int(problem, "walkers") <= most)
        return true;
    return mb_refuse(error,
                     "walkers" MB_CAUSE "%s has room for %" PRIu64 " tables of %zu "
                     "energies" MB_REMEDY "Use at most that many walkers, or a narrower window",
                     device->name, most, mb_windows_of(problem).width);
}

static bool plan(const json_t *problem, const json_t *knobs, const mb_device *device, mb_plan *made,
                 mb_error *reason)
{
    if (!mb_walk_plan_lattices(&mb_ising_model, problem, knobs, device, made, reason))
        return false;
    made->kernel = "wang_landau";
    made->max_steps = INT32_MAX;
    if (mb_is(knobs, "table", "local"))
        made->local_bytes += made->width * table_bytes(problem);
    g_snprintf(made->options, sizeof made->options, "-DL=%d -DROUNDS=%d -DWIDTH=%zu",
               (int)mb_int(problem, "L"), (int)mb_int(problem, "rounds"),
               mb_windows_of(problem).width);
    uint64_t bytes = made->global / made->local * made->width * table_bytes(problem);
    return bytes <= room_on(device) ||
           mb_fail(reason,
                   "tables too large" MB_CAUSE "need %.0f MiB, and the device has room for %.0f",
                   (double)bytes / 0x1p20, (double)room_on(device) / 0x1p20);
}

static size_t floors(const json_t *problem, const mb_device *device, mb_floor *found)
{
    found[0] = mb_random_floor((unsigned)mb_int(problem, "rounds"), 1);
    /* Five spins read and one written, as bits; an entry of ln g read and another written. */
    found[1] = mb_bandwidth_floor(device, 6.0 / 8 + 8);
    return 2;
}

static const mb_solution_timer solution_timers[] = {
    {MB_LN_G_ERROR, mb_wl_time_to_error},
    {0},
};

const mb_workload mb_wang_landau = {
    .name = "wang-landau",
    .summary = "Wang-Landau sampling of the 2D Ising model, in energy windows",
    .unit = "flip",
    .source = "kernels/wang-landau/kernel.cl",
    .settings = settings,
    .solution_timers = solution_timers,
    .check = check,
    .plan = plan,
    .typical = mb_wl_typical,
    .blank = mb_wl_state_new,
    .reference = mb_wl_reference,
    .audit = mb_wl_audit,
    .floors = floors,
    .create = mb_wl_create,
    .load = mb_wl_load,
    .launch = mb_wl_launch,
    .save = mb_wl_save,
    .destroy = mb_wl_destroy,
};
