/* The Wang-Landau workload's energy windows, and its state on the host. */
#include "kernels/wang-landau/model.h"

#include <string.h>

enum {
    TYPICAL_LATTICES = 256, /* or one for each window */
    TYPICAL_SHIFT = 3,
    TYPICAL_INCREMENT = 1021, /* ln f = 8e-5 */
};

mb_windows mb_windows_of(const mb_problem *problem)
{
    return ((const mb_wl_problem *)problem->values)->windows;
}

mb_fields mb_wl_fields(const mb_problem *problem)
{
    return (mb_fields){{
        [MB_WL_RULE] = {MB_FIELD("rule", MB_SHARED, uint32_t, sizeof(mb_wl_rule) / 4)},
        [MB_WL_PLACE] = {MB_FIELD("place", MB_SUMMARY, uint32_t, 1)},
        [MB_WL_LN_G] = {MB_FIELD("ln_g", MB_SUMMARY, uint32_t, mb_windows_of(problem).width)},
        [MB_WL_SPINS] = {MB_FIELD("spins", MB_LATTICE, uint32_t, mb_walk_of(problem)->words)},
        [MB_WL_DEPOSITS] = {MB_FIELD("deposits", MB_TALLY, uint64_t, 1)},
    }};
}

void mb_wl_start(const mb_problem *problem, mb_state *state, uint64_t count)
{
    const mb_walk *walk = mb_walk_of(problem);
    const mb_windows windows = mb_windows_of(problem);
    mb_wl_rule *rule = mb_data(state, MB_WL_RULE);
    uint32_t *places = mb_data(state, MB_WL_PLACE);
    uint32_t *spins = mb_data(state, MB_WL_SPINS);
    g_autofree bool *reachable = mb_walk_spectrum(walk).open;
    g_autofree bool *open = g_new0(bool, walk->bins);
    rule->seed = walk->seed;
    for (uint64_t w = 0; w < count; w++) {
        const size_t start = mb_window_start(windows, w % windows.count);
        mb_walk_draws draws = mb_walk_draws_of(walk, w);
        const size_t target = start + mb_walk_draw(&draws, windows.width);
        memcpy(open + start, reachable + start, windows.width * sizeof *open);
        places[w] = walk->model->construct(walk, open, target, &draws, spins + w * walk->words) -
                    (uint32_t)start;
        memset(open + start, 0, windows.width * sizeof *open);
    }
}

/* Late in a run: ln g is nearly right, and ln f small. */
void mb_wl_typical(const mb_problem *problem, mb_state *state)
{
    const mb_walk *walk = mb_walk_of(problem);
    const mb_windows windows = mb_windows_of(problem);
    mb_wl_rule *rule = mb_data(state, MB_WL_RULE);
    uint32_t *places = mb_data(state, MB_WL_PLACE);
    uint32_t *ln_g = mb_data(state, MB_WL_LN_G);
    uint32_t *spins = mb_data(state, MB_WL_SPINS);
    rule->increment = TYPICAL_INCREMENT;
    rule->shift = TYPICAL_SHIFT;
    const uint64_t period = windows.count * MAX(TYPICAL_LATTICES / windows.count, 1);
    mb_wl_start(problem, state, MIN(period, state->walkers));

    g_autofree double *ln_weight = mb_ising_onsager_weights(walk->L);
    for (uint64_t w = 0; w < state->walkers; w++) {
        const double *own = ln_weight + mb_window_start(windows, w % windows.count);
        for (size_t place = 0; place < windows.width; place++)
            ln_g[w * windows.width + place] =
                (uint32_t)(int64_t)(-own[place] / (MB_WL_UNIT * (1 << TYPICAL_SHIFT)));
        memmove(spins + w * walk->words, spins + w % period * walk->words,
                walk->words * sizeof *spins);
        places[w] = places[w % period];
    }
}
