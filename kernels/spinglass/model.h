/* The spin glass's state, and the functions that its host files share. */
#ifndef MB_SPINGLASS_MODEL_H
#define MB_SPINGLASS_MODEL_H

#include "engine/workload/workload.h"
#include "kernels/spinglass/format.h"
#include "physics/lattice/checkerboard.h"

enum { MB_GLASS_REPLICAS = 2, MB_GLASS_MAX_TEMPERATURES = 256 };

/* A problem's settings. */
typedef struct {
    mb_lattice lattice;
    size_t words;        /* that hold a bit for each site */
    size_t temperatures; /* with the helpers */
    uint32_t seed, bond_seed, share;
    unsigned rounds, bits;
    unsigned levels; /* of broken bonds, each with a threshold. Higher counts have the last */
    uint64_t swap_every;
    bool heat_bath;
} mb_glass;

mb_glass mb_glass_of(const json_t *problem);

/* The fields of a state. A set bit is a spin or a bond of −1. Temperature 0 is the hottest. */
typedef struct {
    uint32_t *table;            /* shared: [temperature][MB_GLASS_TABLE] */
    uint32_t *spins;            /* lattice: [sample][temperature][replica][words] */
    uint32_t *bonds;            /* lattice: [sample][axis][words], from each site to the next */
    mb_glass_reading *readings; /* summary: [sample][temperature] */
    uint32_t *trips;            /* summary: [sample], the round trips since the start */
    uint64_t *sweeps;           /* tally: the steps of all samples */
    uint64_t *swaps, *tries;    /* tallies: [the hotter temperature], of both replicas */
} mb_glass_view;

mb_glass_view mb_glass_view_of(const mb_state *state);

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

/* A state with the bonds of `bond_seed` and ordered spins. `betas` must ascend. */
mb_state *mb_glass_state_new(const json_t *problem, const double *betas, mb_error *error);
mb_state *mb_glass_blank(const json_t *problem, mb_error *error); /* all zeros */

/* Fill the table for these inverse temperatures. */
void mb_glass_set_ladder(const mb_glass *glass, const double *betas, mb_state *state);

void mb_glass_randomise(const mb_glass *glass, mb_state *state);

/* The hottest temperature that tries a swap in the round that follows this many steps. */
unsigned mb_glass_parity(const mb_glass *glass, uint64_t step);

/* Give every sample the bonds of a file with lines `i j J`. An error starts with a line number and
 * a colon, and leaves the state as it was. */
bool mb_glass_read_bonds(const mb_glass *glass, const char *text, mb_state *state, mb_error *error);

/* How a variant lays out a problem; kernels/spinglass/lattice.cl explains the terms. */
typedef struct {
    size_t word, lanes, tiles;
    size_t pack, packs; /* samples in a pack, and packs */
    size_t vector_bytes;
    size_t block_sites, blocks, layer;
    bool dealt; /* `order: dealt`: the sites of the blocks are interleaved */
} mb_glass_layout;

mb_glass_layout mb_glass_layout_of(const json_t *problem, const json_t *knobs);

/* Move the field "spins" or "bonds" between a state and a buffer. */
void mb_glass_upload(const mb_glass *glass, const mb_glass_layout *layout, const mb_state *state,
                     const char *field, mb_buffer *buffer);
void mb_glass_download(const mb_glass *glass, const mb_glass_layout *layout, mb_state *state,
                       const char *field, mb_buffer *buffer);

/* Members of mb_workload. */
extern const mb_tradeoff mb_glass_tradeoffs[];
bool mb_glass_check(const json_t *problem, const mb_device *device, mb_error *error);
bool mb_glass_plan(const json_t *problem, const json_t *knobs, const mb_device *device,
                   mb_plan *plan, mb_error *reason);
void mb_glass_reference(const json_t *problem, mb_state *state, uint64_t steps);
void *mb_glass_create(mb_queue *queue, mb_program *program, const json_t *problem,
                      const json_t *knobs, const mb_plan *plan, mb_error *error);
bool mb_glass_load(void *walkers, const mb_state *state, unsigned roles, mb_error *error);
bool mb_glass_launch(void *walkers, uint64_t steps, mb_error *error);
bool mb_glass_save(void *walkers, mb_state *state, unsigned roles, mb_error *error);
void mb_glass_destroy(void *walkers);

#endif
