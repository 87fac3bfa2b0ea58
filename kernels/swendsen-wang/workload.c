/* The Swendsen-Wang workload's settings, sizes, state, limits, floors and table of functions. */
#include "kernels/floors/floors.h"
#include "kernels/swendsen-wang/model.h"

enum { SLICE_CELLS = 2048, MOST_SLICES = 256 };

static const mb_setting settings[] = {
    {MB_SETTING(mb_discrete_magnet, L), MB_INTEGER, NULL, 2, 32768, .compiled = true,
     .help = "side of the lattice"},
    {MB_SETTING(mb_discrete_magnet, q), MB_INTEGER, "ising", 2, 255, .words = "ising",
     .compiled = true, .help = "number of states of the Potts model; `ising` is the Ising model"},
    {MB_SETTING(mb_discrete_magnet, beta), MB_REAL, "critical", 0, 100, .words = "critical",
     .changeable = true,
     .help = "inverse temperature; `critical` is ln(1 + √q), or ln(1 + √2) / 2 for Ising"},
    MB_WALKERS_SETTING(1 << 24, "number of lattices"),
    MB_STREAM_SETTINGS(mb_discrete_magnet),
    {MB_SETTING(mb_discrete_magnet, measure_every), MB_INTEGER, "1", 1, 1e6,
     .help = "steps between measurements"},
    {0},
};

static void derive(mb_problem *problem)
{
    mb_cluster_shape *shape = problem->values;
    mb_discrete_derive(&shape->magnet, 2);
    shape->row_cells = mb_divide_up(shape->magnet.L, 32);
    shape->cells = shape->row_cells * shape->magnet.L;
    shape->slices = CLAMP(shape->cells / SLICE_CELLS, 1, MOST_SLICES);
    problem->work = shape->magnet.sites;
}

/* The largest buffer is that of the labels, or on a tiny lattice that of the measurements. */
static bool check(const mb_problem *problem, const mb_device *device, mb_error *error)
{
    const mb_cluster_shape *shape = problem->values;
    uint64_t bytes = MAX(32 * (uint64_t)shape->cells, shape->magnet.states) * sizeof(uint32_t);
    return mb_stream_check(shape->magnet.rounds, error) &&
           mb_lattices_fit(problem->walkers, shape->cells, bytes, device, error);
}

static mb_fields fields(const mb_problem *problem)
{
    const mb_cluster_shape *shape = problem->values;
    return (mb_fields){{
        [MB_SPIN_SEED] = {MB_FIELD("seed", MB_SHARED, uint32_t, 1)},
        [MB_SPIN_THRESHOLDS] = {MB_FIELD("threshold", MB_SHARED, uint32_t, 1)},
        [MB_SPINS] = {MB_FIELD("spins", MB_LATTICE, uint32_t, shape->cells * shape->magnet.planes)},
        [MB_SPIN_SUMMARY] = {MB_FIELD("summary", MB_SUMMARY, uint32_t, shape->magnet.states)},
        [MB_SPIN_COUNTER] = {MB_COUNTER("steps", 1)},
    }};
}

/* Ordered lattices: at the critical point, their very first bonds span the lattice. */
static void typical(const mb_problem *problem, mb_state *state)
{
    const mb_discrete_magnet *magnet = problem->values;
    mb_cluster_set_shared(magnet, state, magnet->beta);
}

/* A label, two bonds, and the old and new spin, each written and read once. */
static double traffic(const mb_problem *problem)
{
    const mb_discrete_magnet *magnet = problem->values;
    return 2 * (4 + (2 + 2 * magnet->planes) / 8.0);
}

/* A cell draws at least two blocks for each direction of bonds, and one try of states. */
static size_t floors(const mb_problem *problem, const mb_device *device, mb_floor *found)
{
    const mb_discrete_magnet *magnet = problem->values;
    const unsigned blocks = 4 + (magnet->planes + 3) / 4;
    found[0] = mb_random_floor(magnet->rounds, 4.0 * blocks / 32);
    found[1] = mb_bandwidth_floor(device, traffic(problem));
    return 2;
}

const mb_workload mb_swendsen_wang = {
    .name = "swendsen-wang",
    .summary = "Swendsen-Wang cluster updates of the 2D Ising and Potts models",
    .kind = MB_LARGE_WALKERS,
    .unit = "flip",
    .source = "kernels/swendsen-wang/kernel.cl",
    .simulation = &mb_cluster_simulation,
    .settings = settings,
    .problem_size = sizeof(mb_cluster_shape),
    .derive = derive,
    .check = check,
    .fields = fields,
    .typical = typical,
    .reference = mb_cluster_reference,
    .knobs = mb_cluster_knobs,
    .variant_size = sizeof(mb_cluster_layout),
    .plan = mb_cluster_plan,
    .buffers = mb_cluster_buffers,
    .phases = mb_cluster_phases,
    .measure = mb_cluster_measure,
    .traffic = traffic,
    .floors = floors,
    .solution_timers = mb_discrete_solution_timers,
};
