/* The chain in plain C, one site and one demon at a time. */
#include "kernels/dos-ising/model.h"

enum { CELL_BITS = 32, MOST_NEIGHBOURS = 6 };

typedef struct {
    uint32_t number, cell, bit;
    uint32_t neighbours[MOST_NEIGHBOURS];
} site;

typedef struct {
    const mb_dos_model *model;
    size_t count;   /* the sites of one colour */
    site *sites[2]; /* by colour */

    /* Of the walker under way. */
    uint32_t number, rung;
    uint8_t *spins;        /* by site number */
    uint32_t *low, *high;  /* its planes of demons */
    uint32_t *taking_part; /* by cell, the sites that the next pass updates */
} chain;

static site *list_sites(const mb_dos_model *model, unsigned colour)
{
    const mb_lattice *lattice = &model->lattice;
    site *sites = g_new0(site, lattice->sites / 2);
    for (size_t index = 0; index < lattice->sites / 2; index++) {
        const size_t number = mb_colour_site(lattice, colour, index);
        const mb_dos_place place = mb_dos_place_of(model, number);
        sites[index] = (site){(uint32_t)number, (uint32_t)place.cell, .bit = place.bit};
        for (unsigned i = 0; i < 2 * lattice->dimensions; i++)
            sites[index].neighbours[i] = (uint32_t)mb_site_neighbour(lattice, number, i);
    }
    return sites;
}

static unsigned bit_of(uint32_t word, unsigned bit)
{
    return word >> bit & 1;
}

static void set_bit(uint32_t *word, unsigned bit, unsigned value)
{
    *word = (*word & ~(1U << bit)) | value << bit;
}

/* Each demon meets a unit of energy from the heat bath. Two units may become the demon's high bit,
 * or the reverse, and then the bath's unit replaces the low bit. */
static void heat_demons(const chain *self, uint64_t step, size_t cell)
{
    uint32_t words[4 * MB_DOS_BLOCKS];
    for (unsigned block = 0; block < MB_DOS_BLOCKS; block++) {
        const mb_block counter = mb_sweep_counter(MB_DEMON_TAG, self->model->seed, step,
                                                  (uint32_t)(MB_DOS_BLOCKS * cell + block));
        const mb_block random = mb_stream_block(self->model->rounds, self->number, counter);
        for (unsigned i = 0; i < 4; i++)
            words[4 * block + i] = random.word[i];
    }
    for (unsigned bit = 0; bit < CELL_BITS; bit++) {
        uint32_t number = 0;
        for (unsigned digit = 0; digit < MB_DOS_DIGITS; digit++)
            number |= bit_of(words[digit], bit) << digit;
        const unsigned unit = number + self->rung >= 1U << MB_DOS_DIGITS;
        const unsigned high = bit_of(self->high[cell], bit);
        const bool trades = bit_of(self->low[cell], bit) == unit && high != unit;
        set_bit(&self->low[cell], bit, trades ? high : unit);
        set_bit(&self->high[cell], bit, trades ? unit : high);
    }
    self->taking_part[cell] = words[MB_DOS_DIGITS];
}

static uint32_t turned(uint32_t word, unsigned places)
{
    return word << places | word >> (CELL_BITS - places);
}

/* Flip each site of a colour whose demon can pay for that, or can take what it frees. Returns the
 * bin before the pass, and adds the move that each site's flip would be to `moves`. */
static size_t pass(const chain *self, unsigned colour, uint64_t *moves)
{
    const unsigned dimensions = self->model->lattice.dimensions;
    uint8_t *spins = self->spins;
    size_t unlike_bonds = 0;
    for (const site *at = self->sites[colour]; at < self->sites[colour] + self->count; at++) {
        unsigned unlike = 0;
        for (unsigned i = 0; i < 2 * dimensions; i++)
            unlike += spins[at->neighbours[i]] != spins[at->number];
        unlike_bonds += unlike;
        moves[2 * dimensions - unlike]++;

        uint32_t *low = &self->low[at->cell];
        uint32_t *high = &self->high[at->cell];
        const unsigned before = bit_of(*low, at->bit) + 2 * bit_of(*high, at->bit);
        const unsigned after = before + unlike - dimensions;
        const unsigned flips = (after < 4) & bit_of(self->taking_part[at->cell], at->bit);
        const unsigned demon = flips ? after : before;
        spins[at->number] ^= (uint8_t)flips;
        set_bit(low, at->bit, demon % 2);
        set_bit(high, at->bit, demon / 2);
    }
    for (size_t cell = 0; cell < self->model->cells; cell++) {
        self->low[cell] = turned(self->low[cell], MB_DOS_LOW_TURN);
        self->high[cell] = turned(self->high[cell], MB_DOS_HIGH_TURN);
        self->taking_part[cell] = UINT32_MAX;
    }
    return unlike_bonds / 2;
}

/* |M| / 2. */
static uint64_t order_of(const chain *self)
{
    uint64_t up = 0;
    for (size_t number = 0; number < 2 * self->count; number++)
        up += self->spins[number];
    return up > self->count ? up - self->count : self->count - up;
}

static void add_powers(uint64_t *sums, uint64_t order, unsigned bits)
{
    const uint64_t upper = order * order >> bits;
    const uint64_t lower = order * order - (upper << bits);
    sums[MB_DOS_SAMPLES] += 1;
    sums[MB_DOS_FIRST] += order;
    sums[MB_DOS_SECOND] += order * order;
    sums[MB_DOS_FOURTH_LOW] += MB_DOS_SQUARE_LOW(upper, lower, bits);
    sums[MB_DOS_FOURTH_HIGH] += MB_DOS_SQUARE_HIGH(upper, lower, bits);
}

static void make_step(const chain *self, mb_state *state, size_t index, uint64_t step)
{
    const mb_dos_model *model = self->model;
    const uint64_t size = model->group_size;
    const size_t first_row = size ? (self->number / size - state->first / size) * model->bins : 0;
    uint64_t *all_moves = mb_data(state, MB_DOS_MOVES);
    uint64_t *all_powers = mb_data(state, MB_DOS_ORDER);
    uint32_t *bins = mb_data(state, MB_DOS_BIN);

    for (size_t cell = 0; cell < model->cells; cell++)
        heat_demons(self, step, cell);
    pass(self, 0, (uint64_t[MOST_NEIGHBOURS + 1]){0});
    const uint64_t order = order_of(self);
    for (unsigned counted = 1; counted <= MB_DOS_PASSES; counted++) {
        uint64_t moves[MOST_NEIGHBOURS + 1] = {0};
        const size_t bin = pass(self, counted % 2, moves);
        for (size_t move = 0; move < model->moves; move++)
            all_moves[(first_row + bin) * model->moves + move] += moves[move];
        if (counted == 1)
            bins[index] = (uint32_t)bin;
    }
    add_powers(all_powers + (first_row + bins[index]) * MB_DOS_POWERS, order, model->order_bits);
}

static void move_spins(const chain *self, uint32_t *planes, bool to_planes)
{
    for (unsigned colour = 0; colour < 2; colour++, planes += self->model->cells)
        for (const site *at = self->sites[colour]; at < self->sites[colour] + self->count; at++)
            if (to_planes)
                set_bit(&planes[at->cell], at->bit, self->spins[at->number]);
            else
                self->spins[at->number] = (uint8_t)bit_of(planes[at->cell], at->bit);
}

void mb_dos_reference(const mb_problem *problem, mb_state *state, uint64_t steps)
{
    const mb_dos_model *model = problem->values;
    g_autofree site *even = list_sites(model, 0);
    g_autofree site *odd = list_sites(model, 1);
    g_autofree uint8_t *spins = g_new0(uint8_t, model->lattice.sites);
    g_autofree uint32_t *taking_part = g_new0(uint32_t, model->cells);
    for (size_t index = 0; index < state->walkers; index++) {
        uint32_t *planes = mb_dos_planes(model, state, index);
        const chain self = {model,
                            model->lattice.sites / 2,
                            {even, odd},
                            (uint32_t)(state->first + index),
                            ((const uint32_t *)mb_data(state, MB_DOS_RUNG))[index],
                            spins,
                            planes + MB_DOS_LOW_DEMONS * model->cells,
                            planes + MB_DOS_HIGH_DEMONS * model->cells,
                            taking_part};
        move_spins(&self, planes, false);
        for (uint64_t step = state->step; step < state->step + steps; step++)
            make_step(&self, state, index, step);
        move_spins(&self, planes, true);
    }
}
