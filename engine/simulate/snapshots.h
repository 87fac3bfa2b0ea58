/* Snapshots: the lattices that `simulation.lattices` asks for, in a form that users can read.
 * docs/lattices.md describes the files. They never change a run. */
#ifndef MB_SIMULATE_SNAPSHOTS_H
#define MB_SIMULATE_SNAPSHOTS_H

#include "engine/simulate/checkpoint.h"
#include "engine/simulate/findings.h"
#include "engine/workload/problem.h"

#define MB_SNAPSHOT_FILES "lattice.csv lattice.npy"

typedef enum {
    MB_ISING_SPINS,  /* int8_t: +1 or −1 */
    MB_POTTS_STATES, /* uint8_t, from 0 */
    MB_ANGLES,       /* float, from −π to π */
    MB_UNIT_VECTORS, /* three floats */
    MB_STATE_BYTES,  /* a model whose lattice is not known: `L` bytes in one dimension */
    MB_SITE_KINDS
} mb_site_kind;

typedef struct {
    const char *name; /* as in a record's `results.lattice_values` */
    mb_npy_type type;
    size_t components, bytes;
} mb_site_format;

extern const mb_site_format mb_site_formats[MB_SITE_KINDS];

typedef struct {
    mb_site_kind kind;
    unsigned dimensions;
    size_t L, sites;
} mb_snapshot_shape;

/* What a snapshot shows. Checkpoints store it. */
typedef struct {
    uint64_t walker, rung; /* the rung is 0 without parallel tempering */
    uint64_t step, visit;  /* the run's steps until then, and the stage's `visit` */
    double beta;           /* NaN if the walker has no temperature */
    double energy;         /* of the whole lattice */
} mb_snapshot;

/* A model's part. */
typedef struct {
    mb_snapshot_shape (*shape)(const mb_problem *problem);

    /* Write the lattice of the snapshot's walker and rung, with site (x, y, z) at x + L(y + Lz),
     * and fill in its energy. A walker that has a temperature of its own also fills in `beta`. The
     * state's MB_LATTICE and MB_SUMMARY are up to date. */
    void (*read)(const mb_problem *problem, const mb_state *state, mb_snapshot *snapshot,
                 void *sites);

    /* If the first so many walkers span a range of temperatures or energies, in order, the wanted
     * ones are spread over them. If this is NULL, they are the first. It is NULL with stages. */
    uint64_t (*span)(const mb_problem *problem);
} mb_snapshot_reader;

/* A method's part: the temperatures that the lattices have now. It is zeroed for a method that sets
 * none. */
typedef struct {
    size_t rungs;
    const double *betas; /* by rung */
    const bool *helpers; /* by rung: those that are not shown */
    size_t stages;       /* how many such sets of temperatures the run passes through */
    uint64_t visit;      /* how many earlier ones had the same β */
    bool ending;         /* the segment under way may be this stage's last */
} mb_stage;

/* The snapshots of one run. */
typedef struct {
    const mb_snapshot_reader *reader;
    const mb_problem *problem;
    const mb_state *state;
    uint64_t walkers; /* that are wanted */

    /* From the ends of stages, in the checkpoint: mb_snapshot, and the bytes of their sites. */
    GArray *kept, *kept_sites;
} mb_snapshots;

/* Complete snapshots that have their `reader`, which may be NULL, their `problem` and `walkers`, or
 * refuse them. If the method has stages, the checkpoint gets its two lists. */
bool mb_snapshots_init(mb_snapshots *snapshots, mb_stage stage, mb_checkpoint *checkpoint,
                       mb_error *error);

/* Whether the lattices are to be kept after the segment under way. */
bool mb_snapshots_due(const mb_snapshots *snapshots, mb_stage stage);

/* Keep them, in place of any earlier ones of this stage. */
void mb_snapshots_keep(const mb_snapshots *snapshots, mb_stage stage, uint64_t step);

/* Add the table and the array `lattice` of a finished run, if any are wanted. */
void mb_snapshots_report(const mb_snapshots *snapshots, mb_stage stage, uint64_t step,
                         mb_findings *findings);

#endif
