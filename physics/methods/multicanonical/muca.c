/* The multicanonical method's settings, its arrays, and the order of its phases. */
#include "physics/density_of_states/weights_file.h"
#include "physics/methods/multicanonical/private.h"

#include <inttypes.h>
#include <math.h>

enum { FEWEST_BINS = 8 };

#define FLATNESS 0.2

const mb_setting mb_muca_settings[] = {
    {"method", MB_CHOICE, "transitions", .words = "transitions cudamuca",
     .help = "how the weights are found, and ln g estimated"},
    {"energy_min", MB_INTEGER, "none", -1e15, 1e15, "none", .help = "the lowest energy sampled"},
    {"energy_max", MB_INTEGER, "none", -1e15, 1e15, "none", .help = "the highest energy sampled"},
    {"start_from", MB_PATH, "",
     .help = "starting weights: a table of ln W, ln g or counts, such as weights.csv"},
    {"flatness", MB_REAL, G_STRINGIFY(FLATNESS), 0.001, 0.9,
     .help =
         "method transitions stops iterating when every bin is within this fraction of the mean"},
    {"extrapolate", MB_BOOLEAN, "false",
     .help = "method cudamuca continues its weights linearly past the visited range"},
    {"max_iterations", MB_INTEGER, "auto", 1, 10000, "auto",
     .help = "give up after this many weight iterations"},
    {"thermalisation", MB_INTEGER, "auto", 0, 1e15, "auto",
     .help = "updates of each walker before production"},
    {"production", MB_INTEGER, "auto", 0, 1e18, "auto",
     .help = "updates of all walkers together; with a target error, the most allowed"},
    {"target_error", MB_REAL, "none", 1e-7, 10, "none",
     .help = "continue production until the RMS error of ln g is this small"},
    {"magnetisation", MB_BOOLEAN, "false",
     .help = "also give |m|, susceptibility and Binder cumulant"},
    MB_DENSITY_SETTINGS,
    MB_RUN_SETTINGS,
    {0},
};

const char *const mb_muca_changeable_settings[] = {
    "max_iterations", "thermalisation",         "production",
    "target_error",   MB_DENSITY_SETTING_NAMES, NULL};

static double bound(const json_t *settings, const char *key, double fallback)
{
    return json_is_integer(json_object_get(settings, key)) ? mb_real(settings, key) : fallback;
}

/* A setting that could have no effect is refused, so that the user does not believe that it was
 * met. */
static bool settings_agree(const json_t *settings, mb_error *error)
{
    if (mb_is(settings, "method", "cudamuca") && mb_real(settings, "flatness") != FLATNESS)
        return mb_refuse(error,
                         "simulation.flatness" MB_CAUSE "method cudamuca has its own test of "
                         "flatness" MB_REMEDY "Remove this, or use method transitions");
    if (mb_real(settings, "target_error") > 0 && bound(settings, "production", 1) == 0)
        return mb_refuse(error,
                         "simulation.target_error" MB_CAUSE "it cannot be met with production: "
                         "0" MB_REMEDY "Remove one of the two");
    return true;
}

json_t *mb_muca_problem(const json_t *given, const json_t *settings, mb_error *error)
{
    if (!settings_agree(settings, error))
        return NULL;
    mb_groups groups = {(uint64_t)mb_int(given, "walkers"), (uint64_t)mb_int(given, "group_size")};
    groups.walkers = groups.walkers ? groups.walkers : MB_MUCA_WALKERS;
    groups.size = groups.size ? groups.size : mb_default_group_size(groups.walkers);
    size_t count = mb_group_count(groups);
    if (mb_flag(settings, MB_MUCA_BLOCKS)) {
        groups.size = 0;
    } else if (count < 2 || count > MB_MAX_GROUPS) {
        mb_refuse(error,
                  "problem.%s" MB_CAUSE "errors need 2 to %d groups, and %" PRIu64 " walkers in "
                  "groups of %" PRIu64 " make %zu" MB_REMEDY "%s",
                  groups.walkers == 1 ? "walkers" : "group_size", MB_MAX_GROUPS, groups.walkers,
                  groups.size, count, groups.walkers == 1 ? "Use more" : "Leave group_size out");
        return NULL;
    } else if (!mb_density_check_target(settings, count, "groups of walkers", error)) {
        return NULL;
    }
    json_t *problem = json_deep_copy(given);
    json_object_set_new(problem, "walkers", json_integer((json_int_t)groups.walkers));
    json_object_set_new(problem, "group_size", json_integer((json_int_t)groups.size));
    json_object_set_new(
        problem, "measure",
        json_string(mb_is(settings, "method", "cudamuca") ? "histogram" : "transitions"));
    return problem;
}

static bool apply_window(mb_muca *self, mb_error *error)
{
    const mb_spectrum *spectrum = &self->model.spectrum;
    double low = bound(self->settings, "energy_min", -INFINITY);
    double high = bound(self->settings, "energy_max", INFINITY);
    size_t open = 0;
    for (size_t bin = 0; bin < spectrum->bins; bin++) {
        bool below = mb_energy(spectrum, bin) < low;
        bool above = mb_energy(spectrum, bin) > high;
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
    if (mb_flag(self->settings, "magnetisation"))
        self->moments =
            mb_checkpoint_array(checkpoint, "moments", 8, groups * spectrum->bins * MB_MOMENTS);
    self->order_interval = mb_checkpoint_array(checkpoint, "order_interval", 8, 1);
    self->last_end = mb_checkpoint_array(checkpoint, "last_end", 1, self->groups.walkers);
    self->lengths = mb_checkpoint_list(checkpoint, "lengths", 8);
    self->weights = mb_checkpoint_list(checkpoint, "weights", 8);
    self->histograms = mb_checkpoint_list(checkpoint, "histograms", 8);
}

void *mb_muca_new(const mb_muca_model *model, const json_t *settings, mb_checkpoint *checkpoint,
                  mb_error *error)
{
    uint64_t walkers = model->state->walkers;
    uint64_t group_size = (uint64_t)mb_int(model->problem, "group_size");
    mb_muca *self = g_new(mb_muca, 1);
    *self = (mb_muca){.model = *model,
                      .settings = settings,
                      .cudamuca = mb_is(settings, "method", "cudamuca"),
                      .groups = {walkers, group_size ? group_size : walkers}};
    self->columns = self->cudamuca ? 1 : mb_moves(&model->spectrum);
    if (!mb_density_check(settings, model->transition, error) || !apply_window(self, error)) {
        mb_muca_free(self);
        return NULL;
    }
    add_arrays(self, checkpoint);
    for (size_t bin = 0; bin < model->spectrum.bins; bin++)
        self->ln_w[bin] = model->spectrum.open[bin] ? 0 : -INFINITY;
    return self;
}

void mb_muca_free(void *method)
{
    mb_muca *self = method;
    g_free(self->model.spectrum.open);
    g_free(self);
}

bool mb_muca_start_from(void *method, const char *text, mb_error *error)
{
    mb_muca *self = method;
    if (!mb_weights_parse(&self->model.spectrum, text, self->ln_w, error))
        return false;
    for (size_t bin = 0; self->cudamuca && bin < self->model.spectrum.bins; bin++)
        self->ln_w[bin] = (float)self->ln_w[bin];
    self->progress->given_weights = true;
    return true;
}

bool mb_muca_resume(void *method, const mb_checkpoint *checkpoint, mb_segment *under_way,
                    mb_error *error)
{
    mb_muca *self = method;
    mb_muca_progress *progress = self->progress;
    if (mb_muca_given(self, "max_iterations") &&
        (uint64_t)mb_int(self->settings, "max_iterations") < progress->iterations)
        return mb_refuse(error,
                         "simulation.max_iterations" MB_CAUSE "this run has made %" PRIu64 " "
                         "iterations" MB_REMEDY
                         "Ask for at least that many, or start afresh in another folder",
                         progress->iterations);
    if (mb_flag(self->settings, MB_MUCA_BLOCKS))
        return mb_muca_change_blocks(self, under_way, error);
    if (progress->end == 0)
        return true;
    /* The rest of the segment is planned anew. */
    progress->position -= under_way->steps;
    progress->phase = MB_IDLE;
    under_way->steps = 0;
    return mb_muca_change_lengths(self, checkpoint->recorded, error);
}

mb_segment mb_muca_next(void *method)
{
    mb_muca *self = method;
    mb_segment segment = {0};
    if (!self->progress->converged)
        segment = mb_muca_iterate(self);
    else if (self->progress->end == 0)
        segment = mb_muca_begin_production(self);
    else if (mb_flag(self->settings, MB_MUCA_BLOCKS))
        segment = mb_muca_produce_blocks(self);
    else
        segment = mb_muca_produce(self);
    if (segment.steps == 0)
        self->progress->phase = MB_IDLE;
    return segment;
}

char *mb_muca_describe(const void *method, uint64_t left, double *fraction)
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

size_t mb_muca_group_cells(const mb_muca *self)
{
    return self->model.spectrum.bins * self->columns;
}

bool mb_muca_given(const mb_muca *self, const char *key)
{
    return json_is_number(json_object_get(self->settings, key));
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
