/* Iterates the multicanonical weights until they will do for production, or until the histogram is
 * flat. */
#include "physics/density_of_states/flatness.h"
#include "physics/density_of_states/transition_matrix.h"
#include "physics/methods/multicanonical/private.h"

#include <math.h>
#include <string.h>

enum { DEFAULT_ITERATIONS = 100 };

/* Walkers that have just arrived in a bin are not typical of it. So each iteration is longer than
 * the last, and the counts before it lose weight. */
static const double growth = 1.3;
static const double fading = 0.5;
static const double stiffness = 20;
static const double jagged_stiffness = 0.02;

/* Weights will do for production if the histogram's Kullback-Leibler divergence from its aim, and
 * the change that the counts call for, are within these. The transition counts get that far long
 * before the histogram of a few walkers is flat in every bin. */
static const double rough_kullback = 0.05;
static const double rough_change = 0.7;

/* With `production: 0`, the weights are the result. */
bool mb_muca_iterates_briefly(const mb_muca_values *settings)
{
    return settings->method == MB_BY_TRANSITIONS && isnan(settings->flatness) &&
           settings->production != 0;
}

double mb_muca_flatness(const mb_muca_values *settings)
{
    return isnan(settings->flatness) ? MB_MUCA_FLATNESS : settings->flatness;
}

static double visits(const mb_muca *self, size_t bin)
{
    return self->model.visits ? self->model.visits(&self->model, bin) : 1;
}

/* How far a histogram is from the visits that the model asks for. */
static mb_flatness compare_visits(const mb_muca *self, const uint64_t *histogram)
{
    const mb_spectrum *spectrum = &self->model.spectrum;
    g_autofree uint64_t *levelled = g_new(uint64_t, spectrum->bins);
    for (size_t bin = 0; bin < spectrum->bins; bin++)
        levelled[bin] = (uint64_t)ceil((double)histogram[bin] / visits(self, bin));
    return mb_flatness_of(spectrum, levelled);
}

/* Beyond this length, more steps cannot be what a histogram lacks for being flat. */
static double longest_iteration(const mb_muca *self)
{
    double flatness = mb_muca_flatness(self->settings);
    double relaxations = 40 / (flatness * flatness * (double)self->groups.walkers);
    return self->model.relaxation * fmax(2, relaxations);
}

static void plan_transitions(mb_muca *self, bool first)
{
    mb_cudamuca_schedule *schedule = &self->progress->schedule;
    const mb_spectrum *spectrum = &self->model.spectrum;
    schedule->thermalisation = 0;
    if (!first) {
        schedule->run = fmin(growth * schedule->run, longest_iteration(self));
    } else if (self->progress->given_weights) {
        /* Short iterations would replace good weights with rough ones. */
        schedule->thermalisation = (uint64_t)(self->model.relaxation / 2);
        schedule->run = longest_iteration(self) / 8;
    } else {
        /* About a visit per bin, so that the weights hold the walkers before they run downhill. */
        schedule->run = fmax(1, (double)spectrum->bins / (double)self->groups.walkers);
    }
    schedule->steps = (uint64_t)schedule->run + 1;
}

static void weights_from_transitions(mb_muca *self, double *ln_w)
{
    const mb_spectrum *spectrum = &self->model.spectrum;
    size_t cells = mb_muca_group_cells(self);
    g_auto(mb_muca_sample) sample = mb_muca_sample_of(self, self->model.tally, NULL);
    for (size_t cell = 0; cell < cells; cell++)
        self->faded[cell] = fading * self->faded[cell] + sample.total[cell];
    /* Short iterations have too few counts to do without the prior. */
    bool weak_prior =
        self->model.jagged && self->progress->schedule.run >= self->model.relaxation / 16;
    mb_ln_g_from_transitions(spectrum, self->faded, weak_prior ? jagged_stiffness : stiffness,
                             ln_w);
    for (size_t bin = 0; bin < spectrum->bins; bin++)
        if (spectrum->open[bin])
            ln_w[bin] = log(visits(self, bin)) - ln_w[bin];
}

static mb_segment measure(mb_muca *self, unsigned load)
{
    self->progress->phase = MB_ITERATING;
    return (mb_segment){self->progress->schedule.steps, load | MB_TALLY, MB_TALLY};
}

/* `histogram` is that of the last iteration, or NULL. */
static mb_segment begin_iteration(mb_muca *self, const uint64_t *histogram)
{
    mb_muca_progress *progress = self->progress;
    const mb_muca_model *model = &self->model;
    if (self->cudamuca) {
        mb_cudamuca_plan(&progress->schedule, &model->spectrum, self->groups.walkers, histogram);
        model->restart_stream(model, 0, (uint32_t)progress->iterations);
    } else {
        plan_transitions(self, !histogram);
    }
    model->set_weights(model, self->ln_w, self->cudamuca);
    unsigned load = histogram ? MB_SHARED : MB_EVERYTHING;
    if (progress->schedule.thermalisation == 0)
        return measure(self, load);
    progress->phase = MB_SETTLING;
    return (mb_segment){progress->schedule.thermalisation, load, 0};
}

/* The most by which other weights would change the ratio of two bins' visits, as a logarithm. */
static double largest_change(const mb_muca *self, const double *ln_w)
{
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t bin = 0; bin < self->model.spectrum.bins; bin++) {
        if (self->model.spectrum.open[bin]) {
            low = fmin(low, ln_w[bin] - self->ln_w[bin]);
            high = fmax(high, ln_w[bin] - self->ln_w[bin]);
        }
    }
    return high - low;
}

static bool weights_will_do(const mb_muca *self, const uint64_t *histogram, const double *next_ln_w)
{
    /* Walkers start evenly spread, so the first histograms are flat whatever the weights. */
    if ((double)self->progress->schedule.steps < self->model.relaxation / 8)
        return false;
    const mb_flatness flatness = compare_visits(self, histogram);
    if (flatness.deviation <= mb_muca_flatness(self->settings))
        return true;
    return mb_muca_iterates_briefly(self->settings) && flatness.unvisited == 0 &&
           flatness.kullback <= rough_kullback && largest_change(self, next_ln_w) <= rough_change;
}

/* These return whether the iteration has converged. The weights then stay as they are, and so does
 * the walkers' progress toward equilibrium. */
static bool update_from_transitions(mb_muca *self, const uint64_t *histogram)
{
    const size_t bytes = self->model.spectrum.bins * sizeof(double);
    g_autofree double *next_ln_w = memcpy(g_malloc(bytes), self->ln_w, bytes);
    weights_from_transitions(self, next_ln_w);
    if (weights_will_do(self, histogram, next_ln_w))
        return true;
    memcpy(self->ln_w, next_ln_w, bytes);
    return false;
}

static bool update_as_cudamuca(mb_muca *self, const uint64_t *histogram)
{
    const mb_spectrum *spectrum = &self->model.spectrum;
    const mb_flatness flatness = mb_flatness_of(spectrum, histogram);
    if (flatness.unvisited == 0 && flatness.kullback < MB_CUDAMUCA_FLAT)
        return true;
    mb_cudamuca_update(spectrum, histogram, self->settings->extrapolate, self->ln_w);
    return false;
}

static uint64_t most_iterations(const mb_muca *self)
{
    uint64_t given = self->settings->max_iterations;
    return given ? given : self->cudamuca ? MB_CUDAMUCA_ITERATIONS : DEFAULT_ITERATIONS;
}

static mb_segment iterate_again(mb_muca *self)
{
    const uint64_t made = self->progress->iterations;
    if (made >= most_iterations(self))
        return (mb_segment){0};
    return begin_iteration(self, mb_muca_record_at(self, made - 1).histogram);
}

static void take_in_iteration(mb_muca *self, const uint64_t *histogram)
{
    self->progress->iterations++;
    self->progress->converged = self->cudamuca ? update_as_cudamuca(self, histogram)
                                               : update_from_transitions(self, histogram);
}

static mb_segment end_iteration(mb_muca *self)
{
    take_in_iteration(self, mb_muca_record_tally(self).histogram);
    return self->progress->converged ? mb_muca_begin_production(self) : iterate_again(self);
}

bool mb_muca_restore_iteration(void *method, const double *ln_w, const uint64_t *histogram)
{
    mb_muca *self = method;
    mb_muca_progress *progress = self->progress;
    const mb_muca_model *model = &self->model;
    const uint64_t made = progress->iterations;
    mb_cudamuca_plan(&progress->schedule, &model->spectrum, self->groups.walkers,
                     made ? mb_muca_record_at(self, made - 1).histogram : NULL);
    if (progress->converged || mb_muca_steps_in(self, histogram) != progress->schedule.steps)
        return false;
    if (made == 0)
        model->spread(model);
    for (size_t bin = 0; bin < model->spectrum.bins; bin++)
        self->ln_w[bin] = model->spectrum.open[bin] ? ln_w[bin] : -INFINITY;
    model->set_weights(model, self->ln_w, true);
    take_in_iteration(self, mb_muca_record_histogram(self, histogram).histogram);
    progress->phase = MB_IDLE;
    return true;
}

mb_segment mb_muca_iterate(mb_muca *self)
{
    const mb_muca_model *model = &self->model;
    if (self->progress->phase == MB_UNSTARTED) {
        (self->cudamuca && !mb_muca_windowed(self) ? model->randomise : model->spread)(model);
        return begin_iteration(self, NULL);
    }
    if (self->progress->phase == MB_ITERATING)
        return end_iteration(self);
    if (self->progress->phase == MB_IDLE)
        return iterate_again(self);
    /* cudamuca drops what is left of a block of four random words when it starts to measure. */
    model->state->step = (model->state->step + 3) / 4 * 4;
    return measure(self, MB_SHARED);
}
