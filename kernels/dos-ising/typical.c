/* Walkers on rungs of both signs, whose lattices are the more disordered the hotter they are. */
#include "kernels/dos-ising/model.h"

#include <stdlib.h>

/* The golden ratio spreads any few consecutive walkers over the ladder. */
static uint32_t rung_of(uint64_t walker)
{
    return (uint32_t)((walker + 1) * 0x9E3779B9U) >> (32 - MB_DOS_DIGITS);
}

/* Bits that are set with the probability 1/2 on the hottest rungs, and down to 1/16 on the coldest.
 */
static uint32_t noise(const mb_dos_model *model, uint64_t walker, size_t word)
{
    const int hottest = 1 << (MB_DOS_DIGITS - 1);
    const int coldness = 4 * abs((int)rung_of(walker) - hottest) / (hottest + 1);
    const mb_block random =
        mb_stream_block(model->rounds, (uint32_t)walker,
                        mb_sweep_counter(MB_START_TAG, model->seed, 0, (uint32_t)word));
    uint32_t bits = UINT32_MAX;
    for (int i = 0; i <= coldness; i++)
        bits &= random.word[i];
    return bits;
}

void mb_dos_typical(const mb_problem *problem, mb_state *state)
{
    const mb_dos_model *model = problem->values;
    uint32_t *rungs = mb_data(state, MB_DOS_RUNG);
    for (size_t index = 0; index < state->walkers; index++)
        rungs[index] = rung_of(state->first + index);
    mb_dos_order_lattices(problem, state);
    for (size_t index = 0; index < state->walkers; index++) {
        uint32_t *planes = mb_dos_planes(model, state, index);
        for (size_t cell = 0; cell < model->cells; cell++) {
            const uint32_t sites = planes[cell];
            for (size_t plane = 0, word = cell; plane < MB_DOS_PLANES;
                 plane++, word += model->cells)
                planes[word] ^= noise(model, state->first + index, word) & sites;
        }
    }
    state->step = UINT32_MAX - 1; /* the counter is about to carry */
}
