/* Bit-sliced (multi-spin coded) models with up to 255 states per site, updated 32 sites at a time.
 * README.md has the method. A model gives its rule twice, in C and in OpenCL C, and
 * MB_SPIN_WORKLOAD makes the rest. */
#ifndef MB_BITSLICED_MODEL_H
#define MB_BITSLICED_MODEL_H

#include "physics/lattice/checkerboard.h"
#include "physics/lattice/thresholds.h"
#include "physics/methods/canonical/discrete_spins.h"

enum { MB_LEVELS = 5, MB_MAX_NEIGHBOURS = 6 };

typedef struct mb_spin_model mb_spin_model;

/* A problem's sizes. A *cell* is up to 32 sites of one colour in one row. A *sheet* is a plane of
 * constant z. */
typedef struct {
    const mb_spin_model *model;
    mb_lattice lattice;
    unsigned states, planes;
    size_t row_cells, sheets, cells; /* `cells` per walker and colour */
    unsigned rounds, bits, hits;
    unsigned proposal_blocks, number_blocks; /* of Philox, per cell and pass */
    bool heat_bath;
    double beta;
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

    /* The energy of a bond between like spins is −1, and of one between unlike spins this. */
    double unlike_energy;
};

/* The settings of every such model, besides `L`, `beta`, and `q` or `update`. */
#define MB_SPIN_SETTINGS                                                                      \
  {"walkers", MB_INTEGER, "auto", 1, 1 << 24, .words = "auto", .help = "number of lattices"}, \
      MB_STREAM_SETTINGS,                                                                     \
      {"bits", MB_INTEGER, "32", 4, 32, .compiled = true, .help = "bits per random number"},  \
      {"hits",                                                                                \
       MB_INTEGER,                                                                            \
       "1",                                                                                   \
       1,                                                                                     \
       1000,                                                                                  \
       .compiled = true,                                                                      \
       .help = "sweeps of a tile before the next tile's turn; a step is this many sweeps"},   \
      {"tile_width",                                                                          \
       MB_INTEGER,                                                                            \
       "auto",                                                                                \
       4,                                                                                     \
       32768,                                                                                 \
       .words = "auto",                                                                       \
       .compiled = true,                                                                      \
       .help = "with several hits, a tile's sites along x"},                                  \
      {"tile_height",                                                                         \
       MB_INTEGER,                                                                            \
       "auto",                                                                                \
       1,                                                                                     \
       32768,                                                                                 \
       .words = "auto",                                                                       \
       .compiled = true,                                                                      \
       .help = "with several hits, a tile's sites along the other axes"},                     \
      MB_MEASURE_EVERY_SETTING

mb_spin_shape mb_spin_shape_of(const mb_spin_model *model, const json_t *problem);

/* The members of mb_workload and mb_simulation of these names, given the model. */
uint64_t mb_spin_work(const mb_spin_model *model, const json_t *problem);
bool mb_spin_check(const mb_spin_model *model, const json_t *problem, const mb_device *device,
                   mb_error *error);
bool mb_spin_plan(const mb_spin_model *model, const json_t *problem, const json_t *knobs,
                  const mb_device *device, mb_plan *plan, mb_error *reason);
mb_state *mb_spin_blank(const mb_spin_model *model, const json_t *problem, mb_error *error);
mb_state *mb_spin_typical(const mb_spin_model *model, const json_t *problem, mb_error *error);
void mb_spin_reference(const mb_spin_model *model, const json_t *problem, mb_state *state,
                       uint64_t steps);
size_t mb_spin_floors(const mb_spin_model *model, const json_t *problem, const mb_device *device,
                      mb_floor *floors);
void *mb_spin_create(const mb_spin_model *model, mb_queue *queue, mb_program *program,
                     const json_t *problem, const json_t *knobs, const mb_plan *plan,
                     mb_error *error);
json_t *mb_spin_problem(const mb_spin_model *model, const json_t *given, const json_t *settings,
                        mb_error *error);
void *mb_spin_simulate(const mb_spin_model *model, const json_t *problem, const json_t *settings,
                       mb_checkpoint *checkpoint, mb_error *error);

/* Those that need no model. */
bool mb_spin_audit(const json_t *problem, const mb_state *state, uint64_t steps, mb_error *error);
bool mb_spin_load(void *walkers, const mb_state *state, unsigned roles, mb_error *error);
bool mb_spin_launch(void *walkers, uint64_t steps, mb_error *error);
bool mb_spin_save(void *walkers, mb_state *state, unsigned roles, mb_error *error);
void mb_spin_destroy(void *walkers);

/* The trade-offs: the autocorrelation time in sweeps, and the largest rounding error of a
 * probability at this β. */
bool mb_spin_autocorrelation(const mb_workload *workload, mb_queue *queue, const json_t *problem,
                             const json_t *knobs, double seconds, double *value,
                             double *uncertainty, mb_error *error);
double mb_spin_rounding(const mb_spin_shape *shape, double beta);

#endif
