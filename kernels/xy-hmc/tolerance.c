/* Compares a device's rounded XY trajectories with the reference's, within a tolerance. README.md
 * derives the bounds. */
#include "kernels/xy-hmc/model.h"

#include <inttypes.h>
#include <math.h>

static const double LARGEST_DRAW = 6.7; /* √(−2 ln 2⁻³²) */

/* Trajectories are chaotic, so these are short: the stiffest mode turns by one radian. The kernels
 * have no branch that depends on angles or on the motion, so their speed is the same. */
void mb_xy_typical(const mb_problem *problem, mb_state *state)
{
    const mb_xy *model = problem->values;
    double beta = fmax(model->beta, 1);
    double step = 1 / (sqrt(8 * beta) * model->leaps * (1 + model->jitter));
    *mb_xy_motion_of(state) = (mb_xy_motion){beta, step, MB_XY_SCRIPTED};
    mb_xy_start(model, state, false);
}

/* The errors of an angle and of a momentum follow the trajectory, each at its worst. */
mb_xy_tolerance mb_xy_tolerance_of(const mb_xy *model, const mb_xy_motion *motion)
{
    const double u = model->precision.roundoff;
    const double bit = ldexp(1, -8 * (int)model->precision.bytes);
    const double step = motion->step_size * (1 + model->jitter);
    const double fastest = LARGEST_DRAW + 4 * motion->beta * step * model->leaps;
    const double of_sine = model->precision.kind == MB_FAST ? MB_NATIVE_ERROR : 16 * u;
    const double per_kick = ldexp(bit, MB_XY_MOMENTUM_BITS) + 4 * 0x1p-53 * fastest;
    const double per_drift =
        2 * G_PI * ldexp(bit, MB_XY_DRIFT_BITS) + 3 * u * step * fastest + 8 * 0x1p-53;
    const double of_draw = 32 * u * LARGEST_DRAW + per_kick;

    double angle = 0;
    double momentum = 0;
    double kept = 0; /* one of the steps is rejected */
    for (unsigned i = 0; i < MB_XY_VERIFIED_STEPS; i++) {
        kept = angle;
        momentum = of_draw;
        for (unsigned leap = 0; leap <= model->leaps; leap++) {
            momentum += step * motion->beta * (8 * angle + 4 * of_sine + 20 * u) + per_kick;
            angle += leap < model->leaps ? step * momentum + per_drift : 0;
        }
    }
    const double unit = 2.0 / MB_XY_UNIT;
    return (mb_xy_tolerance){.angle = kept,
                             .sum = 40 * u + unit,
                             .energy = 4 * angle + 40 * u + unit,
                             .kinetic = fastest * momentum + unit,
                             .drawn = LARGEST_DRAW * of_draw + unit};
}

static double apart(const mb_state *expected, const mb_state *got, size_t site)
{
    const uint64_t *want = mb_data(expected, MB_XY_ANGLES_FIELD);
    const uint64_t *have = mb_data(got, MB_XY_ANGLES_FIELD);
    return fabs(mb_xy_radians(have[site] - want[site]));
}

/* The site, counted through all walkers, whose angles differ most. */
static size_t worst_site(const mb_state *expected, const mb_state *got)
{
    const mb_field *field = &expected->fields[MB_XY_ANGLES_FIELD];
    const uint64_t *want = field->data;
    const uint64_t *have = mb_data(got, MB_XY_ANGLES_FIELD);
    size_t worst = 0;
    uint64_t largest = 0;
    for (size_t site = 0; site < field->count; site++) {
        uint64_t gap = MIN(have[site] - want[site], want[site] - have[site]);
        worst = gap > largest ? site : worst;
        largest = MAX(largest, gap);
    }
    return worst;
}

double mb_xy_deviation(const mb_state *expected, const mb_state *got)
{
    return apart(expected, got, worst_site(expected, got));
}

static bool within(const char *name, int64_t have, int64_t want, double allowed, mb_error *error)
{
    return fabs((double)have - (double)want) <= allowed * MB_XY_UNIT ||
           mb_fail(error, "%s is %.9g, and should be within %.3g of %.9g", name,
                   (double)have / MB_XY_UNIT, allowed, (double)want / MB_XY_UNIT);
}

static bool sums_agree(const mb_xy *model, const mb_xy_tolerance *bound, const mb_state *got,
                       size_t index, mb_error *error)
{
    static const char *const names[MB_XY_SUMS] = {"the energy", "M_x", "M_y", "the current along x",
                                                  "the current along y"};
    const uint64_t *angles = mb_data(got, MB_XY_ANGLES_FIELD);
    int64_t own[MB_XY_SUMS];
    mb_xy_measure(model, angles + model->sites * index, own);
    for (size_t k = 0; k < MB_XY_SUMS; k++)
        if (!within(names[k], mb_xy_sums(got, index)[k], own[k], bound->sum * (double)model->sites,
                    error))
            return false;
    return true;
}

/* The margin is compared with the device's own ΔH, and its energy with its own sums. */
static bool outcomes_agree(const mb_xy *model, const mb_xy_tolerance *bound,
                           const mb_state *expected, const mb_state *got, size_t index,
                           mb_error *error)
{
    const int64_t *want = mb_xy_outcome(expected, index);
    const int64_t *have = mb_xy_outcome(got, index);
    if (have[MB_XY_MOVED] != want[MB_XY_MOVED])
        return mb_fail(error, "the last verdict is not the reference's");
    const struct {
        const char *name;
        double allowed;
    } ends[MB_XY_ENDS] = {
        [MB_XY_KINETIC_BEFORE] = {"the first kinetic energy", bound->drawn},
        [MB_XY_ENERGY_BEFORE] = {"the first energy", bound->energy},
        [MB_XY_KINETIC_AFTER] = {"the last kinetic energy", bound->kinetic},
        [MB_XY_ENERGY_AFTER] = {"the last energy", bound->energy},
    };
    for (size_t k = 0; k < MB_XY_ENDS; k++)
        if (!within(ends[k].name, have[k], want[k], ends[k].allowed * (double)model->sites, error))
            return false;

    double shift = mb_xy_delta_h(expected, index) - mb_xy_delta_h(got, index);
    double terms = (fabs((double)(have[MB_XY_KINETIC_AFTER] - have[MB_XY_KINETIC_BEFORE])) +
                    fabs((double)want[MB_XY_MARGIN])) /
                       MB_XY_UNIT +
                   fabs(mb_xy_delta_h(got, index)) + LARGEST_DRAW * LARGEST_DRAW / 2;
    return within("the energy of the end that was kept",
                  have[have[MB_XY_MOVED] ? MB_XY_ENERGY_AFTER : MB_XY_ENERGY_BEFORE],
                  mb_xy_sums(got, index)[MB_XY_ENERGY], 0, error) &&
           within("the margin", have[MB_XY_MARGIN],
                  want[MB_XY_MARGIN] + llround(shift * MB_XY_UNIT),
                  16 * model->precision.roundoff * terms + 3.0 / MB_XY_UNIT, error);
}

/* A summary alone is compared only with a variant that has so far given the reference's bits. */
bool mb_xy_agree(const mb_problem *problem, const mb_state *expected, const mb_state *got,
                 unsigned roles, mb_error *error)
{
    if (!(roles & MB_LATTICE))
        return mb_state_equal(expected, got, roles, error);
    if (!mb_state_equal(expected, got, roles & MB_TALLY, error))
        return false;
    const mb_xy *model = problem->values;
    const mb_xy_tolerance bound = mb_xy_tolerance_of(model, mb_xy_motion_of(expected));
    const size_t site = worst_site(expected, got);
    if (apart(expected, got, site) > bound.angle)
        return mb_fail(error,
                       "walker %" PRIu64 ": angle %zu lies %.3g from the reference's, and the "
                       "tolerance is %.3g",
                       expected->first + site / model->sites, site % model->sites,
                       apart(expected, got, site), bound.angle);
    for (size_t w = 0; (roles & MB_SUMMARY) && w < got->walkers; w++)
        if (!sums_agree(model, &bound, got, w, error) ||
            !outcomes_agree(model, &bound, expected, got, w, error))
            return mb_error_prefix(error, "walker %" PRIu64 ": ", got->first + w);
    return true;
}
