/* With n_t measurements at each β_t, and H(E) of them at the energy E,
 *
 *     g(E) = H(E) / Σ_t n_t exp(f_t − β_t E),   where   exp(−f_t) = Σ_E g(E) exp(−β_t E).
 *
 * Repeating these two steps takes a time that grows with the square of the number of temperatures.
 * But the f_t minimise a convex function, so Newton's method finds them in a few steps. */
#include "physics/reweighting/multiple_histograms.h"

#include "physics/statistics/least_squares.h"

#include <math.h>

enum { MOST_STEPS = 200 };
static const double SOLVED = 1e-6; /* above the rounding of βE on the largest lattices */
static const double LARGEST_STEP = 1;
static const double NEGLIGIBLE = 40; /* in the logarithm of a term of the denominator */
static const double FARTHEST = 3;    /* beyond the last temperature, in units of 1 / spread */

/* The series whose terms count in a level's denominator. */
typedef struct {
    size_t first, end;
} span;

typedef struct {
    const mb_series *series;
    size_t count;
    mb_histograms histograms;
    double *f, *ln_totals, *shares;
    double *hessian; /* its Cholesky factor */
    span *spans;
} equations;

static double *level_count(const equations *self, size_t sample, size_t level)
{
    const mb_sampled_density *density = self->histograms.density;
    return density->cells + (sample * density->levels + level) * density->columns + MB_LEVEL_LN_G;
}

static double ln_term(const equations *self, size_t t, size_t level)
{
    return self->ln_totals[t] + self->f[t] -
           self->series[t].beta * self->histograms.density->energies[level];
}

/* Returns its logarithm, and sets each series' share of it. */
static double denominator(const equations *self, size_t level)
{
    const span terms = self->spans[level];
    double largest = -INFINITY, sum = 0;
    for (size_t t = terms.first; t < terms.end; t++)
        largest = fmax(largest, ln_term(self, t, level));
    for (size_t t = terms.first; t < terms.end; t++)
        sum += self->shares[t] = exp(ln_term(self, t, level) - largest);
    for (size_t t = terms.first; t < terms.end; t++)
        self->shares[t] /= sum;
    return largest + log(sum);
}

static void choose_sample(const equations *self, size_t sample)
{
    for (size_t t = 0; t < self->count; t++)
        self->ln_totals[t] = log(self->histograms.totals[sample * self->count + t]);
}

/* The first f come from integrating the mean energy. */
static void begin(const equations *self)
{
    const mb_series *series = self->series;
    for (size_t t = 1; t < self->count; t++)
        self->f[t] = self->f[t - 1] + (series[t].beta - series[t - 1].beta) *
                                          (series[t].mean + series[t - 1].mean) / 2;
    choose_sample(self, 0);
    for (size_t level = 0; level < self->histograms.density->levels; level++) {
        span *terms = &self->spans[level];
        *terms = (span){0, self->count};
        const double least = denominator(self, level) - NEGLIGIBLE;
        while (ln_term(self, terms->first, level) < least)
            terms->first++;
        while (ln_term(self, terms->end - 1, level) < least)
            terms->end--;
    }
}

/* A constant may be added to all f, so the first is held in place. */
static bool factor_hessian(const equations *self)
{
    const size_t n = self->count;
    for (size_t i = 0; i < n * n; i++)
        self->hessian[i] = i == 0 ? self->histograms.totals[0] : 0;
    for (size_t level = 0; level < self->histograms.density->levels; level++) {
        denominator(self, level);
        for (size_t t = self->spans[level].first; t < self->spans[level].end; t++)
            for (size_t s = self->spans[level].first; s <= t; s++)
                self->hessian[t * n + s] +=
                    *level_count(self, 0, level) * self->shares[t] * ((s == t) - self->shares[s]);
    }
    return mb_cholesky(self->hessian, n);
}

/* Returns the largest change that it asked for. */
static double newton_step(const equations *self, size_t sample)
{
    g_autofree double *step = g_new(double, self->count);
    for (size_t t = 0; t < self->count; t++)
        step[t] = self->histograms.totals[sample * self->count + t];
    for (size_t level = 0; level < self->histograms.density->levels; level++) {
        denominator(self, level);
        for (size_t t = self->spans[level].first; t < self->spans[level].end; t++)
            step[t] -= *level_count(self, sample, level) * self->shares[t];
    }
    mb_cholesky_solve(self->hessian, self->count, step);
    double largest = 0;
    for (size_t t = 0; t < self->count; t++)
        largest = isnan(step[t]) ? INFINITY : fmax(largest, fabs(step[t]));
    for (size_t t = 0; t < self->count; t++)
        self->f[t] += step[t] * fmin(1, LARGEST_STEP / largest);
    return largest;
}

/* Turns the sample's counts into ln g. The other samples are so near the first that its Hessian
 * serves them too. */
static bool solve(const equations *self, size_t sample)
{
    choose_sample(self, sample);
    double change = self->count > 1 ? INFINITY : 0;
    for (int step = 0; step < MOST_STEPS && change > SOLVED; step++) {
        if (sample == 0 && !factor_hessian(self))
            return false;
        change = newton_step(self, sample);
    }
    for (size_t level = 0; level < self->histograms.density->levels; level++) {
        double *count = level_count(self, sample, level);
        *count = log(*count) - denominator(self, level);
    }
    return change <= SOLVED;
}

static mb_sampled_density *density_of(const mb_series *series, size_t count, mb_series_shape shape)
{
    const mb_histograms histograms = mb_histograms_of(series, count, shape);
    g_autoptr(mb_sampled_density) density = histograms.density;
    G_GNUC_UNUSED g_autofree double *totals = histograms.totals;
    g_autofree double *room = g_new0(double, (count * (3 + count)));
    g_autofree span *spans = g_new(span, density->levels);
    const equations self = {
        series, count, histograms, room, room + count, room + 2 * count, room + 3 * count, spans};
    begin(&self);
    for (size_t sample = 0; sample <= density->groups; sample++)
        if (!solve(&self, sample))
            return NULL;
    return g_steal_pointer(&density);
}

static int by_beta(const void *left, const void *right)
{
    const double a = ((const mb_series *)left)->beta, b = ((const mb_series *)right)->beta;
    return (a > b) - (a < b);
}

/* How far the temperature at the end of a run reaches towards `next`, which may be NULL. */
static double reach(const mb_series *end, const mb_series *next)
{
    return fmin(FARTHEST / end->spread, next ? fabs(next->beta - end->beta) / 2 : INFINITY);
}

GPtrArray *mb_reweight_series(GArray *series, mb_series_shape shape, bool extrapolate)
{
    for (guint t = series->len; t-- > 0;) {
        if (!(g_array_index(series, mb_series, t).spread > 0))
            g_array_remove_index(series, t);
    }
    g_array_sort(series, by_beta);
    const mb_series *all = (const mb_series *)(void *)series->data;
    GPtrArray *densities = g_ptr_array_new_with_free_func((GDestroyNotify)mb_sampled_density_free);
    for (size_t first = 0, end = 1; first < series->len; first = end++) {
        while (end < series->len && mb_series_overlap(&all[end - 1], &all[end], shape))
            end++;
        mb_sampled_density *density = density_of(all + first, end - first, shape);
        if (!density)
            continue;
        const double before = reach(&all[first], first > 0 ? &all[first - 1] : NULL);
        const double after = reach(&all[end - 1], end < series->len ? &all[end] : NULL);
        density->first_beta = fmax(all[first].beta - (extrapolate ? before : 0), 0);
        density->last_beta = all[end - 1].beta + (extrapolate ? after : 0);
        g_ptr_array_add(densities, density);
    }
    return densities;
}
