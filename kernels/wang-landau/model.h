/* What the host files of the Wang-Landau workload share. Bins and lattices are those of
 * muca-ising2d. */
#ifndef MB_WANG_LANDAU_MODEL_H
#define MB_WANG_LANDAU_MODEL_H

#include "kernels/families/muca/lattices.h"
#include "kernels/muca-ising2d/model.h"
#include "kernels/wang-landau/workload.h"
#include "physics/methods/wang-landau/wang_landau.h"

typedef struct {
    mb_walk walk; /* with the settings L, seed and rounds */
    size_t window;
    double overlap;

    mb_windows windows;
} mb_wl_problem;

/* The fields of the state. */
enum {
    MB_WL_RULE,     /* an mb_wl_rule */
    MB_WL_PLACE,    /* of each walker; it must match the spins */
    MB_WL_LN_G,     /* [walker][place], modulo 2³² */
    MB_WL_SPINS,    /* as in muca-ising2d */
    MB_WL_DEPOSITS, /* what all tables together have gained */
};

extern const mb_simulation mb_wang_landau_simulation;

mb_windows mb_windows_of(const mb_problem *problem);

/* The members of mb_wl_model and mb_workload of the same names. */
void mb_wl_start(const mb_problem *problem, mb_state *state, uint64_t count);
mb_fields mb_wl_fields(const mb_problem *problem);
void mb_wl_typical(const mb_problem *problem, mb_state *state);
void mb_wl_reference(const mb_problem *problem, mb_state *state, uint64_t steps);
bool mb_wl_audit(const mb_problem *problem, const mb_state *state, uint64_t steps, mb_error *error);
mb_buffers mb_wl_buffers(const mb_variant *variant);
void mb_wl_launch(mb_host *host, uint64_t steps);

/* −ln u in the finest unit, for u = (word ≫ 1 | 1) / 2³¹. */
int32_t mb_wl_minus_log(uint32_t word);

#endif
