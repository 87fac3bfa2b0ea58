/* Bit-sliced (multi-spin coded) models with up to 255 states per site, updated 32 sites at a time.
 * README.md has the method. A model gives its rule twice, in C and in OpenCL C, and
 * workload.h has the rest. */
#ifndef MB_BITSLICED_MODEL_H
#define MB_BITSLICED_MODEL_H

#include "physics/lattice/checkerboard.h"
#include "physics/lattice/thresholds.h"
#include "physics/methods/canonical/discrete_spins.h"

enum { MB_LEVELS = 5, MB_MAX_NEIGHBOURS = 6 };

typedef struct mb_spin_model mb_spin_model;

/* A problem's settings and sizes. A *cell* is up to 32 sites of one colour in one row. A *sheet* is
 * a plane of constant z. */
typedef struct {
    mb_discrete_magnet magnet;
    unsigned bits, hits;
    size_t tile_width, tile_height; /* 0 for `auto` */
    bool heat_bath;

    const mb_spin_model *model;
    size_t row_cells, sheets, cells;         /* `cells` per walker and colour */
    unsigned proposal_blocks, number_blocks; /* of Philox, per cell and pass */
} mb_spin_shape;

/* One site, as a rule sees it. */
typedef struct {
    const mb_spin_shape *shape;
    unsigned spin, neighbours[MB_MAX_NEIGHBOURS];
    struct mb_cell_draws *draws;
    unsigned bit; /* its place in the cell */
} mb_site;

/* The site's bit of a word in one of its cell's blocks. */
unsigned mb_site_bit(const mb_site *site, unsigned block, unsigned word);

/* Whether the site's random number is below a level's threshold. */
bool mb_site_below(const mb_site *site, unsigned level);

/* How many of its neighbours are not in this state. */
int mb_site_unlike(const mb_site *site, unsigned state);

struct mb_spin_model {
    unsigned dimensions;
    bool proposes; /* it draws a block for each plane, before those of its numbers */

    /* The site's new state. */
    unsigned (*update)(const mb_site *site);

    /* The probability that a level's threshold stands for, where a *level* is a class of moves with
     * one energy change; 0 if the rule has no use for it. */
    double (*probability)(const mb_spin_shape *shape, double beta, unsigned level);
};

#endif
