/* The parts of the workload, for one another. */
#ifndef MB_ISING_MODEL_H
#define MB_ISING_MODEL_H

#include "kernels/muca-ising2d/ising.h"

/* Thresholds: the moves between bins a and b share entry a + b. With r the top 30 bits of the
 * random word, the move up is accepted if r < entry, and the move down if r < (entry ^ DOWNWARD).
 * The lower bits are thus the limit of one direction, and the other is always accepted. */
#define MB_ISING_DOWNWARD 0x80000000U
#define MB_ISING_CERTAIN 0x40000000U

/* Entries in the `table` field: 2N + 1 thresholds, or N + 2 values of ln W as floats. */
size_t mb_ising_table_entries(const json_t *problem);

/* The sizes of a view, without its pointers. */
mb_ising_view mb_ising_shape(const json_t *problem, uint64_t walkers);

static inline uint32_t mb_ising_spin(const uint32_t *spins, size_t site)
{
    return spins[site / 32] >> (site % 32) & 1;
}

static inline void mb_ising_flip(uint32_t *spins, size_t site)
{
    spins[site / 32] ^= 1U << (site % 32);
}

/* The change of bin if `site` were flipped. */
int mb_ising_move(const uint32_t *spins, size_t L, size_t site);

/* The N + 1 values of ln W of the typical state, which are nearly flat. Release with g_free. */
double *mb_ising_onsager_weights(size_t L);

/* Steps in which a walker forgets its start: about two autocorrelation times. */
double mb_ising_relaxation(size_t L);

/* The solver of MB_INDEPENDENT_SAMPLE, at the critical point. */
bool mb_ising_independent_sample(const mb_task *task, mb_solution *solution, mb_error *error);

/* The members of mb_workload of the same names. */
bool mb_ising_check(const json_t *problem, const mb_device *device, mb_error *error);
bool mb_ising_plan(const json_t *problem, const json_t *knobs, const mb_device *device,
                   mb_plan *plan, mb_error *reason);
mb_state *mb_ising_typical(const json_t *problem, mb_error *error);
void mb_ising_reference(const json_t *problem, mb_state *state, uint64_t steps);
bool mb_ising_audit(const json_t *problem, const mb_state *state, uint64_t steps, mb_error *error);
bool mb_ising_agree(const json_t *problem, const mb_state *expected, const mb_state *got,
                    unsigned roles, mb_error *error);
void *mb_ising_create(mb_queue *queue, mb_program *program, const json_t *problem,
                      const json_t *knobs, const mb_plan *plan, mb_error *error);
bool mb_ising_load(void *walkers, const mb_state *state, unsigned roles, mb_error *error);
bool mb_ising_launch(void *walkers, uint64_t steps, mb_error *error);
bool mb_ising_save(void *walkers, mb_state *state, unsigned roles, mb_error *error);
void mb_ising_destroy(void *walkers);

/* What a variant keeps on a device. */
typedef struct {
    uint64_t item_walkers, group_walkers;
    uint64_t padded_walkers; /* rounded up to whole work-groups */
    uint64_t item_bytes;     /* of one work-item's lattices */
    uint64_t totals;         /* 64-bit counters, with rows for the padding */
    size_t image_width, image_height;
    unsigned image_channels;
} mb_ising_layout;

mb_ising_layout mb_ising_layout_of(const json_t *problem, const json_t *knobs,
                                   const mb_device *device);

#endif
