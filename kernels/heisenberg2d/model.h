/* What the files of the Heisenberg workload share.
 *
 * A state has these fields:
 *     beta      MB_SHARED   a double
 *     schedule  MB_SHARED   an mb_heisenberg_schedule
 *     spins     MB_LATTICE  three doubles per site, row by row, whatever the precision
 *     sums      MB_SUMMARY  the int64_t of format.h
 *     passes    MB_TALLY    the passes over its tile that every work-group has made
 *     bounds    MB_LATTICE  only for verifying: a float per site, in which the reference keeps how
 *                           far a device's spin may lie from its own, in units of `tolerance` */
#ifndef MB_HEISENBERG2D_MODEL_H
#define MB_HEISENBERG2D_MODEL_H

#include "engine/workload/precision.h"
#include "kernels/heisenberg2d/format.h"
#include "kernels/heisenberg2d/workload.h"
#include "physics/lattice/checkerboard.h"

typedef struct {
    size_t L, sites;
    unsigned rounds, hits;
    uint32_t seed;
    size_t tile_width, tile_height; /* the whole lattice if there is one hit */
    unsigned passes;                /* per step */
    size_t real_bytes;              /* on the device */
    double roundoff;                /* of such a real */
    double rounding;                /* bounds the error of a term of the sums */
    double tolerance;               /* bounds the error of a random direction */
} mb_heisenberg;

typedef struct {
    uint64_t threshold; /* a step over-relaxes if its random word is below this */
    uint64_t scripted;  /* for verifying: only the last verified step has any over-relaxation */
} mb_heisenberg_schedule;

typedef enum {
    MB_METROPOLIS_STEP,
    MB_OVER_RELAXATION_STEP,
    MB_METROPOLIS_AND_REFLECTION, /* scripted: then the sites with odd x + y are over-relaxed */
} mb_heisenberg_step;

enum { MB_HEISENBERG_VERIFIED_STEPS = 3 };

/* model.c */

mb_heisenberg mb_heisenberg_of(const json_t *problem);

static inline mb_heisenberg_schedule *mb_heisenberg_schedule_of(const mb_state *state)
{
    return mb_state_field(state, "schedule")->data;
}

/* The old spin's weight κ in a proposal, beside a random direction's weight of 1. */
double mb_heisenberg_narrowness(double beta);

mb_heisenberg_step mb_heisenberg_step_at(const mb_heisenberg *model,
                                         const mb_heisenberg_schedule *schedule, uint64_t number);

/* reference.c */

/* Random lattices at the problem's `beta`, with Metropolis steps alone and without `bounds`. */
mb_state *mb_heisenberg_state(const json_t *problem, mb_error *error);
mb_state *mb_heisenberg_fields(const json_t *problem, mb_error *error); /* all zeros */

/* Make the lattices and their sums anew, as a function of the state's step. */
void mb_heisenberg_start(const json_t *problem, mb_state *state, bool ordered);

void mb_heisenberg_reference(const json_t *problem, mb_state *state, uint64_t steps);

/* One lattice's magnetisation and energy, in the order of format.h, as plain numbers. */
void mb_heisenberg_totals(const mb_heisenberg *model, const double *spins, double *totals);

/* The same per site, from a walker's summary. */
void mb_heisenberg_means(const json_t *problem, const mb_state *state, size_t index, double *means);

/* tolerance.c */

mb_state *mb_heisenberg_typical(const json_t *problem, mb_error *error);
mb_state *mb_heisenberg_blank(const json_t *problem, mb_error *error);
bool mb_heisenberg_audit(const json_t *problem, const mb_state *state, uint64_t steps,
                         mb_error *error);
bool mb_heisenberg_agree(const json_t *problem, const mb_state *expected, const mb_state *got,
                         unsigned roles, mb_error *error);

/* The share of the reference's spins whose bounds near ties have made too wide to be useful. */
double mb_heisenberg_near_ties(const mb_state *expected);

/* The largest distance between the two states' spins, where no near tie has affected `expected`. */
double mb_heisenberg_deviation(const mb_state *expected, const mb_state *got);

/* plan.c */

/* Where a variant keeps its spins, in reals; lattice.cl has the formula. */
typedef struct {
    size_t walker, colour, row, column, axis;
    bool interleaved; /* `colour` is the stride of x mod 2 */
} mb_spin_strides;

mb_spin_strides mb_heisenberg_strides(size_t L, const json_t *knobs);

/* The work-groups that share the measurement of one walker. */
size_t mb_heisenberg_parts(const mb_heisenberg *model);

bool mb_heisenberg_check(const json_t *problem, const mb_device *device, mb_error *error);
bool mb_heisenberg_plan(const json_t *problem, const json_t *knobs, const mb_device *device,
                        mb_plan *plan, mb_error *reason);

/* host.c */

void *mb_heisenberg_create(mb_queue *queue, mb_program *program, const json_t *problem,
                           const json_t *knobs, const mb_plan *plan, mb_error *error);
bool mb_heisenberg_load(void *walkers, const mb_state *state, unsigned roles, mb_error *error);
bool mb_heisenberg_launch(void *walkers, uint64_t steps, mb_error *error);
bool mb_heisenberg_save(void *walkers, mb_state *state, unsigned roles, mb_error *error);
void mb_heisenberg_destroy(void *walkers);

#endif
