/* The functions that the host files of the Wang-Landau workload share. Bins and lattices are those
 * of muca-ising2d. */
#ifndef MB_WANG_LANDAU_MODEL_H
#define MB_WANG_LANDAU_MODEL_H

#include "kernels/wang-landau/workload.h"
#include "physics/methods/wang-landau/wang_landau.h"

/* The windows of the problem's `window` and `overlap`. */
mb_windows mb_windows_of(const json_t *problem);

/* All energies. Release its `open` with g_free. */
mb_spectrum mb_wl_spectrum(const json_t *problem);

mb_wl_view mb_wl_view_of(const json_t *problem, const mb_state *state);

/* The problem's seed, and all else zero. */
mb_state *mb_wl_state_new(const json_t *problem, mb_error *error);

/* Construct each of the first `count` walkers at a random energy of its window. */
void mb_wl_spread(const json_t *problem, mb_state *state, uint64_t count);

/* −ln u in the finest unit, for u = (word ≫ 1 | 1) / 2³¹. */
int32_t mb_wl_minus_log(uint32_t word);

/* Times a simulation to a target error of ln g, for MB_LN_G_ERROR. */
bool mb_wl_time_to_error(const mb_solution_task *task, mb_solution *solution, mb_error *error);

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
