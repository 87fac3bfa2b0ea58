/* What the Wang-Landau method needs to know of the Ising model. */
#include "kernels/wang-landau/model.h"
#include "physics/exact/ising_cache.h"

static mb_spectrum spectrum(const mb_problem *problem)
{
    return mb_walk_spectrum(mb_walk_of(problem));
}

static mb_wl_view view(const mb_problem *problem, const mb_state *state)
{
    return (mb_wl_view){mb_walk_of(problem)->L, mb_windows_of(problem), mb_data(state, MB_WL_RULE),
                        mb_data(state, MB_WL_LN_G)};
}

static void read_snapshot(const mb_problem *problem, const mb_state *state, mb_snapshot *snapshot,
                          void *sites)
{
    const mb_walk *walk = mb_walk_of(problem);
    const mb_windows windows = mb_windows_of(problem);
    const uint32_t *places = mb_data(state, MB_WL_PLACE), *spins = mb_data(state, MB_WL_SPINS);
    const size_t walker = snapshot->walker;
    const size_t bin = mb_window_start(windows, walker % windows.count) + places[walker];
    snapshot->energy = mb_walk_read_lattice(walk, spins + walker * walk->words, bin, sites);
}

static uint64_t window_count(const mb_problem *problem)
{
    return mb_windows_of(problem).count;
}

static const mb_snapshot_reader snapshots = {mb_walk_snapshot_shape, read_snapshot, window_count};

static const mb_wl_model model = {
    .transition = MB_ISING_TRANSITION,
    .ln_states_per_site = G_LN2,
    .windows = mb_windows_of,
    .spectrum = spectrum,
    .view = view,
    .start = mb_wl_start,
};

static bool compare(const mb_problem *problem, mb_findings *findings, mb_error *error)
{
    if (!mb_exact_check(mb_walk_of(problem)->L, findings, error))
        return false;
    mb_wang_landau_accuracy(findings);
    return true;
}

const mb_simulation mb_wang_landau_simulation = {MB_WL_MEMBERS, .model = &model,
                                                 .transition = MB_CONTINUOUS,
                                                 .snapshots = &snapshots, .compare = compare};
