/* The reference for Wang-Landau: its chain in plain C, and the check of a device's totals. */
#include "kernels/wang-landau/model.h"
#include "physics/random/stream.h"

#include <inttypes.h>
#include <string.h>

int32_t mb_wl_minus_log(uint32_t word)
{
    static const int32_t coefficients[MB_LOG_TERMS] = {MB_LOG_COEFFICIENTS};
    const float rounded = (float)(word >> 1 | 1);
    int32_t bits = 0;
    memcpy(&bits, &rounded, sizeof bits);
    const int32_t y = (bits >> 7 & 0xFFFF) - 0x8000;
    int32_t sum = coefficients[0];
    for (int i = 1; i < MB_LOG_TERMS; i++)
        sum = (sum * y >> 16) + coefficients[i];
    return (MB_LOG_ONE - bits) * (1 << (MB_LOG_BITS - 23)) - MB_LOG_CONSTANT -
           (sum * y >> (32 - MB_LOG_BITS));
}

void mb_wl_reference(const mb_problem *problem, mb_state *state, uint64_t steps)
{
    const mb_walk *walk = mb_walk_of(problem);
    const size_t width = mb_windows_of(problem).width;
    const mb_wl_rule rule = *(const mb_wl_rule *)mb_data(state, MB_WL_RULE);
    uint32_t *places = mb_data(state, MB_WL_PLACE);
    uint64_t *deposits = mb_data(state, MB_WL_DEPOSITS);

    for (uint64_t w = 0; w < state->walkers; w++) {
        uint32_t *spins = (uint32_t *)mb_data(state, MB_WL_SPINS) + w * walk->words;
        uint32_t *ln_g = (uint32_t *)mb_data(state, MB_WL_LN_G) + w * width;
        mb_block own = {{0}};
        mb_block shared = {{0}};
        for (uint64_t step = state->step; step != state->step + steps; step++) {
            if (step == state->step || step % 4 == 0) {
                mb_block counter = mb_stream_counter(rule.seed, 0, step);
                own = mb_stream_block(walk->rounds, (uint32_t)(state->first + w), counter);
                shared = mb_stream_block(walk->rounds, MB_SHARED_WALKER, counter);
            }
            size_t site = (size_t)((uint64_t)shared.word[step % 4] * walk->sites >> 32);
            uint32_t from = places[w];
            uint32_t to = from + (uint32_t)mb_ising_move(spins, walk->L, site);
            ln_g[from] += rule.increment;
            *deposits += rule.increment;
            if (to < width && (int32_t)(ln_g[to] - ln_g[from]) <=
                                  mb_wl_minus_log(own.word[step % 4]) >> rule.shift) {
                mb_ising_flip(spins, site);
                places[w] = to;
            }
        }
    }
}

bool mb_wl_audit(G_GNUC_UNUSED const mb_problem *problem, const mb_state *state, uint64_t steps,
                 mb_error *error)
{
    const mb_wl_rule *rule = mb_data(state, MB_WL_RULE);
    const uint64_t *deposits = mb_data(state, MB_WL_DEPOSITS);
    const uint64_t expected = state->walkers * steps * rule->increment;
    return *deposits == expected || mb_fail(error,
                                            "the tables of ln g gained %" PRIu64
                                            " units, but walkers x steps x ln f is %" PRIu64
                                            ", so the device skipped or repeated work",
                                            *deposits, expected);
}
