/* The reference for Wang-Landau: its chain in plain C, and the check of a device's totals. */
#include "kernels/muca-ising2d/model.h"
#include "kernels/wang-landau/model.h"
#include "physics/random/random.h"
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

void mb_wl_reference(const json_t *problem, mb_state *state, uint64_t steps)
{
    const mb_wl_view view = mb_wl_view_of(problem, state);
    const mb_wl_rule rule = *view.rule;
    const unsigned rounds = (unsigned)mb_int(problem, "rounds");

    for (uint64_t w = 0; w < state->walkers; w++) {
        uint32_t *spins = view.spins + w * view.words;
        uint32_t *ln_g = view.ln_g + w * view.windows.width;
        mb_block own = {{0}};
        mb_block shared = {{0}};
        for (uint64_t step = state->step; step != state->step + steps; step++) {
            if (step == state->step || step % 4 == 0) {
                mb_block counter = mb_stream_counter(rule.seed, 0, step);
                own = mb_stream_block(rounds, (uint32_t)(state->first + w), counter);
                shared = mb_stream_block(rounds, MB_SHARED_WALKER, counter);
            }
            size_t site = (size_t)((uint64_t)shared.word[step % 4] * view.L * view.L >> 32);
            uint32_t from = view.place[w];
            uint32_t to = from + (uint32_t)mb_ising_move(spins, view.L, site);
            ln_g[from] += rule.increment;
            *view.deposits += rule.increment;
            if (to < view.windows.width && (int32_t)(ln_g[to] - ln_g[from]) <=
                                               mb_wl_minus_log(own.word[step % 4]) >> rule.shift) {
                mb_ising_flip(spins, site);
                view.place[w] = to;
            }
        }
    }
    state->step += steps;
}

bool mb_wl_audit(const json_t *problem, const mb_state *state, uint64_t steps, mb_error *error)
{
    const mb_wl_view view = mb_wl_view_of(problem, state);
    uint64_t expected = state->walkers * steps * view.rule->increment;
    return *view.deposits == expected || mb_fail(error,
                                                 "the tables of ln g gained %" PRIu64
                                                 " units, but walkers x steps x ln f is %" PRIu64
                                                 ", so the device skipped or repeated work",
                                                 *view.deposits, expected);
}
