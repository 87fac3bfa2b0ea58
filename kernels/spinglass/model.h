/* The spin glass's state, and the functions that its host files share. */
#ifndef MB_SPINGLASS_MODEL_H
#define MB_SPINGLASS_MODEL_H

#include "engine/simulate/simulation.h"
#include "kernels/spinglass/format.h"
#include "physics/lattice/checkerboard.h"

enum { MB_GLASS_REPLICAS = 2, MB_GLASS_MAX_TEMPERATURES = 256 };

typedef struct {
    mb_lattice lattice;
    size_t words;        /* that hold a bit for each site */
    size_t wanted;       /* the setting `temperatures` */
    uint64_t helpers;    /* may be MB_AUTOMATIC, which is none outside a simulation */
    size_t temperatures; /* both together */
    uint32_t seed, share;
    uint64_t bond_seed;
    unsigned rounds, bits;
    unsigned levels; /* of broken bonds, each with a threshold. Higher counts have the last */
    uint64_t swap_every, measure_every;
    bool heat_bath;
} mb_glass;

/* The fields of a state. A set bit is a spin or a bond of −1. Temperature 0 is the hottest. */
enum {
    MB_GLASS_TABLE_FIELD,        /* [temperature][MB_GLASS_TABLE] */
    MB_GLASS_SPINS_FIELD,        /* [sample][temperature][replica][words] */
    MB_GLASS_BONDS_FIELD,        /* [sample][axis][words], from each site to the next */
    MB_GLASS_READINGS_FIELD,     /* [sample][temperature], each an mb_glass_reading */
    MB_GLASS_TRIPS_FIELD,        /* [sample], the round trips since the start */
    MB_GLASS_SWEEPS_FIELD,       /* the steps of all samples */
    MB_GLASS_SWAPS_FIELD,        /* [the hotter temperature], of both replicas */
    MB_GLASS_TRIES_FIELD,        /* likewise */
    MB_GLASS_LOWEST_FIELD,       /* [sample][MB_GLASS_RECORD] */
    MB_GLASS_LOWEST_SPINS_FIELD, /* [sample][words], the first lattice that had that energy */
};

static inline unsigned mb_glass_bit(const uint32_t *words, size_t site)
{
    return words[site / 32] >> site % 32 & 1;
}

/* `count` evenly spaced inverse temperatures; if only one, the last. */
void mb_glass_even_ladder(double first, double last, size_t count, double *betas);

/* The ladder on which variants are verified and timed. */
void mb_glass_typical_ladder(const mb_glass *glass, double *betas);

/* The probability, before rounding, that a spin with so many broken bonds flips. */
double mb_glass_flip_chance(const mb_glass *glass, double beta, unsigned broken);

/* The largest rounding error of a flip's probability. */
double mb_glass_rounding(const mb_glass *glass, double beta);

/* Give a blank state its table and the bonds of `bond_seed`. Its spins stay ordered. `betas` must
 * ascend. */
void mb_glass_first_state(const mb_glass *glass, const double *betas, mb_state *state);

/* Fill the table for these inverse temperatures. */
void mb_glass_set_ladder(const mb_glass *glass, const double *betas, mb_state *state);

void mb_glass_randomise(const mb_glass *glass, mb_state *state);

/* The hottest temperature that tries a swap in the round that follows this many steps. */
unsigned mb_glass_parity(const mb_glass *glass, uint64_t step);

/* Give every sample the bonds of a file with lines `i j J`. An error's place is a line number,
 * and it leaves the state as it was. */
bool mb_glass_read_bonds(const mb_glass *glass, const char *text, mb_state *state, mb_error *error);

/* The knobs, and how the variant lays out a problem; lattice.cl explains the terms. */
typedef struct {
    size_t word, lanes, tiles, work_group;
    struct {
        bool local;
    } home;
    struct {
        bool dealt; /* the sites of the blocks are interleaved */
    } order;
    size_t pack, packs; /* samples in a pack, and packs */
    size_t block_sites, blocks, layer;
    size_t vector_bytes, lattice_bytes; /* of a pack: at one site, and at all */
} mb_glass_variant;

/* The `pack` of the buffers of spins and of bonds. A unit is a pack's lattices. */
void mb_glass_pack(const mb_host *host, const mb_transfer *transfer);

/* Members of mb_workload. */
extern const mb_simulation mb_glass_simulation;
extern const mb_tradeoff mb_glass_tradeoffs[];
void mb_glass_derive(mb_problem *problem);
bool mb_glass_check(const mb_problem *problem, const mb_device *device, mb_error *error);
mb_fields mb_glass_fields(const mb_problem *problem);
void mb_glass_reference(const mb_problem *problem, mb_state *state, uint64_t steps);
bool mb_glass_plan(mb_variant *variant, mb_error *reason);
mb_buffers mb_glass_buffers(const mb_variant *variant);
void mb_glass_launch(mb_host *host, uint64_t steps);
void mb_glass_measure(mb_host *host);

#endif
