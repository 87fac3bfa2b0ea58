/* The parameters of the XY model's Markov chain, which the reference and the device share. */
#include "kernels/xy-hmc/model.h"

#include <math.h>

/* Times 1/√(βL), this step has about four trajectories in five accepted. */
static const double FIRST_STEP = 0.9;

enum { USUAL_LEAPS = 20, USUAL_INTERVAL = 10 };
static const double MOST_UPDATES = 0x1p26; /* of an automatic trajectory, which must be verified */

void mb_xy_derive(mb_problem *problem)
{
    mb_xy *model = problem->values;
    mb_precision_derive(&model->precision, problem);
    model->sites = model->L * model->L;
    model->quads = (model->sites + 3) / 4;
    model->leaps = model->given_leaps ? model->given_leaps : USUAL_LEAPS;
    model->measure_every = model->given_measure_every ? model->given_measure_every : USUAL_INTERVAL;
    problem->work = model->sites * model->leaps;
}

mb_fields mb_xy_fields(const mb_problem *problem)
{
    const mb_xy *model = problem->values;
    return (mb_fields){{
        [MB_XY_MOTION_FIELD] = {MB_FIELD("motion", MB_SHARED, uint64_t, sizeof(mb_xy_motion) / 8)},
        [MB_XY_ANGLES_FIELD] = {MB_FIELD("angles", MB_LATTICE, uint64_t, model->sites)},
        [MB_XY_SUMS_FIELD] = {MB_FIELD("sums", MB_SUMMARY, int64_t, MB_XY_SUMS)},
        [MB_XY_OUTCOME_FIELD] = {MB_FIELD("outcome", MB_SUMMARY, int64_t, MB_XY_OUTCOMES)},
        [MB_XY_TRAJECTORIES_FIELD] = {MB_COUNTER("trajectories", 1)},
    }};
}

/* A wave of wave number k turns by about √β k ε in each leap, and the slowest should turn by 0.6
 * radians in all. The correlation length has Kosterlitz's form, and need only be rough. */
unsigned mb_xy_mixing_leaps(const mb_xy *model, double beta)
{
    const double L = (double)model->L;
    const double correlation_length =
        beta < MB_XY_CRITICAL_BETA ? 0.2 * exp(1.78 / sqrt(MB_XY_CRITICAL_BETA - beta)) : INFINITY;
    const double wave_number = fmax(2 * G_PI / L, 1 / correlation_length);
    const double leaps = 0.6 * sqrt(fmin(beta, 1) * L) / (FIRST_STEP * wave_number);
    return (unsigned)fmax(fmin(leaps, MOST_UPDATES / (L * L)), USUAL_LEAPS);
}

double mb_xy_delta_h(const mb_state *state, size_t index)
{
    const int64_t *outcome = mb_xy_outcome(state, index);
    double kinetic = (double)(outcome[MB_XY_KINETIC_AFTER] - outcome[MB_XY_KINETIC_BEFORE]);
    double energy = (double)(outcome[MB_XY_ENERGY_AFTER] - outcome[MB_XY_ENERGY_BEFORE]);
    return (kinetic + mb_xy_motion_of(state)->beta * energy) / MB_XY_UNIT;
}

/* The stiffest mode has the frequency √(8β), and leapfrog is stable up to 2 over that. */
double mb_xy_largest_step(const mb_xy *model, double beta)
{
    return 1 / sqrt(fmax(2 * beta, 1)) / (1 + model->jitter);
}

bool mb_xy_check_step(const mb_xy *model, double beta, mb_error *error)
{
    double largest = mb_xy_largest_step(model, beta);
    return isnan(model->step_size) || model->step_size <= largest ||
           mb_refuse(error,
                     "step_size" MB_CAUSE "at beta = %g and this jitter, the limit for stable "
                     "trajectories is %g" MB_REMEDY "Use no more, or auto",
                     beta, floor(1e4 * largest) / 1e4);
}

mb_xy_motion mb_xy_first_motion(const mb_xy *model, double beta)
{
    double step = model->step_size;
    if (isnan(step))
        step = FIRST_STEP / sqrt(fmax(beta * (double)model->L, 0.25));
    return (mb_xy_motion){beta, fmin(step, mb_xy_largest_step(model, beta)), MB_XY_METROPOLIS};
}

/* Multiples of the golden ratio spread evenly, and never repeat. */
double mb_xy_jittered(const mb_xy *model, const mb_xy_motion *motion, uint64_t step)
{
    double spread = (double)(int64_t)(step * UINT64_C(0x9E3779B97F4A7C15)) * 0x1p-63;
    return motion->step_size * (1 + model->jitter * spread);
}

int64_t mb_xy_min_margin(const mb_xy_motion *motion, bool in_turn)
{
    if (motion->rule == MB_XY_METROPOLIS)
        return 0;
    return motion->rule == MB_XY_SCRIPTED && in_turn ? INT64_MAX : INT64_MIN;
}
