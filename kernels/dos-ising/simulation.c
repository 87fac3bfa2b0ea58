/* What the ladder method needs to know of the Ising model. */
#include "kernels/dos-ising/model.h"
#include "physics/exact/ising_cache.h"
#include "physics/methods/ladder/ladder.h"
#include "physics/methods/time_to_error.h"

#include <math.h>

enum { FILLING_CELLS = 1 << 19 }; /* of all walkers, to fill a large GPU */

/* README.md says how these were measured. */
static mb_ladder_scales scales_of(const mb_problem *problem)
{
    const mb_dos_model *model = problem->values;
    const double sites = (double)model->lattice.sites;
    const double L = (double)model->L;
    const bool cubic = model->lattice.dimensions == 3;
    /* The demons must bring in the heat, and the spins slow down at the critical point. */
    const double heating = cubic ? 8 * sqrt(L) : 8;
    const double slowing = cubic ? pow(L, 2.03) / 300 : pow(L, 2.17) / 700;
    return (mb_ladder_scales){model->lattice.sites, problem->work, heating + slowing,
                              .unit_flips = (cubic ? 0.35 * sqrt(L) : 0.07 * L) * sites * sites,
                              .filling_walkers = FILLING_CELLS / model->cells};
}

static bool fix(mb_problem *problem, const void *settings, mb_error *error)
{
    const mb_dos_model *model = problem->values;
    return mb_ladder_fix(problem, &model->group_size, scales_of(problem), settings, error);
}

/* A lone flipped spin has 2d unlike bonds, and a pair 4d − 2. Every larger even number occurs. */
static mb_spectrum spectrum_of(const mb_dos_model *model)
{
    const size_t d = model->lattice.dimensions;
    const size_t sites = model->lattice.sites;
    bool *open = g_new(bool, model->bins);
    for (size_t bin = 0; bin < model->bins; bin++) {
        const size_t from_end = MIN(bin, model->bins - 1 - bin);
        open[bin] = from_end == 0 || from_end == d || from_end >= 2 * d - 1;
    }
    return (mb_spectrum){model->bins, d, -(int64_t)(d * sites), 4, sites, open};
}

static double *moments(const mb_problem *problem, const mb_state *state)
{
    const mb_dos_model *model = problem->values;
    const size_t rows = state->fields[MB_DOS_ORDER].count / MB_DOS_POWERS;
    const double unit = 2 / (double)model->lattice.sites;
    const double high_unit = ldexp(1, 2 * (int)model->order_bits);
    const uint64_t *sums = mb_data(state, MB_DOS_ORDER);
    double *all = g_new(double, rows *MB_MOMENTS);
    for (double *row = all; row < all + rows * MB_MOMENTS;
         row += MB_MOMENTS, sums += MB_DOS_POWERS) {
        row[0] = (double)sums[MB_DOS_SAMPLES];
        row[1] = (double)sums[MB_DOS_FIRST] * unit;
        row[2] = (double)sums[MB_DOS_SECOND] * unit * unit;
        row[3] = ((double)sums[MB_DOS_FOURTH_LOW] + (double)sums[MB_DOS_FOURTH_HIGH] * high_unit) *
                 (unit * unit * unit * unit);
    }
    return all;
}

static void *create(const mb_problem *problem, const void *settings, mb_checkpoint *checkpoint,
                    mb_error *error)
{
    const mb_dos_model *model = problem->values;
    const bool cubic = model->lattice.dimensions == 3;
    mb_state *state = checkpoint->state;
    const mb_ladder_model made = {
        .problem = problem,
        .state = state,
        .group_size = model->group_size,
        .scales = scales_of(problem),
        .spectrum = spectrum_of(model),
        .ln_states = (double)model->lattice.sites * G_LN2,
        .transition = MB_ISING_TRANSITION,
        /* Three flipped spins in a row are the only states there, and get rarer as L⁻⁴. */
        .rare_bin = cubic ? 7 : 0,
        .rare_share = cubic ? fmin((double)model->L / 200, 0.25) : 0,
        .levels = 1U << MB_DOS_DIGITS,
        .rungs = mb_data(state, MB_DOS_RUNG),
        .tally = mb_data(state, MB_DOS_MOVES),
        .order_lattices = mb_dos_order_lattices,
        .moments = moments};
    return mb_ladder_new(&made, settings, checkpoint, error);
}

static bool compare(const mb_problem *problem, mb_findings *findings, mb_error *error)
{
    const mb_dos_model *model = problem->values;
    return model->lattice.dimensions != 2 || mb_exact_check(model->L, findings, error);
}

static mb_snapshot_shape snapshot_shape(const mb_problem *problem)
{
    const mb_lattice *lattice = &((const mb_dos_model *)problem->values)->lattice;
    return (mb_snapshot_shape){MB_ISING_SPINS, lattice->dimensions, lattice->L, lattice->sites};
}

static void read_snapshot(const mb_problem *problem, const mb_state *state, mb_snapshot *snapshot,
                          void *sites)
{
    const mb_dos_model *model = problem->values;
    const mb_lattice *lattice = &model->lattice;
    const uint32_t *planes = mb_dos_planes(model, state, snapshot->walker);
    int8_t *spins = sites;
    for (size_t site = 0; site < lattice->sites; site++) {
        const mb_dos_place place = mb_dos_place_of(model, site);
        const uint32_t word = planes[mb_site_colour(lattice, site) * model->cells + place.cell];
        spins[site] = word >> place.bit & 1 ? 1 : -1;
    }
    snapshot->energy = 0; /* the state's bin is that of an earlier pass */
    for (size_t site = 0; site < lattice->sites; site++)
        for (unsigned axis = 0; axis < lattice->dimensions; axis++)
            snapshot->energy -= spins[site] * spins[mb_site_neighbour(lattice, site, 2 * axis)];
    const double rung = ((const uint32_t *)mb_data(state, MB_DOS_RUNG))[snapshot->walker];
    snapshot->beta = log(((1 << MB_DOS_DIGITS) - rung) / rung) / 4;
}

/* Each group runs from the coldest rung to its mirror image, at a negative β. */
static uint64_t positive_rungs(const mb_problem *problem)
{
    return ((const mb_dos_model *)problem->values)->group_size / 2;
}

static const mb_snapshot_reader snapshots = {snapshot_shape, read_snapshot, positive_rungs};

const mb_simulation mb_dos_simulation = {
    .method = &mb_ladder_method,
    .settings = mb_ladder_settings,
    .settings_size = sizeof(mb_ladder_values),
    .transition = MB_CONTINUOUS,
    .snapshots = &snapshots,
    .fix = fix,
    .create = create,
    .compare = compare,
};

bool mb_dos_time_to_error(const mb_task *task, mb_solution *solution, mb_error *error)
{
    const uint64_t usual = mb_ladder_walkers(scales_of(task->problem), task->target);
    return mb_ising_time_to_error(usual, usual, task, solution, error);
}
