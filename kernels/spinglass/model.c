/* The spin glass on the host: the state's fields, the thresholds, and the starting spins and
 * bonds. */
#include "kernels/spinglass/model.h"

#include "kernels/spinglass/ladder.h"
#include "physics/lattice/thresholds.h"

#include <math.h>

void mb_glass_derive(mb_problem *problem)
{
    mb_glass *glass = problem->values;
    const unsigned dimensions = glass->lattice.dimensions;
    glass->lattice = mb_lattice_of(dimensions, glass->lattice.L);
    glass->words = (glass->lattice.sites + 31) / 32;
    glass->temperatures = glass->wanted + (glass->helpers == MB_AUTOMATIC ? 0 : glass->helpers);
    if (glass->bond_seed == MB_AUTOMATIC)
        glass->bond_seed = glass->seed;
    glass->levels = glass->heat_bath ? 2 * dimensions + 1 : dimensions + 1;
    problem->work = MB_GLASS_REPLICAS * glass->temperatures * glass->lattice.sites;
}

mb_fields mb_glass_fields(const mb_problem *problem)
{
    const mb_glass *glass = problem->values;
    const size_t rungs = glass->temperatures;
    const size_t spins = rungs * MB_GLASS_REPLICAS * glass->words;
    const size_t bonds = glass->lattice.dimensions * glass->words;
    const size_t readings = rungs * sizeof(mb_glass_reading) / sizeof(uint32_t);
    return (mb_fields){{
        [MB_GLASS_TABLE_FIELD] = {MB_FIELD("table", MB_SHARED, uint32_t, (rungs * MB_GLASS_TABLE))},
        [MB_GLASS_SPINS_FIELD] = {MB_FIELD("spins", MB_LATTICE, uint32_t, spins)},
        [MB_GLASS_BONDS_FIELD] = {MB_FIELD("bonds", MB_LATTICE, uint32_t, bonds)},
        [MB_GLASS_READINGS_FIELD] = {MB_FIELD("readings", MB_SUMMARY, uint32_t, readings)},
        [MB_GLASS_TRIPS_FIELD] = {MB_FIELD("trips", MB_SUMMARY, uint32_t, 1)},
        [MB_GLASS_SWEEPS_FIELD] = {MB_COUNTER("sweeps", 1)},
        [MB_GLASS_SWAPS_FIELD] = {MB_FIELD("swaps", MB_TALLY, uint64_t, rungs)},
        [MB_GLASS_TRIES_FIELD] = {MB_FIELD("tries", MB_TALLY, uint64_t, rungs)},
        [MB_GLASS_LOWEST_FIELD] = {MB_FIELD("lowest", MB_LATTICE, uint64_t, MB_GLASS_RECORD),
                                   .optional = true},
        [MB_GLASS_LOWEST_SPINS_FIELD] = {MB_FIELD("lowest_spins", MB_LATTICE, uint32_t,
                                                  glass->words),
                                         .optional = true},
    }};
}

void mb_glass_even_ladder(double first, double last, size_t count, double *betas)
{
    for (size_t t = 0; t + 1 < count; t++)
        betas[t] = first + (last - first) * (double)t / (double)(count - 1);
    betas[count - 1] = last;
}

void mb_glass_typical_ladder(const mb_glass *glass, double *betas)
{
    mb_glass_even_ladder(0.4, 1, glass->temperatures, betas);
}

unsigned mb_glass_parity(const mb_glass *glass, uint64_t step)
{
    return (unsigned)(step / glass->swap_every % 2);
}

double mb_glass_flip_chance(const mb_glass *glass, double beta, unsigned broken)
{
    double cost = 4 * beta * ((double)glass->lattice.dimensions - broken);
    return glass->heat_bath
               ? 1 / (1 + exp(cost))
               : exp(-cost) * mb_metropolis_ceiling(&glass->lattice, beta, glass->bits);
}

double mb_glass_rounding(const mb_glass *glass, double beta)
{
    double largest = 0;
    for (unsigned broken = 0; broken < glass->levels; broken++)
        largest = fmax(largest,
                       mb_threshold_error(mb_glass_flip_chance(glass, beta, broken), glass->bits));
    return largest;
}

static void fill_flips(const mb_glass *glass, double beta, uint32_t *table)
{
    for (unsigned broken = 0; broken < glass->levels; broken++)
        table[MB_GLASS_FLIP + broken] =
            mb_threshold(mb_glass_flip_chance(glass, beta, broken), glass->bits);
}

static void fill_swaps(double beta_gap, uint32_t *table)
{
    for (unsigned k = 0; k < MB_GLASS_DIGIT; k++) {
        double cost = 2 * beta_gap * k;
        table[MB_GLASS_SWAP_FINE + k] = (uint32_t)round(0x1p31 * exp(-cost));
        table[MB_GLASS_SWAP_COARSE + k] = (uint32_t)round(0x1p31 * exp(-cost * MB_GLASS_DIGIT));
    }
}

void mb_glass_set_ladder(const mb_glass *glass, const double *betas, mb_state *state)
{
    uint32_t *table = mb_data(state, MB_GLASS_TABLE_FIELD);
    table[MB_GLASS_HOT_END] = (uint32_t)mb_glass_hot_end(betas, glass->temperatures);
    for (size_t t = 0; t < glass->temperatures; t++) {
        fill_flips(glass, betas[t], table + t * MB_GLASS_TABLE);
        if (t + 1 < glass->temperatures)
            fill_swaps(betas[t + 1] - betas[t], table + t * MB_GLASS_TABLE);
    }
}

/* Each sample's lattices in the field take the words of its stream in turn. */
static void fill_randomly(const mb_glass *glass, mb_state *state, size_t index, uint32_t tag,
                          uint32_t seed)
{
    const mb_field *field = &state->fields[index];
    const uint32_t last_bits = UINT32_MAX >> (32 * glass->words - glass->lattice.sites);
    uint32_t *word = field->data;
    for (uint64_t sample = state->first; sample < state->first + state->walkers; sample++) {
        mb_block block = {0};
        for (uint32_t i = 0; i < field->count / state->walkers; i++) {
            if (i % 4 == 0)
                block = mb_stream_block(glass->rounds, (uint32_t)sample,
                                        mb_sweep_counter(tag, seed, 0, i / 4));
            *word++ = block.word[i % 4] & ((i + 1) % glass->words ? UINT32_MAX : last_bits);
        }
    }
}

void mb_glass_randomise(const mb_glass *glass, mb_state *state)
{
    fill_randomly(glass, state, MB_GLASS_SPINS_FIELD, MB_START_TAG, glass->seed);
}

void mb_glass_first_state(const mb_glass *glass, const double *betas, mb_state *state)
{
    mb_glass_set_ladder(glass, betas, state);
    fill_randomly(glass, state, MB_GLASS_BONDS_FIELD, MB_BONDS_TAG, (uint32_t)glass->bond_seed);
}
