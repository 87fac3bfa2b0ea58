/* The Ising model with demons: its problem, its state and its variants. README.md describes the
 * chain, and how sites lie in cells. */
#ifndef MB_DOS_ISING_MODEL_H
#define MB_DOS_ISING_MODEL_H

#include "engine/workload/workload.h"
#include "kernels/dos-ising/format.h"
#include "physics/lattice/checkerboard.h"

typedef struct {
    size_t L;
    uint64_t group_size; /* 0 puts all walkers in one group */
    uint32_t seed;
    unsigned rounds;

    mb_lattice lattice;
    size_t bins,
        moves; /* bin b has 2b unlike bonds; a flip goes up to `dimensions` bins each way */
    unsigned order_bits; /* |M| / 2 ≤ 2^order_bits */

    size_t folds;            /* the parts of the last axis that share each cell */
    size_t sheets;           /* the length of such a part */
    size_t row_cells, cells; /* of one colour */
} mb_dos_model;

/* The fields of the state. */
enum {
    MB_DOS_LATTICE,
    MB_DOS_RUNG,  /* a demon's low bit is set with the probability rung / 2^MB_DOS_DIGITS */
    MB_DOS_BIN,   /* in which the magnetisation was last sampled */
    MB_DOS_MOVES, /* [group][bin][move] */
    MB_DOS_ORDER, /* [group][bin][power] */
};

/* clang-format off */
typedef struct {
    size_t work_group, lanes, item_cells, unroll;
    struct { bool private, local; } home;
    struct { bool local, own; } counts;

    size_t columns;    /* of a device's row of counts */
    size_t groups;     /* of walkers */
    size_t group_size; /* never 0 */
    size_t parts;      /* the work-groups that share a group of walkers */
    size_t tables;     /* of each group of walkers */
} mb_dos_variant;
/* clang-format on */

typedef struct {
    size_t cell;
    unsigned bit;
} mb_dos_place;

/* Where a site lies in the plane of its colour. */
mb_dos_place mb_dos_place_of(const mb_dos_model *model, size_t site);

/* The planes of the state's walker with this index. */
uint32_t *mb_dos_planes(const mb_dos_model *model, const mb_state *state, size_t index);

/* Give each walker's spins and demons their lowest energy or, at a negative β, their highest. */
void mb_dos_order_lattices(const mb_problem *problem, mb_state *state);

/* The members of mb_workload of the same names. */
void mb_dos_derive(mb_problem *problem);
bool mb_dos_check(const mb_problem *problem, const mb_device *device, mb_error *error);
mb_fields mb_dos_fields(const mb_problem *problem);
bool mb_dos_audit(const mb_problem *problem, const mb_state *state, uint64_t steps,
                  mb_error *error);
void mb_dos_typical(const mb_problem *problem, mb_state *state);
void mb_dos_reference(const mb_problem *problem, mb_state *state, uint64_t steps);
bool mb_dos_plan(mb_variant *variant, mb_error *reason);
mb_buffers mb_dos_buffers(const mb_variant *variant);
void mb_dos_launch(mb_host *host, uint64_t steps);
extern const mb_simulation mb_dos_simulation;

/* For MB_LN_G_ERROR, in two dimensions. */
bool mb_dos_time_to_error(const mb_task *task, mb_solution *solution, mb_error *error);

#endif
