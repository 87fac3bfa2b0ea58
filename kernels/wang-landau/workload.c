/* The Wang-Landau workload's settings, what its variants need from a device, and its table of
 * functions. */
#include "kernels/floors/floors.h"
#include "kernels/wang-landau/model.h"
#include "physics/methods/time_to_error.h"

#include <inttypes.h>

static const mb_setting settings[] = {
    {MB_SETTING(mb_walk, L), MB_INTEGER, NULL, 4, 256, .compiled = true,
     .help = "side of the lattice; even"},
    MB_WALKERS_SETTING(1 << 24, "number of walkers, of all windows and runs"),
    MB_STREAM_SETTINGS(mb_walk),
    {MB_SETTING(mb_wl_problem, window), MB_INTEGER, "64", 8, 256 * 256 + 1, .compiled = true,
     .help = "energies in a window; L² + 1 or more make one window of all"},
    {MB_SETTING(mb_wl_problem, overlap), MB_REAL, "0.5", 0, 0.9,
     .help = "the smallest fraction of a window that overlaps the next"},
    {0},
};

typedef struct {
    mb_walk_layout layout;
    struct {
        bool local;
    } table;
} wl_variant;

static const mb_knob knobs[] = {
    MB_WALK_LAYOUT_KNOBS,
    MB_KNOB_WORD(mb_walk_layout, home, registers),
    MB_KNOB_WORD(wl_variant, table, local),
    {0},
};

static void derive(mb_problem *problem)
{
    mb_wl_problem *own = problem->values;
    mb_walk_derive(problem);
    own->windows = mb_windows_cover(own->walk.bins, own->window, own->overlap);
}

static uint64_t table_bytes(const mb_problem *problem)
{
    return mb_windows_of(problem).width * sizeof(uint32_t);
}

static uint64_t room_on(const mb_device *device)
{
    return MIN(device->max_alloc_bytes, device->global_bytes / 4);
}

static bool check(const mb_problem *problem, const mb_device *device, mb_error *error)
{
    if (!mb_muca_ising2d.check(problem, device, error))
        return false;
    uint64_t most = device ? room_on(device) / table_bytes(problem) : UINT64_MAX;
    if (problem->walkers <= most)
        return true;
    return mb_refuse(error,
                     "walkers" MB_CAUSE "%s has room for %" PRIu64 " tables of %zu "
                     "energies" MB_REMEDY "Use at most that many walkers, or a narrower window",
                     device->name, most, mb_windows_of(problem).width);
}

static bool plan(mb_variant *variant, mb_error *reason)
{
    const mb_problem *problem = variant->problem;
    const mb_device *device = variant->device;
    const wl_variant *own = variant->values;
    mb_plan *made = &variant->plan;
    if (!mb_walk_plan_lattices(variant, reason))
        return false;
    made->kernel = "wang_landau";
    if (own->table.local)
        made->local_bytes += made->width * table_bytes(problem);
    g_snprintf(made->options, sizeof made->options, "-DL=%zu -DROUNDS=%u -DWIDTH=%zu",
               mb_walk_of(problem)->L, mb_walk_of(problem)->rounds, mb_windows_of(problem).width);
    uint64_t bytes = own->layout.padded_walkers * table_bytes(problem);
    return bytes <= room_on(device) ||
           mb_fail(reason,
                   "tables too large" MB_CAUSE "need %.0f MiB, and the device has room for %.0f",
                   (double)bytes / 0x1p20, (double)room_on(device) / 0x1p20);
}

/* Five spins read and one written, as bits; an entry of ln g read and another written. */
static double traffic(G_GNUC_UNUSED const mb_problem *problem)
{
    return 6.0 / 8 + 8;
}

static size_t floors(const mb_problem *problem, const mb_device *device, mb_floor *found)
{
    found[0] = mb_random_floor(mb_walk_of(problem)->rounds, 1);
    found[1] = mb_bandwidth_floor(device, traffic(problem));
    return 2;
}

static bool time_to_error(const mb_task *task, mb_solution *solution, mb_error *error)
{
    g_autofree mb_wl_values *values =
        mb_simulation_values(&mb_wang_landau_simulation, task->simulation);
    const uint64_t teams = mb_wl_teams(task->problem, values);
    return mb_ising_time_to_error(mb_wl_usual_walkers(teams), teams, task, solution, error);
}

static const mb_solution_timer solution_timers[] = {
    {MB_LN_G_ERROR, time_to_error},
    {0},
};

const mb_workload mb_wang_landau = {
    .name = "wang-landau",
    .summary = "Wang-Landau sampling of the 2D Ising model, in energy windows",
    .kind = MB_SMALL_WALKERS,
    .unit = "flip",
    .source = "kernels/wang-landau/kernel.cl",
    .model = &mb_ising_model,
    .simulation = &mb_wang_landau_simulation,
    .settings = settings,
    .problem_size = sizeof(mb_wl_problem),
    .derive = derive,
    .check = check,
    .fields = mb_wl_fields,
    .typical = mb_wl_typical,
    .reference = mb_wl_reference,
    .audit = mb_wl_audit,
    .knobs = knobs,
    .variant_size = sizeof(wl_variant),
    .plan = plan,
    .buffers = mb_wl_buffers,
    .launch = mb_wl_launch,
    .traffic = traffic,
    .floors = floors,
    .solution_timers = solution_timers,
};
