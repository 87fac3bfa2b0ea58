/* The spin glass on the host: the state's fields, the thresholds, and the starting spins and
 * bonds. */
#include "kernels/spinglass/model.h"

#include "kernels/spinglass/ladder.h"
#include "physics/lattice/thresholds.h"

#include <math.h>

mb_glass mb_glass_of(const json_t *problem)
{
    mb_lattice lattice =
        mb_lattice_of((unsigned)mb_int(problem, "dimensions"), (size_t)mb_int(problem, "L"));
    bool heat_bath = mb_is(problem, "update", "heat_bath");
    return (mb_glass){
        .lattice = lattice,
        .words = (lattice.sites + 31) / 32,
        .temperatures =
            (size_t)(mb_int(problem, "temperatures") + mb_int(problem, "helper_temperatures")),
        .seed = (uint32_t)mb_int(problem, "seed"),
        .bond_seed =
            (uint32_t)mb_int(problem, mb_is(problem, "bond_seed", "auto") ? "seed" : "bond_seed"),
        .share = (uint32_t)mb_int(problem, "share"),
        .rounds = (unsigned)mb_int(problem, "rounds"),
        .bits = (unsigned)mb_int(problem, "bits"),
        .levels = heat_bath ? 2 * lattice.dimensions + 1 : lattice.dimensions + 1,
        .swap_every = (uint64_t)mb_int(problem, "swap_every"),
        .heat_bath = heat_bath,
    };
}

mb_glass_view mb_glass_view_of(const mb_state *state)
{
    return (mb_glass_view){
        mb_state_field(state, "table")->data, mb_state_field(state, "spins")->data,
        mb_state_field(state, "bonds")->data, mb_state_field(state, "readings")->data,
        mb_state_field(state, "trips")->data, mb_state_field(state, "sweeps")->data,
        mb_state_field(state, "swaps")->data, mb_state_field(state, "tries")->data,
    };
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
    uint32_t *table = mb_glass_view_of(state).table;
    table[MB_GLASS_HOT_END] = (uint32_t)mb_glass_hot_end(betas, glass->temperatures);
    for (size_t t = 0; t < glass->temperatures; t++) {
        fill_flips(glass, betas[t], table + t * MB_GLASS_TABLE);
        if (t + 1 < glass->temperatures)
            fill_swaps(betas[t + 1] - betas[t], table + t * MB_GLASS_TABLE);
    }
}

/* Each sample's lattices in the field take the words of its stream in turn. */
static void fill_randomly(const mb_glass *glass, mb_state *state, const char *name, uint32_t tag,
                          uint32_t seed)
{
    const mb_field *field = mb_state_field(state, name);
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
    fill_randomly(glass, state, "spins", MB_START_TAG, glass->seed);
}

mb_state *mb_glass_blank(const json_t *problem, mb_error *error)
{
    const mb_glass glass = mb_glass_of(problem);
    const size_t rungs = glass.temperatures;
    const size_t word = sizeof(uint32_t);
    g_autoptr(mb_state) state = mb_state_new(0, (uint64_t)mb_int(problem, "walkers"));
    if (!mb_state_add(state, "table", MB_SHARED, word, rungs * MB_GLASS_TABLE, error) ||
        !mb_state_add(state, "spins", MB_LATTICE, word, rungs * MB_GLASS_REPLICAS * glass.words,
                      error) ||
        !mb_state_add(state, "bonds", MB_LATTICE, word, glass.lattice.dimensions * glass.words,
                      error) ||
        !mb_state_add(state, "readings", MB_SUMMARY, word, rungs * sizeof(mb_glass_reading) / word,
                      error) ||
        !mb_state_add(state, "trips", MB_SUMMARY, word, 1, error) ||
        !mb_state_add(state, "sweeps", MB_TALLY, sizeof(uint64_t), 1, error) ||
        !mb_state_add(state, "swaps", MB_TALLY, sizeof(uint64_t), rungs, error) ||
        !mb_state_add(state, "tries", MB_TALLY, sizeof(uint64_t), rungs, error))
        return NULL;
    return g_steal_pointer(&state);
}

mb_state *mb_glass_state_new(const json_t *problem, const double *betas, mb_error *error)
{
    g_autoptr(mb_state) state = mb_glass_blank(problem, error);
    if (!state)
        return NULL;
    const mb_glass glass = mb_glass_of(problem);
    mb_glass_set_ladder(&glass, betas, state);
    fill_randomly(&glass, state, "bonds", MB_BONDS_TAG, glass.bond_seed);
    return g_steal_pointer(&state);
}
