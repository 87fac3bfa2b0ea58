/* What the files of the Heisenberg workload share. */
#ifndef MB_HEISENBERG2D_MODEL_H
#define MB_HEISENBERG2D_MODEL_H

#include "engine/workload/precision.h"
#include "kernels/heisenberg2d/format.h"
#include "kernels/heisenberg2d/workload.h"
#include "physics/lattice/checkerboard.h"

typedef struct {
    size_t L, sites;
    double beta;
    unsigned rounds, hits, measure_every;
    uint32_t seed;
    mb_precision precision;
    size_t tile_width, tile_height; /* the whole lattice if there is one hit */
    unsigned passes;                /* per step */
    size_t parts;                   /* the work-groups that share the measurement of one walker */
    double rounding;                /* bounds the error of a term of the sums */
    double tolerance;               /* bounds the error of a random direction */
} mb_heisenberg;

/* The fields of a state. */
enum {
    MB_HEISENBERG_BETA,
    MB_HEISENBERG_SCHEDULE,
    MB_HEISENBERG_SPINS,  /* three doubles per site, row by row, whatever the precision */
    MB_HEISENBERG_SUMS,   /* those of format.h */
    MB_HEISENBERG_PASSES, /* over its tile, that every work-group has made */

    /* For each site, the reference keeps here how far a device's spin may lie from its own, in
     * units of `tolerance`. */
    MB_HEISENBERG_BOUNDS,
};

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

void mb_heisenberg_derive(mb_problem *problem);
mb_fields mb_heisenberg_fields(const mb_problem *problem);

static inline double *mb_heisenberg_beta(const mb_state *state)
{
    return mb_data(state, MB_HEISENBERG_BETA);
}

static inline mb_heisenberg_schedule *mb_heisenberg_schedule_of(const mb_state *state)
{
    return mb_data(state, MB_HEISENBERG_SCHEDULE);
}

/* The old spin's weight κ in a proposal, beside a random direction's weight of 1. */
double mb_heisenberg_narrowness(double beta);

mb_heisenberg_step mb_heisenberg_step_at(const mb_heisenberg *model,
                                         const mb_heisenberg_schedule *schedule, uint64_t number);

/* reference.c */

/* Give a blank state random lattices at the problem's `beta`, with Metropolis steps alone. */
void mb_heisenberg_first_state(const mb_problem *problem, mb_state *state);

/* Make the lattices and their sums anew, as a function of the state's step. */
void mb_heisenberg_start(const mb_heisenberg *model, mb_state *state, bool ordered);

void mb_heisenberg_reference(const mb_problem *problem, mb_state *state, uint64_t steps);

/* One lattice's magnetisation and energy, in the order of format.h, as plain numbers. */
void mb_heisenberg_totals(const mb_heisenberg *model, const double *spins, double *totals);

/* The same per site, from a walker's summary. */
void mb_heisenberg_means(const mb_heisenberg *model, const mb_state *state, size_t index,
                         double *means);

/* tolerance.c */

void mb_heisenberg_typical(const mb_problem *problem, mb_state *state);
bool mb_heisenberg_agree(const mb_problem *problem, const mb_state *expected, const mb_state *got,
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

typedef struct {
    struct {
        bool triples, quads, planes;
    } layout;
    struct {
        bool local;
    } memory;
    size_t work_group, lanes, group_width, group_height;
    mb_spin_strides strides;
} mb_heisenberg_variant;

bool mb_heisenberg_check(const mb_problem *problem, const mb_device *device, mb_error *error);
bool mb_heisenberg_plan(mb_variant *variant, mb_error *reason);

/* host.c */

mb_buffers mb_heisenberg_buffers(const mb_variant *variant);
void mb_heisenberg_launch(mb_host *host, uint64_t steps);
void mb_heisenberg_measure(mb_host *host);

/* simulation.c */

extern const mb_simulation mb_heisenberg_simulation;

#endif
