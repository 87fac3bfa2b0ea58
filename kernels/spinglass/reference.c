/* The spin glass in plain C: one sample, one replica and one spin at a time. */
#include "kernels/spinglass/model.h"

#include <string.h>

typedef struct {
    uint32_t neighbour;
    unsigned negative;
} bond;

/* One sample of a state. */
typedef struct {
    const mb_glass *glass;
    const uint32_t *table;
    uint64_t *swaps, *tries; /* of all samples */
    uint32_t number;
    const bond *bonds; /* [site][direction] */
    uint32_t *spins, *trips;
    mb_glass_reading *readings;
    uint64_t *lowest;
    uint32_t *lowest_spins;
} sample;

static uint32_t *replica_of(const sample *self, size_t temperature, unsigned replica)
{
    return self->spins + (temperature * MB_GLASS_REPLICAS + replica) * self->glass->words;
}

static void list_bonds(const mb_glass *glass, const uint32_t *signs, bond *bonds)
{
    for (size_t site = 0; site < glass->lattice.sites; site++) {
        for (unsigned direction = 0; direction < 2 * glass->lattice.dimensions; direction++) {
            size_t other = mb_site_neighbour(&glass->lattice, site, direction);
            const uint32_t *axis = signs + direction / 2 * glass->words;
            *bonds++ = (bond){(uint32_t)other, mb_glass_bit(axis, direction % 2 ? other : site)};
        }
    }
}

static unsigned broken_at(const sample *self, const uint32_t *spins, size_t site)
{
    const size_t directions = 2 * (size_t)self->glass->lattice.dimensions;
    const bond *bonds = self->bonds + site * directions;
    unsigned own = mb_glass_bit(spins, site);
    unsigned broken = 0;
    for (size_t i = 0; i < directions; i++)
        broken += own ^ mb_glass_bit(spins, bonds[i].neighbour) ^ bonds[i].negative;
    return broken;
}

static void update_colour(const sample *self, size_t temperature, unsigned replica, unsigned colour,
                          uint64_t step)
{
    const mb_glass *glass = self->glass;
    const uint32_t *limits = self->table + temperature * MB_GLASS_TABLE + MB_GLASS_FLIP;
    const uint32_t key = self->number / glass->share * 2 + replica;
    uint32_t *spins = replica_of(self, temperature, replica);
    mb_block block = {0};
    for (uint32_t index = 0; index < glass->lattice.sites / 2; index++) {
        uint32_t bit = index * glass->bits;
        if (bit % 128 == 0) {
            uint32_t which = MB_GLASS_BLOCK(temperature, bit / 128 * 2 + colour);
            block = mb_stream_block(glass->rounds, key,
                                    mb_sweep_counter(MB_SWEEP_TAG, glass->seed, step, which));
        }
        uint32_t number = block.word[bit / 32 % 4] >> bit % 32 & UINT32_MAX >> (32 - glass->bits);
        size_t site = mb_colour_site(&glass->lattice, colour, index);
        unsigned broken = broken_at(self, spins, site);
        if (number < limits[MIN(broken, glass->levels - 1)])
            spins[site / 32] ^= 1U << site % 32;
    }
}

static void take_reading(const sample *self, size_t temperature)
{
    const uint32_t *first = replica_of(self, temperature, 0);
    const uint32_t *second = replica_of(self, temperature, 1);
    unsigned ends[MB_GLASS_REPLICAS] = {0};
    unsigned different = 0;
    for (size_t site = 0; site < self->glass->lattice.sites; site++) {
        ends[0] += broken_at(self, first, site);
        ends[1] += broken_at(self, second, site);
        different += mb_glass_bit(first, site) ^ mb_glass_bit(second, site);
    }
    mb_glass_reading *reading = &self->readings[temperature];
    reading->broken[0] = ends[0] / 2;
    reading->broken[1] = ends[1] / 2;
    reading->different = different;
}

static void keep_lowest(const sample *self, uint64_t step)
{
    uint64_t *record = self->lowest;
    bool seen = false;
    if (record[MB_GLASS_LOOKS]++ == 0)
        record[MB_GLASS_FEWEST] = UINT64_MAX;
    for (size_t t = 0; t < self->glass->temperatures; t++) {
        for (unsigned replica = 0; replica < MB_GLASS_REPLICAS; replica++) {
            const unsigned broken = self->readings[t].broken[replica];
            seen |= broken <= record[MB_GLASS_FEWEST];
            if (broken >= record[MB_GLASS_FEWEST])
                continue;
            record[MB_GLASS_FEWEST] = broken;
            record[MB_GLASS_FOUND_AT] = step;
            record[MB_GLASS_SIGHTINGS] = 0;
            memcpy(self->lowest_spins, replica_of(self, t, replica),
                   self->glass->words * sizeof *self->lowest_spins);
        }
    }
    record[MB_GLASS_SIGHTINGS] += seen;
}

static void try_swap(const sample *self, size_t hot, unsigned replica, uint64_t step)
{
    const mb_glass *glass = self->glass;
    const uint32_t *table = self->table + hot * MB_GLASS_TABLE;
    mb_glass_reading *found = self->readings + hot;
    mb_block block =
        mb_stream_block(glass->rounds, self->number,
                        mb_sweep_counter(MB_SWAPS_TAG, glass->seed, step, MB_GLASS_BLOCK(hot, 0)));
    self->tries[hot]++;
    if (found[0].broken[replica] > found[1].broken[replica]) {
        unsigned gained = found[0].broken[replica] - found[1].broken[replica];
        uint64_t chance = (uint64_t)table[MB_GLASS_SWAP_FINE + gained % MB_GLASS_DIGIT] *
                          table[MB_GLASS_SWAP_COARSE + gained / MB_GLASS_DIGIT];
        if (block.word[replica] >> 1 >= chance >> 31)
            return;
    }
    self->swaps[hot]++;
    uint32_t *hotter = replica_of(self, hot, replica);
    uint32_t *colder = replica_of(self, hot + 1, replica);
    for (size_t i = 0; i < glass->words; i++) {
        uint32_t word = hotter[i];
        hotter[i] = colder[i];
        colder[i] = word;
    }
    unsigned short heading = found[0].heading[replica];
    found[0].heading[replica] = found[1].heading[replica];
    found[1].heading[replica] = heading;
}

static void turn_at_the_ends(const sample *self, unsigned replica)
{
    const size_t hot_end = self->table[MB_GLASS_HOT_END];
    unsigned short *hottest = &self->readings[hot_end].heading[replica];
    unsigned short *coldest = &self->readings[self->glass->temperatures - 1].heading[replica];
    *self->trips += *hottest == MB_GLASS_WARMING;
    if (*coldest == MB_GLASS_COOLING)
        *coldest = MB_GLASS_WARMING;
    *hottest = MB_GLASS_COOLING;
}

static void temper(const sample *self, uint64_t step)
{
    const size_t temperatures = self->glass->temperatures;
    for (size_t t = 0; t < temperatures; t++)
        take_reading(self, t);
    keep_lowest(self, step);
    for (unsigned replica = 0; replica < MB_GLASS_REPLICAS; replica++) {
        for (size_t hot = mb_glass_parity(self->glass, step); hot + 1 < temperatures; hot += 2)
            try_swap(self, hot, replica, step);
        turn_at_the_ends(self, replica);
    }
}

static void take_step(const sample *self, uint64_t step)
{
    for (size_t t = 0; t < self->glass->temperatures; t++)
        for (unsigned replica = 0; replica < MB_GLASS_REPLICAS; replica++)
            for (unsigned colour = 0; colour < 2; colour++)
                update_colour(self, t, replica, colour, step);
    if ((step + 1) % self->glass->swap_every == 0)
        temper(self, step + 1);
}

void mb_glass_reference(const mb_problem *problem, mb_state *state, uint64_t steps)
{
    const mb_glass *glass = problem->values;
    g_autofree bond *bonds = g_new0(bond, glass->lattice.sites * 2 * glass->lattice.dimensions);
    const uint32_t *signs = mb_data(state, MB_GLASS_BONDS_FIELD);
    sample self = {.glass = glass,
                   .table = mb_data(state, MB_GLASS_TABLE_FIELD),
                   .swaps = mb_data(state, MB_GLASS_SWAPS_FIELD),
                   .tries = mb_data(state, MB_GLASS_TRIES_FIELD),
                   .number = (uint32_t)state->first,
                   .bonds = bonds,
                   .spins = mb_data(state, MB_GLASS_SPINS_FIELD),
                   .trips = mb_data(state, MB_GLASS_TRIPS_FIELD),
                   .readings = mb_data(state, MB_GLASS_READINGS_FIELD),
                   .lowest = mb_data(state, MB_GLASS_LOWEST_FIELD),
                   .lowest_spins = mb_data(state, MB_GLASS_LOWEST_SPINS_FIELD)};
    for (; self.number < state->first + state->walkers; self.number++) {
        list_bonds(glass, signs, bonds);
        for (uint64_t step = state->step; step < state->step + steps; step++)
            take_step(&self, step);
        for (size_t t = 0; (state->step + steps) % glass->swap_every && t < glass->temperatures;
             t++)
            take_reading(&self, t);
        self.spins += glass->temperatures * MB_GLASS_REPLICAS * glass->words;
        signs += glass->lattice.dimensions * glass->words;
        self.readings += glass->temperatures;
        self.trips++;
        self.lowest += MB_GLASS_RECORD;
        self.lowest_spins += glass->words;
    }
}
