/* A feature is the zero of a function of β. If a jackknife sample shifts that function by d, it
 * shifts the zero by −d over the function's slope. */
#include "physics/finite_size/features.h"

#include <math.h>

static const double CLEAR = 3, APART = 2; /* errors */
enum { MOST_STEPS = 30 };

static const mb_feature none = {{.value = NAN}, {.value = NAN}};

/* The function and its slope at one β, with what the feature's value would be there. */
typedef struct {
    mb_propagated function, value;
    double slope, value_slope;
} local;

typedef local local_at(const void *data, double beta);

/* Newton's method, kept between two β, at the lower of which the function is negative. */
static mb_feature find_zero(local_at *at, const void *data, double low, double high)
{
    const double precision = 1e-7 * (high - low);
    double beta = (low + high) / 2;
    local here = at(data, beta);
    for (int step = 0; step < MOST_STEPS; step++) {
        *(here.function.value < 0 ? &low : &high) = beta;
        const double next = beta - here.function.value / here.slope;
        if (isnan(next) || fabs(next - beta) < precision)
            break;
        beta = next > low && next < high ? next : (low + high) / 2;
        here = at(data, beta);
    }
    if (!(here.slope > 0) || isnan(mb_propagated_error(&here.function)))
        return none;
    const mb_propagated shift = mb_function_of(&here.function, 0, -1 / here.slope);
    return (mb_feature){mb_function_of(&shift, beta, 1),
                        mb_combined(1, &here.value, here.value_slope, &shift)};
}

typedef struct {
    const mb_curves *curves;
    mb_observable observable;
    double step; /* of the finite differences */
} peak_search;

static local descent_at(const void *data, double beta)
{
    const peak_search *self = data;
    mb_propagated y[3];
    for (int i = 0; i < 3; i++)
        y[i] = mb_curves_at(self->curves, beta + (i - 1) * self->step).of[self->observable];
    return (local){mb_combined(0.5 / self->step, &y[0], -0.5 / self->step, &y[2]), y[1],
                   .slope = (2 * y[1].value - y[0].value - y[2].value) / pow(self->step, 2)};
}

static const mb_propagated *height(const peak_search *self, size_t index)
{
    return &mb_curves_point(self->curves, index)->at.of[self->observable];
}

static bool joined(const peak_search *self, size_t a, size_t b)
{
    return b < self->curves->points->len && !isnan(height(self, b)->value) &&
           mb_curves_point(self->curves, a)->stretch == mb_curves_point(self->curves, b)->stretch;
}

static bool falls_clearly(const peak_search *self, size_t top, size_t direction)
{
    for (size_t i = top + direction; joined(self, top, i); i += direction) {
        const mb_propagated fall = mb_combined(1, height(self, top), -1, height(self, i));
        if (mb_significance(&fall) > CLEAR)
            return true;
    }
    return false;
}

/* How far from the peak, which lies beside `top`, the curve is as high within the errors. */
static double plateau(const peak_search *self, const mb_feature *peak, size_t top, size_t direction)
{
    const double usual = G_SQRT2 * mb_propagated_error(&peak->value);
    double farthest = 0;
    for (size_t i = top + direction; joined(self, top, i); i += direction) {
        const mb_propagated fall = mb_combined(1, &peak->value, -1, height(self, i));
        if (mb_significance(&fall) > 2 * CLEAR)
            break;
        if (fall.value < APART * fmin(mb_propagated_error(&fall), usual))
            farthest = fabs(mb_curves_point(self->curves, i)->at.beta - peak->beta.value);
    }
    return farthest;
}

mb_feature mb_find_peak(const mb_curves *curves, mb_observable observable)
{
    const size_t up = 1, down = (size_t)-1;
    peak_search self = {curves, observable, 0};
    size_t top = 0;
    double highest = -INFINITY;
    /* Far from the transition, noise alone can be higher than the peak. */
    for (size_t i = 0; i < curves->points->len; i++) {
        const double surely =
            height(&self, i)->value - CLEAR * mb_propagated_error(height(&self, i));
        top = surely > highest ? i : top;
        highest = fmax(highest, surely);
    }
    if (!(highest > 0))
        return none;
    for (int side = 0; side < 2; side++) {
        const size_t direction = side ? up : down;
        while (joined(&self, top, top + direction) &&
               height(&self, top + direction)->value > height(&self, top)->value)
            top += direction;
    }
    if (!falls_clearly(&self, top, down) || !falls_clearly(&self, top, up))
        return none;
    const double low = mb_curves_point(curves, top - 1)->at.beta;
    const double high = mb_curves_point(curves, top + 1)->at.beta;
    self.step = 1e-2 * (high - low);
    mb_feature peak = find_zero(descent_at, &self, low, high);
    /* Noise gives a broad peak several summits, each of which looks sharp. A parabola, in contrast,
     * has fallen by k errors at 2k errors from its place. */
    const double flat = fmax(plateau(&self, &peak, top, down), plateau(&self, &peak, top, up));
    const double too_small = flat / (2 * APART * mb_propagated_error(&peak.beta));
    peak.beta = mb_function_of(&peak.beta, peak.beta.value, fmax(too_small, 1));
    return peak;
}

static local lead_at(const void *data, double beta)
{
    const mb_curves *const *pair = data;
    const mb_reweighted a = mb_curves_at(pair[0], beta), b = mb_curves_at(pair[1], beta);
    const double slope = a.of[MB_OBS_BINDER_DERIVATIVE].value;
    return (local){mb_combined(-1, &a.of[MB_OBS_BINDER], 1, &b.of[MB_OBS_BINDER]),
                   a.of[MB_OBS_BINDER], b.of[MB_OBS_BINDER_DERIVATIVE].value - slope, slope};
}

/* Far from the transition the two curves run together, and noise makes them cross. So the lead must
 * be clearly negative before a crossing, and clearly positive after it. */
mb_feature mb_find_crossing(const mb_curves *smaller, const mb_curves *larger)
{
    const mb_curves *pair[] = {smaller, larger};
    mb_feature best = none;
    double steepest = 0, behind = NAN; /* the last β at which the lead was clearly negative */
    for (size_t i = 0; i < larger->points->len; i++) {
        const mb_traced_point *point = mb_curves_point(larger, i);
        const local here = lead_at(pair, point->at.beta);
        const double lead = mb_significance(&here.function);
        if (isnan(here.function.value) || point->stretch == i)
            behind = NAN;
        if (lead < -APART)
            behind = point->at.beta;
        if (isnan(behind) || !(lead > APART))
            continue;
        const mb_feature found = find_zero(lead_at, pair, behind, point->at.beta);
        const mb_propagated slope =
            mb_curves_at(larger, found.beta.value).of[MB_OBS_BINDER_DERIVATIVE];
        if (mb_significance(&slope) > CLEAR && slope.value > steepest) {
            steepest = slope.value;
            best = found;
        }
        behind = NAN;
    }
    return best;
}
