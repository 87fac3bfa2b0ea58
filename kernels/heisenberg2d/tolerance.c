/* Compares a device's rounded Heisenberg spins with the reference's, within a tolerance. A *near
 * tie* is a decision so close that rounding may reverse it. README.md derives the bounds. */
#include "kernels/heisenberg2d/model.h"

#include <inttypes.h>
#include <math.h>

static const double HOT_BETA = 1.0 / 32;   /* at which near ties fade faster than they spread */
static const double MOST_NEAR_TIES = 0.75; /* of the sites, for a comparison to count */
static const float WIDEST_BOUND = 32;      /* in tolerances, of a spin that no near tie affects */

/* Whether near ties are so rare that their effects cannot cover the lattice during a check. */
static bool near_ties_stay_rare(const mb_heisenberg *model)
{
    static const size_t smallest[] = {[MB_DOUBLE] = 4, [MB_SINGLE] = 16, [MB_FAST] = 64};
    return model->hits == 1 && model->L >= smallest[model->precision.kind];
}

/* The kernel has no branch that depends on spins or on β, so any state is typical of its speed. */
void mb_heisenberg_typical(const mb_problem *problem, mb_state *state)
{
    const mb_heisenberg *model = problem->values;
    mb_heisenberg_start(model, state, false);
    mb_heisenberg_schedule_of(state)->scripted = true;
    *mb_heisenberg_beta(state) = near_ties_stay_rare(model) ? MAX(model->beta, HOT_BETA) : HOT_BETA;
}

static double distance(const double *a, const double *b)
{
    double square = 0;
    for (size_t axis = 0; axis < 3; axis++)
        square += (a[axis] - b[axis]) * (a[axis] - b[axis]);
    return sqrt(square);
}

double mb_heisenberg_near_ties(const mb_state *expected)
{
    const mb_field *bounds = &expected->fields[MB_HEISENBERG_BOUNDS];
    size_t affected = 0;
    for (size_t site = 0; site < bounds->count; site++)
        affected += ((const float *)bounds->data)[site] > WIDEST_BOUND;
    return (double)affected / (double)bounds->count;
}

double mb_heisenberg_deviation(const mb_state *expected, const mb_state *got)
{
    const mb_field *bounds = &expected->fields[MB_HEISENBERG_BOUNDS];
    const double *want = mb_data(expected, MB_HEISENBERG_SPINS);
    const double *have = mb_data(got, MB_HEISENBERG_SPINS);
    double largest = 0;
    for (size_t site = 0; site < bounds->count; site++)
        if (((const float *)bounds->data)[site] <= WIDEST_BOUND)
            largest = fmax(largest, distance(&want[3 * site], &have[3 * site]));
    return largest;
}

/* The comparisons are worded so that NaN fails. */
static bool spin_agrees(const mb_heisenberg *model, const double *want, const double *have,
                        double bound, mb_error *error)
{
    static const double origin[3] = {0};
    const double length_error = fabs(distance(have, origin) - 1);
    if (!(length_error <= model->rounding))
        return mb_fail(error, "%.3g from the unit sphere, and the tolerance is %.3g", length_error,
                       model->rounding);
    const double allowed = bound * model->tolerance + model->precision.roundoff;
    return distance(have, want) <= allowed ||
           mb_fail(error, "%.3g from the reference's, and the tolerance is %.3g",
                   distance(have, want), allowed);
}

static bool spins_agree(const mb_heisenberg *model, const mb_state *expected, const mb_state *got,
                        mb_error *error)
{
    const float *bounds = mb_data(expected, MB_HEISENBERG_BOUNDS);
    const double *want = mb_data(expected, MB_HEISENBERG_SPINS);
    const double *have = mb_data(got, MB_HEISENBERG_SPINS);
    for (size_t site = 0; site < expected->walkers * model->sites; site++)
        if (!spin_agrees(model, &want[3 * site], &have[3 * site], bounds[site], error))
            return mb_error_prefix(error, "walker %" PRIu64 ": spin %zu lies ",
                                   expected->first + site / model->sites, site % model->sites);
    const double near_ties = mb_heisenberg_near_ties(expected);
    return near_ties <= MOST_NEAR_TIES ||
           mb_fail(error,
                   "near ties affect %.0f%% of the spins, so the check proves nothing" MB_REMEDY
                   "Use another seed",
                   100 * near_ties);
}

/* Sums are compared with those of the device's own spins, so near ties do not matter. */
static bool sums_agree(const mb_heisenberg *model, const mb_state *got, mb_error *error)
{
    static const char *const names[MB_SUMS] = {"m_x", "m_y", "m_z", "the energy per site"};
    const double *spins = mb_data(got, MB_HEISENBERG_SPINS);
    const double allowed = model->rounding + 1 / MB_SUM_UNIT;
    for (size_t w = 0; w < got->walkers; w++) {
        double totals[MB_SUMS];
        double means[MB_SUMS];
        mb_heisenberg_totals(model, spins + 3 * model->sites * w, totals);
        mb_heisenberg_means(model, got, w, means);
        for (size_t k = 0; k < MB_SUMS; k++)
            if (!(fabs(means[k] - totals[k] / (double)model->sites) <= allowed))
                return mb_fail(error, "walker %" PRIu64 ": %s is %.10f, and its spins give %.10f",
                               got->first + w, names[k], means[k],
                               totals[k] / (double)model->sites);
    }
    return true;
}

/* A summary alone is compared only with a variant that has so far given the reference's bits. */
bool mb_heisenberg_agree(const mb_problem *problem, const mb_state *expected, const mb_state *got,
                         unsigned roles, mb_error *error)
{
    const mb_heisenberg *model = problem->values;
    if (!(roles & MB_LATTICE))
        return mb_state_equal(expected, got, roles, error);
    return mb_state_equal(expected, got, roles & MB_TALLY, error) &&
           spins_agree(model, expected, got, error) &&
           (!(roles & MB_SUMMARY) || sums_agree(model, got, error));
}
