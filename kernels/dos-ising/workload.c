/* The two workloads' settings, knobs, floor and tables of functions. */
#include "kernels/dos-ising/workload.h"

#include "kernels/dos-ising/model.h"
#include "kernels/floors/floors.h"

/* clang-format off */
#define DOS_SETTINGS(largest)                                                                      \
    (const mb_setting[]){                                                                          \
        {MB_SETTING(mb_dos_model, L), MB_INTEGER, NULL, 4, largest, .compiled = true,              \
         .help = "side of the lattice; even"},                                                     \
        MB_WALKERS_SETTING(1 << 24, "number of lattices, each at its own temperature"),            \
        {MB_SETTING(mb_dos_model, group_size), MB_INTEGER, "0", 0, 1 << 24,                        \
         .help = "walkers that share a table of counts; 0 gives a simulation up to 32 groups"},    \
        MB_STREAM_SETTINGS(mb_dos_model),                                                          \
        {0}}
/* clang-format on */

static const mb_knob knobs[] = {
    MB_KNOB(mb_dos_variant, work_group),
    MB_KNOB(mb_dos_variant, lanes),
    MB_KNOB(mb_dos_variant, item_cells),
    MB_KNOB(mb_dos_variant, unroll),
    MB_KNOB_WORD(mb_dos_variant, home, private),
    MB_KNOB_WORD(mb_dos_variant, home, local),
    MB_KNOB_WORD(mb_dos_variant, counts, local),
    MB_KNOB_WORD(mb_dos_variant, counts, own),
    {0},
};

/* A pass reads both colours and writes one, and reads and writes the two bits of a demon. */
static double traffic(G_GNUC_UNUSED const mb_problem *problem)
{
    return 7.0 / 8;
}

static size_t floors(const mb_problem *problem, G_GNUC_UNUSED const mb_device *device,
                     mb_floor *found)
{
    const mb_dos_model *model = problem->values;
    const double words = 4.0 * MB_DOS_BLOCKS * (double)model->cells;
    found[0] = mb_random_floor(model->rounds, words / (double)problem->work);
    return 1;
}

#define DOS_MEMBERS                                                                                \
  .kind = MB_LARGE_WALKERS, .unit = "flip", .source = "kernels/dos-ising/kernel.cl",               \
  .simulation = &mb_dos_simulation, .problem_size = sizeof(mb_dos_model), .derive = mb_dos_derive, \
  .check = mb_dos_check, .fields = mb_dos_fields, .typical = mb_dos_typical,                       \
  .reference = mb_dos_reference, .audit = mb_dos_audit, .knobs = knobs,                            \
  .variant_size = sizeof(mb_dos_variant), .plan = mb_dos_plan, .buffers = mb_dos_buffers,          \
  .launch = mb_dos_launch, .traffic = traffic, .floors = floors

const mb_workload mb_dos_ising2d = {
    .name = "dos-ising2d",
    .summary = "the density of states of the 2D Ising model, from a ladder of temperatures",
    .settings = DOS_SETTINGS(512),
    .model = &(const unsigned){2},
    .solution_timers = (const mb_solution_timer[]){{MB_LN_G_ERROR, mb_dos_time_to_error}, {0}},
    DOS_MEMBERS,
};

const mb_workload mb_dos_ising3d = {
    .name = "dos-ising3d",
    .summary = "the density of states of the 3D Ising model, from a ladder of temperatures",
    .settings = DOS_SETTINGS(64),
    .model = &(const unsigned){3},
    DOS_MEMBERS,
};
