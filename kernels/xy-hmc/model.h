/* What the files of the XY workload share. A step is one trajectory and its Metropolis test. */
#ifndef MB_XY_HMC_MODEL_H
#define MB_XY_HMC_MODEL_H

#include "engine/workload/precision.h"
#include "kernels/xy-hmc/format.h"
#include "kernels/xy-hmc/workload.h"
#include "physics/lattice/checkerboard.h"

typedef struct {
    size_t L, sites, quads; /* a quad is four sites that share a block of random numbers */
    double beta, jitter;
    double step_size; /* NaN for `auto` */
    unsigned rounds, leaps, measure_every;
    unsigned given_leaps, given_measure_every; /* 0 for `auto` */
    uint32_t seed;
    mb_precision precision;
} mb_xy;

/* The fields of a state. */
enum {
    MB_XY_MOTION_FIELD,
    MB_XY_ANGLES_FIELD,  /* one for each site, in 2⁻⁶⁴ of a turn, whatever the precision */
    MB_XY_SUMS_FIELD,    /* those of format.h */
    MB_XY_OUTCOME_FIELD, /* likewise, of the last trajectory */
    MB_XY_TRAJECTORIES_FIELD, /* of all walkers together */
};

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

void mb_xy_derive(mb_problem *problem);
mb_fields mb_xy_fields(const mb_problem *problem);

static inline mb_xy_motion *mb_xy_motion_of(const mb_state *state)
{
    return mb_data(state, MB_XY_MOTION_FIELD);
}

static inline int64_t *mb_xy_sums(const mb_state *state, size_t index)
{
    return (int64_t *)mb_data(state, MB_XY_SUMS_FIELD) + MB_XY_SUMS * index;
}

static inline int64_t *mb_xy_outcome(const mb_state *state, size_t index)
{
    return (int64_t *)mb_data(state, MB_XY_OUTCOME_FIELD) + MB_XY_OUTCOMES * index;
}

/* The leapfrog steps in which a trajectory at this β moves the longest spin waves. */
unsigned mb_xy_mixing_leaps(const mb_xy *model, double beta);

/* ΔH of a walker's last trajectory. */
double mb_xy_delta_h(const mb_state *state, size_t index);

/* Beyond this the integrator may be unstable, or a momentum may leave its word. */
double mb_xy_largest_step(const mb_xy *model, double beta);

/* Refuses a `step_size` that is too large at this β, as a workload's `check` does. */
bool mb_xy_check_step(const mb_xy *model, double beta, mb_error *error);

/* The Metropolis chain at this β, with the problem's `step_size`. */
mb_xy_motion mb_xy_first_motion(const mb_xy *model, double beta);

/* The step size of one trajectory, after jitter. */
double mb_xy_jittered(const mb_xy *model, const mb_xy_motion *motion, uint64_t step);

/* A walker moves if its margin is at least this. `in_turn` is whether (walker + step) mod 3 is 1,
 * when MB_XY_SCRIPTED rejects the move. */
int64_t mb_xy_min_margin(const mb_xy_motion *motion, bool in_turn);

/* reference.c */

/* Give a blank state random lattices, and the first motion at the problem's `beta`. */
void mb_xy_first_state(const mb_problem *problem, mb_state *state);

/* Make the lattices and their sums anew, as a function of the state's step. */
void mb_xy_start(const mb_xy *model, mb_state *state, bool ordered);

void mb_xy_reference(const mb_problem *problem, mb_state *state, uint64_t steps);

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

void mb_xy_typical(const mb_problem *problem, mb_state *state);
bool mb_xy_agree(const mb_problem *problem, const mb_state *expected, const mb_state *got,
                 unsigned roles, mb_error *error);

/* The largest angle between the two states' spins. */
double mb_xy_deviation(const mb_state *expected, const mb_state *got);

/* plan.c */

/* The knobs, and how the variant holds its lattices; lattice.cl describes that. */
typedef struct {
    struct {
        bool fused, resident;
    } fusion;
    struct {
        bool image;
    } storage;
    struct {
        bool replicas;
    } packing;
    size_t work_group;
    size_t lanes, width;              /* words in a cell, and walkers in a pack */
    size_t rows, cells, bytes;        /* of a pack */
    size_t tile_width, tile_height;   /* in cells; the plan lowers them until they fit */
    size_t packs, parts;              /* `parts` work-groups share a pack */
    size_t image_width, image_height; /* 0 for a buffer */
} mb_xy_variant;

bool mb_xy_check(const mb_problem *problem, const mb_device *device, mb_error *error);
bool mb_xy_plan(mb_variant *variant, mb_error *reason);

/* host.c */

mb_buffers mb_xy_buffers(const mb_variant *variant);
void mb_xy_launch(mb_host *host, uint64_t steps);
void mb_xy_launch_measure(mb_host *host);

/* A step whose trajectory turns round at its end and runs back, and so must change nothing. The
 * variant must not be resident. */
void mb_xy_there_and_back(mb_host *host);

/* simulation.c */

extern const mb_simulation mb_xy_simulation;

#endif
