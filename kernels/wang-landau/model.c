/* The Wang-Landau workload's energy windows, and its state on the host. */
#include "kernels/wang-landau/model.h"

#include "kernels/muca-ising2d/model.h"

#include <string.h>

enum {
    TYPICAL_LATTICES = 256, /* or one for each window */
    TYPICAL_SHIFT = 3,
    TYPICAL_INCREMENT = 1021, /* ln f = 8e-5 */
};

mb_windows mb_windows_of(const json_t *problem)
{
    size_t L = (size_t)mb_int(problem, "L");
    return mb_windows_cover(L * L + 1, (size_t)mb_int(problem, "window"),
                            mb_real(problem, "overlap"));
}

mb_spectrum mb_wl_spectrum(const json_t *problem)
{
    const mb_ising_view shape = mb_ising_shape(problem, 0);
    bool *open = g_new(bool, shape.bins);
    for (size_t bin = 0; bin < shape.bins; bin++)
        open[bin] = mb_ising_model.reachable(&shape, bin);
    return (mb_spectrum){.bins = shape.bins,
                         .reach = mb_ising_model.reach,
                         .lowest = -2 * (int64_t)shape.sites,
                         .spacing = 4,
                         .sites = shape.sites,
                         .open = open};
}

static size_t lattice_words(const json_t *problem)
{
    return mb_ising_shape(problem, 0).words;
}

mb_wl_view mb_wl_view_of(const json_t *problem, const mb_state *state)
{
    return (mb_wl_view){
        .L = (size_t)mb_int(problem, "L"),
        .words = lattice_words(problem),
        .windows = mb_windows_of(problem),
        .rule = mb_state_field(state, "rule")->data,
        .spins = mb_state_field(state, "spins")->data,
        .place = mb_state_field(state, "place")->data,
        .ln_g = mb_state_field(state, "ln_g")->data,
        .deposits = mb_state_field(state, "deposits")->data,
    };
}

mb_state *mb_wl_state_new(const json_t *problem, mb_error *error)
{
    g_autoptr(mb_state) state = mb_state_new(0, (uint64_t)mb_int(problem, "walkers"));
    if (!mb_state_add(state, "rule", MB_SHARED, 4, sizeof(mb_wl_rule) / 4, error) ||
        !mb_state_add(state, "place", MB_SUMMARY, 4, 1, error) ||
        !mb_state_add(state, "ln_g", MB_SUMMARY, 4, mb_windows_of(problem).width, error) ||
        !mb_state_add(state, "spins", MB_LATTICE, 4, lattice_words(problem), error) ||
        !mb_state_add(state, "deposits", MB_TALLY, 8, 1, error))
        return NULL;
    mb_wl_view_of(problem, state).rule->seed = (uint32_t)mb_int(problem, "seed");
    return g_steal_pointer(&state);
}

void mb_wl_spread(const json_t *problem, mb_state *state, uint64_t count)
{
    const mb_wl_view view = mb_wl_view_of(problem, state);
    const mb_ising_view shape = mb_ising_shape(problem, 0);
    const size_t width = view.windows.width;
    g_autofree bool *reachable = mb_wl_spectrum(problem).open;
    g_autofree bool *open = g_new0(bool, shape.bins);
    for (uint64_t w = 0; w < count; w++) {
        const size_t start = mb_window_start(view.windows, w % view.windows.count);
        mb_walk_draws draws = mb_walk_draws_of(problem, w);
        const size_t target = start + mb_walk_draw(&draws, width);
        memcpy(open + start, reachable + start, width * sizeof *open);
        view.place[w] =
            mb_ising_construct(&shape, open, target, &draws, view.spins + w * view.words) -
            (uint32_t)start;
        memset(open + start, 0, width * sizeof *open);
    }
}

/* Late in a run: ln g is nearly right, and ln f small. */
mb_state *mb_wl_typical(const json_t *problem, mb_error *error)
{
    mb_state *state = mb_wl_state_new(problem, error);
    if (!state)
        return NULL;
    const mb_wl_view view = mb_wl_view_of(problem, state);
    const mb_windows windows = view.windows;
    view.rule->increment = TYPICAL_INCREMENT;
    view.rule->shift = TYPICAL_SHIFT;
    const uint64_t period = windows.count * MAX(TYPICAL_LATTICES / windows.count, 1);
    mb_wl_spread(problem, state, MIN(period, state->walkers));

    g_autofree double *ln_weight = mb_ising_onsager_weights(view.L);
    for (uint64_t w = 0; w < state->walkers; w++) {
        const double *own = ln_weight + mb_window_start(windows, w % windows.count);
        for (size_t place = 0; place < windows.width; place++)
            view.ln_g[w * windows.width + place] =
                (uint32_t)(int64_t)(-own[place] / (MB_WL_UNIT * (1 << TYPICAL_SHIFT)));
        memmove(view.spins + w * view.words, view.spins + w % period * view.words,
                view.words * sizeof *view.spins);
        view.place[w] = view.place[w % period];
    }
    return state;
}
