/* The parts of the workload, for one another. Bins and lattices are those of muca-ising2d. */
#ifndef MB_WANG_LANDAU_MODEL_H
#define MB_WANG_LANDAU_MODEL_H

#include "kernels/common/spectrum.h"
#include "kernels/wang-landau/logarithm.h"
#include "kernels/wang-landau/wang_landau.h"

/* The finest unit of ln g. */
#define MB_WL_UNIT (G_LN2 / (1 << MB_LOG_BITS))

/* `count` windows of `width` bins each cover all `bins`. Walker w has window w mod `count`. */
typedef struct {
    size_t bins, width, count;
} mb_windows;

mb_windows mb_windows_of(const json_t *problem);

/* A window's first bin. Its bins are its *places*, counted from there. */
size_t mb_window_start(mb_windows windows, size_t window);

/* All energies. Release its `open` with g_free. */
mb_spectrum mb_wl_spectrum(const json_t *problem);

/* What all walkers share. Tables and `increment`, which is ln f, are in units of 2^shift times
 * MB_WL_UNIT. */
typedef struct {
    uint32_t seed, increment, shift;
} mb_wl_rule;

/* A state's fields, by name. */
typedef struct {
    size_t L, words; /* of a lattice */
    mb_windows windows;
    mb_wl_rule *rule;
    uint32_t *spins;
    uint32_t *place;    /* of each walker; it must match the spins */
    uint32_t *ln_g;     /* [walker][place], modulo 2³² */
    uint64_t *deposits; /* what all tables together have gained */
} mb_wl_view;

mb_wl_view mb_wl_view_of(const json_t *problem, const mb_state *state);

/* The problem's seed, and all else zero. */
mb_state *mb_wl_state_new(const json_t *problem, mb_error *error);

/* Construct each of the first `count` walkers at a random energy of its window. */
void mb_wl_spread(const json_t *problem, mb_state *state, uint64_t count);

/* −ln u in the finest unit, for u = (word ≫ 1 | 1) / 2³¹. */
int32_t mb_wl_minus_log(uint32_t word);

/* The solver of MB_LN_G_ERROR. */
bool mb_wl_time_to_error(const mb_task *task, mb_solution *solution, mb_error *error);

/* The members of mb_workload of the same names. */
mb_state *mb_wl_typical(const json_t *problem, mb_error *error);
void mb_wl_reference(const json_t *problem, mb_state *state, uint64_t steps);
bool mb_wl_audit(const json_t *problem, const mb_state *state, uint64_t steps, mb_error *error);
void *mb_wl_create(mb_queue *queue, mb_program *program, const json_t *problem, const json_t *knobs,
                   const mb_plan *plan, mb_error *error);
bool mb_wl_load(void *walkers, const mb_state *state, unsigned roles, mb_error *error);
bool mb_wl_launch(void *walkers, uint64_t steps, mb_error *error);
bool mb_wl_save(void *walkers, mb_state *state, unsigned roles, mb_error *error);
void mb_wl_destroy(void *walkers);

#endif
