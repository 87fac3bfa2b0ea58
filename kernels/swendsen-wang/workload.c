/* The Swendsen-Wang workload's settings, sizes, state, limits, floors and table of functions. */
#include "engine/workload/host_helpers.h"
#include "kernels/floors/floors.h"
#include "kernels/swendsen-wang/model.h"
#include "physics/lattice/thresholds.h"

#include <math.h>

enum { SLICE_CELLS = 2048, MOST_SLICES = 256 };

static const mb_setting settings[] = {
    {"L", MB_INTEGER, NULL, 2, 32768, .compiled = true, .help = "side of the lattice"},
    {"q", MB_INTEGER, "ising", 2, 255, .words = "ising", .compiled = true,
     .help = "number of states of the Potts model; `ising` is the Ising model"},
    {"beta", MB_REAL, "critical", 0, 100, .words = "critical",
     .help = "inverse temperature; `critical` is ln(1 + √q), or ln(1 + √2) / 2 for Ising"},
    {"walkers", MB_INTEGER, "auto", 1, 1 << 24, .words = "auto", .help = "number of lattices"},
    MB_STREAM_SETTINGS,
    {"measure_every", MB_INTEGER, "1", 1, 1e6, .help = "steps between measurements"},
    {0},
};

mb_cluster_shape mb_cluster_shape_of(const json_t *problem)
{
    const size_t L = (size_t)mb_int(problem, "L");
    mb_cluster_shape shape = {
        .L = L,
        .sites = L * L,
        .row_cells = (L + 31) / 32,
        .states = (unsigned)MAX(mb_int(problem, "q"), 2),
        .rounds = (unsigned)mb_int(problem, "rounds"),
        .unlike_energy = mb_is(problem, "q", "ising") ? 1 : 0,
    };
    shape.cells = shape.row_cells * L;
    shape.slices = CLAMP(shape.cells / SLICE_CELLS, 1, MOST_SLICES);
    shape.planes = g_bit_storage(shape.states - 1);
    shape.beta = mb_is(problem, "beta", "critical")
                     ? log1p(sqrt(shape.states)) / (1 + shape.unlike_energy)
                     : mb_real(problem, "beta");
    return shape;
}

mb_cluster_view mb_cluster_view_of(const mb_state *state)
{
    return (mb_cluster_view){
        .seed = mb_state_field(state, "seed")->data,
        .threshold = mb_state_field(state, "threshold")->data,
        .spins = mb_state_field(state, "spins")->data,
        .summary = mb_state_field(state, "summary")->data,
        .steps = mb_state_field(state, "steps")->data,
    };
}

void mb_cluster_set_beta(const mb_cluster_shape *shape, mb_state *state, double beta)
{
    *mb_cluster_view_of(state).threshold =
        mb_threshold(-expm1(-beta * (1 + shape->unlike_energy)), 32);
}

/* This is also the typical state: at the critical point, its very first bonds span the lattice. */
mb_state *mb_cluster_state(const json_t *problem, mb_error *error)
{
    const mb_cluster_shape shape = mb_cluster_shape_of(problem);
    g_autoptr(mb_state) state = mb_state_new(0, (uint64_t)mb_int(problem, "walkers"));
    if (!mb_state_add(state, "seed", MB_SHARED, 4, 1, error) ||
        !mb_state_add(state, "threshold", MB_SHARED, 4, 1, error) ||
        !mb_state_add(state, "spins", MB_LATTICE, 4, shape.cells * shape.planes, error) ||
        !mb_state_add(state, "summary", MB_SUMMARY, 4, shape.states, error) ||
        !mb_state_add(state, "steps", MB_TALLY, 8, 1, error))
        return NULL;
    *mb_cluster_view_of(state).seed = (uint32_t)mb_int(problem, "seed");
    mb_cluster_set_beta(&shape, state, shape.beta);
    return g_steal_pointer(&state);
}

static uint64_t work(const json_t *problem)
{
    return mb_cluster_shape_of(problem).sites;
}

/* The largest buffer is that of the labels, or on a tiny lattice that of the measurements. */
static bool check(const json_t *problem, const mb_device *device, mb_error *error)
{
    const mb_cluster_shape shape = mb_cluster_shape_of(problem);
    uint64_t bytes = MAX(32 * (uint64_t)shape.cells, shape.states) * sizeof(uint32_t);
    return mb_lattice_fits(problem, device, shape.cells, bytes, error);
}

static bool audit(G_GNUC_UNUSED const json_t *problem, const mb_state *state, uint64_t steps,
                  mb_error *error)
{
    return mb_audit_count(state, "steps", steps * state->walkers, error);
}

/* A cell draws at least two blocks for each direction of bonds, and one try of states. A label is
 * written and read; so are the bonds, the offers and the spins. */
static size_t floors(const json_t *problem, const mb_device *device, mb_floor *found)
{
    const mb_cluster_shape shape = mb_cluster_shape_of(problem);
    const unsigned blocks = 4 + (shape.planes + 3) / 4;
    found[0] = mb_random_floor(shape.rounds, 4.0 * blocks / 32);
    found[1] = mb_bandwidth_floor(device, 2 * (4 + (2 + 2 * shape.planes) / 8.0));
    return 2;
}

const mb_workload mb_swendsen_wang = {
    .name = "swendsen-wang",
    .summary = "Swendsen-Wang cluster updates of the 2D Ising and Potts models",
    .unit = "flip",
    .source = "kernels/swendsen-wang/kernel.cl",
    .settings = settings,
    .solution_timers = mb_discrete_solution_timers,
    .work = work,
    .check = check,
    .plan = mb_cluster_plan,
    .typical = mb_cluster_state,
    .reference = mb_cluster_reference,
    .audit = audit,
    .floors = floors,
    .create = mb_cluster_create,
    .load = mb_cluster_load,
    .launch = mb_cluster_launch,
    .save = mb_cluster_save,
    .destroy = mb_cluster_destroy,
    .phases = mb_cluster_phases,
    .launch_phase = mb_cluster_launch_phase,
};
