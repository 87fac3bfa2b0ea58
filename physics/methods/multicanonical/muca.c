/* The multicanonical method's settings, its arrays, and the order of its phases. */
#include "physics/density_of_states/weights_file.h"
#include "physics/methods/multicanonical/private.h"

#include <inttypes.h>
#include <math.h>

enum { FEWEST_BINS = 8 };

const mb_setting mb_muca_settings[] = {
    {MB_SETTING(mb_muca_values, method), MB_CHOICE, "transitions", .words = "transitions cudamuca",
     .help = "how the weights are found, and ln g estimated"},
    {MB_SETTING(mb_muca_values, energy_min), MB_INTEGER, "none", -1e15, 1e15, "none",
     .help = "the lowest energy sampled"},
    {MB_SETTING(mb_muca_values, energy_max), MB_INTEGER, "none", -1e15, 1e15, "none",
     .help = "the highest energy sampled"},
    {"start_from", MB_PATH, "",
     .help = "starting weights: a table of ln W, ln g or counts, such as weights.csv"},
    {MB_SETTING(mb_muca_values, flatness), MB_REAL, "auto", 0.001, 0.9, "auto",
     .formerly = G_STRINGIFY(MB_MUCA_FLATNESS),
     .help = "method transitions iterates until every bin is within this fraction of the mean; "
             "auto stops once the weights will do for production"},
    {MB_SETTING(mb_muca_values, extrapolate), MB_BOOLEAN, "false",
     .help = "method cudamuca continues its weights linearly past the visited range"},
    {MB_SETTING(mb_muca_values, max_iterations), MB_INTEGER, "auto", 1, 10000, "auto",
     .changeable = true, .help = "give up after this many weight iterations"},
    {MB_SETTING(mb_muca_values, thermalisation), MB_INTEGER, "auto", 0, 1e15, MB_OR_AUTOMATIC,
     .changeable = true, .help = "updates of each walker before production"},
    {MB_SETTING(mb_muca_values, production), MB_INTEGER, "auto", 0, 1e18, MB_OR_AUTOMATIC,
     .changeable = true,
     .help = "updates of all walkers together; with a target error, the most allowed"},
    {MB_SETTING(mb_muca_values, target_error), MB_REAL, "none", 1e-7, 10, "none",
     .changeable = true, .help = "continue production until the RMS error of ln g is this small"},
    {MB_SETTING(mb_muca_values, magnetisation), MB_BOOLEAN, "false",
     .help = "also give |m|, susceptibility and Binder cumulant"},
    {MB_SETTING(mb_muca_values, magnetisation_interval), MB_INTEGER, "auto", 1, 1e15, "auto",
     .changeable = true,
     .help = "updates of each walker between samples of m; auto is 64 sweeps, or less in a short "
             "production"},
    MB_DENSITY_SETTINGS(mb_muca_values),
    MB_RUN_SETTINGS,
    {0},
};

static const mb_setting internal_settings[] = {
    {MB_SETTING_IN(MB_MUCA_BLOCKS, mb_muca_values, in_blocks), MB_BOOLEAN},
    {0},
};

/* A setting that could have no effect is refused, so that the user does not believe that it was
 * met. */
static bool settings_agree(const mb_muca_values *settings, mb_error *error)
{
    if (settings->method == MB_AS_CUDAMUCA && mb_muca_flatness(settings) != MB_MUCA_FLATNESS)
        return mb_refuse(error,
                         "simulation.flatness" MB_CAUSE "method cudamuca has its own test of "
                         "flatness" MB_REMEDY "Remove this, or use method transitions");
    if (settings->target_error > 0 && settings->production == 0)
        return mb_refuse(error,
                         "simulation.target_error" MB_CAUSE "it cannot be met with production: "
                         "0" MB_REMEDY "Remove one of the two");
    if (settings->magnetisation_interval && !settings->magnetisation)
        return mb_refuse(error,
                         "simulation.magnetisation_interval" MB_CAUSE "this run does not sample "
                         "m" MB_REMEDY "Set simulation.magnetisation to true, or remove this");
    return true;
}

bool mb_muca_fix(mb_problem *problem, const uint64_t *group_size, const void *measure,
                 mb_muca_cost cost, const mb_muca_values *settings, mb_error *error)
{
    if (!settings_agree(settings, error))
        return false;
    mb_groups groups = {problem->walkers, *group_size};
    if (!groups.walkers) /* a given group size may suit no other count */
        groups.walkers = groups.size ? MB_MUCA_WALKERS : mb_muca_default_walkers(cost, settings);
    groups.size = groups.size ? groups.size : mb_default_group_size(groups.walkers);
    if (settings->in_blocks)
        groups.size = 0;
    else if (!mb_density_check_groups(groups, settings->target_error, error))
        return false;
    mb_problem_set(problem, &problem->walkers, json_integer((json_int_t)groups.walkers));
    mb_problem_set(problem, group_size, json_integer((json_int_t)groups.size));
    mb_problem_set(problem, measure,
                   json_string(settings->method == MB_AS_CUDAMUCA ? "histogram" : "transitions"));
    return true;
}

static bool apply_window(mb_muca *self, mb_error *error)
{
    const mb_spectrum *spectrum = &self->model.spectrum;
    size_t open = 0;
    for (size_t bin = 0; bin < spectrum->bins; bin++) {
        bool below = mb_energy(spectrum, bin) < self->settings->energy_min;
        bool above = mb_energy(spectrum, bin) > self->settings->energy_max;
        self->cut_below |= spectrum->open[bin] && below;
        self->cut_above |= spectrum->open[bin] && above;
        spectrum->open[bin] &= !below && !above;
        open += spectrum->open[bin];
    }
    if (open >= FEWEST_BINS)
        return true;
    return mb_refuse(error,
                     "simulation.%s" MB_CAUSE "the window holds %zu energies, and needs "
                     "%d" MB_REMEDY "Widen it: energies run from %.0f to %.0f in steps of %" PRId64,
                     self->cut_below ? "energy_min" : "energy_max", open, FEWEST_BINS,
                     mb_energy(spectrum, 0), mb_energy(spectrum, spectrum->bins - 1),
                     spectrum->spacing);
}

static void add_arrays(mb_muca *self, mb_checkpoint *checkpoint)
{
    const mb_spectrum *spectrum = &self->model.spectrum;
    size_t groups = mb_group_count(self->groups);
    self->progress = mb_checkpoint_array(checkpoint, "progress", 8, sizeof *self->progress / 8);
    self->ln_w = mb_checkpoint_array(checkpoint, "ln_w", 8, spectrum->bins);
    self->faded = mb_checkpoint_array(checkpoint, "faded", 8, spectrum->bins * mb_moves(spectrum));
    self->early = mb_checkpoint_array(checkpoint, "early", 8, groups * mb_muca_group_cells(self));
    if (self->settings->magnetisation)
        self->moments =
            mb_checkpoint_array(checkpoint, "moments", 8, groups * spectrum->bins * MB_MOMENTS);
    self->order_interval = mb_checkpoint_array(checkpoint, "order_interval", 8, 1);
    self->last_end = mb_checkpoint_array(checkpoint, "last_end", 1, self->groups.walkers);
    self->lengths = mb_checkpoint_list(checkpoint, "lengths", 8);
    self->weights = mb_checkpoint_list(checkpoint, "weights", 8);
    self->histograms = mb_checkpoint_list(checkpoint, "histograms", 8);
}

static void destroy(void *method)
{
    mb_muca *self = method;
    g_free(self->model.spectrum.open);
    g_free(self);
}

void *mb_muca_new(const mb_muca_model *model, const mb_muca_values *settings,
                  mb_checkpoint *checkpoint, mb_error *error)
{
    uint64_t walkers = model->state->walkers;
    uint64_t group_size = model->group_size;
    mb_muca *self = g_new(mb_muca, 1);
    *self = (mb_muca){.model = *model,
                      .settings = settings,
                      .cudamuca = settings->method == MB_AS_CUDAMUCA,
                      .groups = {walkers, group_size ? group_size : walkers}};
    self->columns = self->cudamuca ? 1 : mb_moves(&model->spectrum);
    if (!mb_density_check(settings->betas, model->transition, error) ||
        !apply_window(self, error)) {
        destroy(self);
        return NULL;
    }
    add_arrays(self, checkpoint);
    for (size_t bin = 0; bin < model->spectrum.bins; bin++)
        self->ln_w[bin] = model->spectrum.open[bin] ? 0 : -INFINITY;
    return self;
}

static bool start_from(void *method, const char *text, mb_error *error)
{
    mb_muca *self = method;
    if (!mb_weights_parse(&self->model.spectrum, text, self->ln_w, error))
        return false;
    for (size_t bin = 0; self->cudamuca && bin < self->model.spectrum.bins; bin++)
        self->ln_w[bin] = (float)self->ln_w[bin];
    self->progress->given_weights = true;
    return true;
}

static bool resume(void *method, const mb_checkpoint *checkpoint, mb_segment *under_way,
                   mb_error *error)
{
    mb_muca *self = method;
    mb_muca_progress *progress = self->progress;
    if (self->settings->max_iterations && self->settings->max_iterations < progress->iterations)
        return mb_refuse(error,
                         "simulation.max_iterations" MB_CAUSE "this run has made %" PRIu64 " "
                         "iterations" MB_REMEDY
                         "Ask for at least that many, or start afresh in another folder",
                         progress->iterations);
    if (self->settings->in_blocks)
        return mb_muca_change_blocks(self, under_way, error);
    if (progress->end == 0)
        return true;
    /* The rest of the segment is planned anew. */
    progress->position -= under_way->steps;
    progress->phase = MB_IDLE;
    under_way->steps = 0;
    return mb_muca_change_lengths(self, checkpoint, error);
}

static mb_segment next(void *method)
{
    mb_muca *self = method;
    mb_segment segment = {0};
    if (self->model.is_sound && !self->model.is_sound(&self->model, false, NULL))
        return segment;
    if (!self->progress->converged)
        segment = mb_muca_iterate(self);
    else if (self->progress->end == 0)
        segment = mb_muca_begin_production(self);
    else if (self->settings->in_blocks)
        segment = mb_muca_produce_blocks(self);
    else
        segment = mb_muca_produce(self);
    if (segment.steps == 0)
        self->progress->phase = MB_IDLE;
    return segment;
}

static char *describe(const void *method, uint64_t left, double *fraction)
{
    const mb_muca *self = method;
    const mb_muca_progress *progress = self->progress;
    double done = (double)progress->position - (double)left;
    *fraction = NAN;
    if (progress->phase <= MB_ITERATING)
        return g_strdup_printf("iteration %" PRIu64 ", of %" PRIu64 " steps", progress->iterations,
                               progress->schedule.thermalisation + progress->schedule.steps);
    *fraction = done / (double)progress->end;
    if (progress->last_error > 0)
        return g_strdup_printf("production, error %.2g", progress->last_error);
    return g_strdup(progress->phase == MB_THERMALISING ? "thermalisation" : "production");
}

static void analyse(const void *method, mb_findings *findings)
{
    const mb_muca_model *model = &((const mb_muca *)method)->model;
    if (!model->is_sound || model->is_sound(model, true, &findings->failure))
        mb_muca_analyse(method, findings);
}

const mb_method mb_muca_method = {
    .report = &mb_muca_report,
    .internal_settings = internal_settings,
    .start_setting = "start_from",
    .start_from = start_from,
    .resume = resume,
    .next = next,
    .describe = describe,
    .analyse = analyse,
    .split_steps = mb_muca_split_steps,
    .destroy = destroy,
};

size_t mb_muca_group_cells(const mb_muca *self)
{
    return self->model.spectrum.bins * self->columns;
}

bool mb_muca_windowed(const mb_muca *self)
{
    return self->cut_below || self->cut_above;
}

mb_muca_record mb_muca_record_tally(mb_muca *self)
{
    size_t bins = self->model.spectrum.bins;
    g_autofree uint64_t *histogram = g_new0(uint64_t, bins);
    const uint64_t *count = self->model.tally;
    for (size_t group = 0; group < mb_group_count(self->groups); group++)
        for (size_t bin = 0; bin < bins; bin++)
            for (size_t column = 0; column < self->columns; column++)
                histogram[bin] += *count++;
    return mb_muca_record_histogram(self, histogram);
}

uint64_t mb_muca_steps_in(const mb_muca *self, const uint64_t *histogram)
{
    uint64_t total = 0;
    for (size_t bin = 0; bin < self->model.spectrum.bins; bin++)
        total += histogram[bin];
    return total % self->groups.walkers ? 0 : total / self->groups.walkers;
}

mb_muca_record mb_muca_record_histogram(mb_muca *self, const uint64_t *histogram)
{
    size_t bins = self->model.spectrum.bins;
    g_array_append_val(self->lengths, self->progress->schedule.thermalisation);
    g_array_append_val(self->lengths, self->progress->schedule.steps);
    g_array_append_vals(self->weights, self->ln_w, (guint)bins);
    g_array_append_vals(self->histograms, histogram, (guint)bins);
    return mb_muca_record_at(self, mb_muca_records(self) - 1);
}

const mb_spectrum *mb_muca_spectrum(const void *method)
{
    return &((const mb_muca *)method)->model.spectrum;
}

size_t mb_muca_iterations(const void *method)
{
    return ((const mb_muca *)method)->progress->iterations;
}

size_t mb_muca_records(const void *method)
{
    return ((const mb_muca *)method)->lengths->len / 2;
}

mb_muca_record mb_muca_record_at(const void *method, size_t index)
{
    const mb_muca *self = method;
    size_t first = index * self->model.spectrum.bins;
    return (mb_muca_record){g_array_index(self->lengths, uint64_t, 2 * index),
                            g_array_index(self->lengths, uint64_t, 2 * index + 1),
                            &g_array_index(self->weights, double, first),
                            &g_array_index(self->histograms, uint64_t, first)};
}

bool mb_muca_converged(const void *method)
{
    return ((const mb_muca *)method)->progress->converged;
}
