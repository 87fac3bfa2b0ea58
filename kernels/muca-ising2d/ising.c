/* The model's state on the host: lattices, bins and the acceptance table. */
#include "kernels/muca-ising2d/model.h"

#include <math.h>
#include <string.h>

size_t mb_ising_table_entries(const json_t *problem)
{
    size_t sites = mb_ising_shape(problem, 0).sites;
    return mb_is(problem, "acceptance", "threshold") ? 2 * sites + 1 : sites + 2;
}

mb_ising_view mb_ising_shape(const json_t *problem, uint64_t walkers)
{
    size_t L = (size_t)mb_int(problem, "L");
    uint64_t group_size = (uint64_t)mb_int(problem, "group_size");
    return (mb_ising_view){
        .L = L,
        .sites = L * L,
        .bins = L * L + 1,
        .words = (L * L + 31) / 32,
        .groups = group_size ? (walkers + group_size - 1) / group_size : 1,
        .columns = mb_is(problem, "measure", "transitions") ? MB_ISING_MOVES : 1,
    };
}

mb_ising_view mb_ising_view_of(const json_t *problem, const mb_state *state)
{
    mb_ising_view view = mb_ising_shape(problem, state->walkers);
    view.stream = mb_state_field(state, "stream")->data;
    view.table = mb_state_field(state, "table")->data;
    view.spins = mb_state_field(state, "spins")->data;
    view.bin = mb_state_field(state, "bin")->data;
    view.tally = mb_state_field(state, "tally")->data;
    return view;
}

mb_state *mb_ising_state_new(const json_t *problem, mb_error *error)
{
    g_autoptr(mb_state) state = mb_state_new(0, (uint64_t)mb_int(problem, "walkers"));
    mb_ising_view shape = mb_ising_shape(problem, state->walkers);
    if (!mb_state_add(state, "stream", MB_SHARED, 4, sizeof(mb_ising_stream) / 4, error) ||
        !mb_state_add(state, "table", MB_SHARED, 4, mb_ising_table_entries(problem), error) ||
        !mb_state_add(state, "bin", MB_SUMMARY, 4, 1, error) ||
        !mb_state_add(state, "spins", MB_LATTICE, 4, shape.words, error) ||
        !mb_state_add_groups(state, "tally", (uint64_t)mb_int(problem, "group_size"),
                             shape.bins * shape.columns, error))
        return NULL;
    mb_ising_view_of(problem, state).stream->seed = (uint32_t)mb_int(problem, "seed");
    g_autofree double *equal = g_new0(double, shape.bins);
    mb_ising_set_weights(problem, state, equal);
    return g_steal_pointer(&state);
}

int mb_ising_move(const uint32_t *spins, size_t L, size_t site)
{
    size_t sites = L * L;
    size_t x = site % L;
    uint32_t own = mb_ising_spin(spins, site);
    uint32_t unlike = (own ^ mb_ising_spin(spins, x == 0 ? site + L - 1 : site - 1)) +
                      (own ^ mb_ising_spin(spins, x == L - 1 ? site + 1 - L : site + 1)) +
                      (own ^ mb_ising_spin(spins, site < L ? site + sites - L : site - L)) +
                      (own ^ mb_ising_spin(spins, site + L >= sites ? x : site + L));
    return 2 - (int)unlike;
}

uint32_t mb_ising_bin_of(const uint32_t *spins, size_t L)
{
    uint32_t broken = 0;
    for (size_t y = 0; y < L; y++) {
        size_t above = y + 1 == L ? 0 : y + 1;
        for (size_t x = 0; x < L; x++) {
            uint32_t own = mb_ising_spin(spins, y * L + x);
            broken += own ^ mb_ising_spin(spins, y * L + (x + 1 == L ? 0 : x + 1));
            broken += own ^ mb_ising_spin(spins, above * L + x);
        }
    }
    return broken / 2;
}

/* The number of 30-bit words that accept a move which changes ln W by `loss` < 0. */
typedef uint32_t limit_rule(double loss);

static uint32_t nearest_limit(double loss)
{
    return (uint32_t)llround(exp(loss) * MB_ISING_CERTAIN);
}

/* (1 | x>>8) < ⌈p·2²⁴⌉ holds just when x>>9 is below half of that bound, rounded down. */
static uint32_t cudamuca_limit(double loss)
{
    return (uint32_t)ceilf(expf((float)loss) * 0x1p24F) / 2 << 7;
}

/* Spare lanes of a kernel are parked in the unreachable bin N − 1 with all spins equal. They can
 * only propose the move to N + 1, which the last entry of either table forbids. */
static void fill_table(const json_t *problem, mb_state *state, const double *ln_weight,
                       limit_rule *limit)
{
    mb_ising_view view = mb_ising_view_of(problem, state);
    if (!mb_is(problem, "acceptance", "threshold")) {
        for (size_t bin = 0; bin <= view.bins; bin++) {
            bool unreachable = bin == 1 || bin == view.sites - 1;
            float value = bin == view.bins ? -INFINITY : unreachable ? 0 : (float)ln_weight[bin];
            memcpy(&view.table[bin], &value, sizeof value);
        }
        return;
    }
    for (size_t sum = 1; sum < 2 * view.sites; sum++) {
        size_t lower = (sum - 1) / 2;
        size_t upper = sum - lower;
        bool unreachable =
            lower == 1 || upper == 1 || lower == view.sites - 1 || upper == view.sites - 1;
        double gain = unreachable ? 0 : ln_weight[upper] - ln_weight[lower];
        view.table[sum] = gain < 0   ? limit(gain)
                          : gain > 0 ? limit(-gain) | MB_ISING_DOWNWARD
                                     : MB_ISING_CERTAIN;
    }
    view.table[2 * view.sites] = 0;
}

void mb_ising_set_weights(const json_t *problem, mb_state *state, const double *ln_weight)
{
    fill_table(problem, state, ln_weight, nearest_limit);
}

void mb_ising_set_float_weights(const json_t *problem, mb_state *state, const float *ln_weight)
{
    size_t bins = mb_ising_shape(problem, 0).bins;
    g_autofree double *wide = g_new0(double, bins);
    for (size_t bin = 0; bin < bins; bin++)
        wide[bin] = ln_weight[bin];
    fill_table(problem, state, wide, cudamuca_limit);
}
