/* What the files of the XY workload share. A step is one trajectory and its Metropolis test.
 *
 * A state has these fields:
 *     motion        MB_SHARED   an mb_xy_motion
 *     angles        MB_LATTICE  a uint64_t per site, in 2⁻⁶⁴ of a turn, whatever the precision
 *     sums          MB_SUMMARY  the int64_t of format.h
 *     outcome       MB_SUMMARY  likewise, of the last trajectory
 *     trajectories  MB_TALLY    of all walkers together */
#ifndef MB_XY_HMC_MODEL_H
#define MB_XY_HMC_MODEL_H

#include "engine/workload/precision.h"
#include "kernels/xy-hmc/format.h"
#include "kernels/xy-hmc/workload.h"
#include "physics/lattice/checkerboard.h"

typedef struct {
    size_t L, sites, quads; /* a quad is four sites that share a block of random numbers */
    unsigned rounds, leaps, measure_every;
    uint32_t seed;
    double jitter;
    mb_precision precision;
} mb_xy;

typedef enum {
    MB_XY_METROPOLIS,
    MB_XY_ALWAYS,   /* for leaving the first lattices */
    MB_XY_SCRIPTED, /* for verifying: each walker stays in one step of three */
} mb_xy_rule;

typedef struct {
    double beta, step_size;
    uint64_t rule;
} mb_xy_motion;

#define MB_XY_CRITICAL_BETA 1.1199

/* model.c */

mb_xy mb_xy_of(const json_t *problem);

static inline mb_xy_motion *mb_xy_motion_of(const mb_state *state)
{
    return mb_state_field(state, "motion")->data;
}

static inline int64_t *mb_xy_sums(const mb_state *state, size_t index)
{
    return (int64_t *)mb_state_field(state, "sums")->data + MB_XY_SUMS * index;
}

static inline int64_t *mb_xy_outcome(const mb_state *state, size_t index)
{
    return (int64_t *)mb_state_field(state, "outcome")->data + MB_XY_OUTCOMES * index;
}

/* The leapfrog steps in which a trajectory at this β moves the longest spin waves. */
unsigned mb_xy_mixing_leaps(const json_t *problem, double beta);

/* ΔH of a walker's last trajectory. */
double mb_xy_delta_h(const mb_state *state, size_t index);

/* Beyond this the integrator may be unstable, or a momentum may leave its word. */
double mb_xy_largest_step(const json_t *problem, double beta);

/* Refuses a `step_size` that is too large at this β, as a workload's `check` does. */
bool mb_xy_check_step(const json_t *problem, double beta, mb_error *error);

/* The Metropolis chain at this β, with the problem's `step_size`. */
mb_xy_motion mb_xy_first_motion(const json_t *problem, double beta);

/* The step size of one trajectory, after jitter. */
double mb_xy_jittered(const mb_xy *model, const mb_xy_motion *motion, uint64_t step);

/* A walker moves if its margin is at least this. `in_turn` is whether (walker + step) mod 3 is 1,
 * when MB_XY_SCRIPTED rejects the move. */
int64_t mb_xy_min_margin(const mb_xy_motion *motion, bool in_turn);

/* reference.c */

/* Random lattices, with the first motion at the problem's `beta`. */
mb_state *mb_xy_state(const json_t *problem, mb_error *error);
mb_state *mb_xy_blank(const json_t *problem, mb_error *error); /* all zeros */

/* Make the lattices and their sums anew, as a function of the state's step. */
void mb_xy_start(const json_t *problem, mb_state *state, bool ordered);

void mb_xy_reference(const json_t *problem, mb_state *state, uint64_t steps);

/* One lattice's sums. */
void mb_xy_measure(const mb_xy *model, const uint64_t *angles, int64_t *sums);

/* An angle, from −π to π. */
double mb_xy_radians(uint64_t angle);

/* tolerance.c */

enum { MB_XY_VERIFIED_STEPS = 3 };

/* Bounds on the distance from the reference, after the verified steps from the typical state. */
typedef struct {
    double angle;           /* in radians; the others are per site */
    double sum;             /* from that of the device's own angles */
    double energy, kinetic; /* at the end of the last trajectory */
    double drawn;           /* the kinetic energy at its start */
} mb_xy_tolerance;

mb_xy_tolerance mb_xy_tolerance_of(const mb_xy *model, const mb_xy_motion *motion);

mb_state *mb_xy_typical(const json_t *problem, mb_error *error);
bool mb_xy_audit(const json_t *problem, const mb_state *state, uint64_t steps, mb_error *error);
bool mb_xy_agree(const json_t *problem, const mb_state *expected, const mb_state *got,
                 unsigned roles, mb_error *error);

/* The largest angle between the two states' spins. */
double mb_xy_deviation(const mb_state *expected, const mb_state *got);

/* plan.c */

/* How a variant holds its lattices; lattice.cl describes it. */
typedef struct {
    size_t lanes, width;              /* words in a cell, and walkers in a pack */
    size_t rows, cells, bytes;        /* of a pack */
    size_t tile_width, tile_height;   /* in cells */
    size_t packs, parts;              /* `parts` work-groups share a pack */
    size_t image_width, image_height; /* 0 for a buffer */
} mb_xy_layout;

mb_xy_layout mb_xy_layout_of(const json_t *problem, const json_t *knobs);

bool mb_xy_check(const json_t *problem, const mb_device *device, mb_error *error);
bool mb_xy_plan(const json_t *problem, const json_t *knobs, const mb_device *device, mb_plan *plan,
                mb_error *reason);

/* host.c */

void *mb_xy_create(mb_queue *queue, mb_program *program, const json_t *problem, const json_t *knobs,
                   const mb_plan *plan, mb_error *error);
bool mb_xy_load(void *walkers, const mb_state *state, unsigned roles, mb_error *error);
bool mb_xy_launch(void *walkers, uint64_t steps, mb_error *error);
bool mb_xy_save(void *walkers, mb_state *state, unsigned roles, mb_error *error);
void mb_xy_destroy(void *walkers);

/* A step whose trajectory turns round at its end and runs back, and so must change nothing. The
 * variant must not be resident. */
void mb_xy_there_and_back(void *walkers);

#endif
