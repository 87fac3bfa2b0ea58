/* The canonical method's schedule and bookkeeping. */
#include "engine/base/integers.h"
#include "kernels/checkerboard/canonical_private.h"

#include <math.h>

enum {
    FEWEST_BLOCKS = 32,    /* of all chains together */
    AUTO_SITES = 1 << 20,  /* of all walkers together */
    AUTO_WALKERS = 256,    /* at most */
    MAX_DOUBLES = 1 << 27, /* of bookkeeping: 1 GiB */
};

const mb_setting mb_canonical_settings[] = {MB_CANONICAL_SETTINGS, {0}};

json_t *mb_canonical_problem(const json_t *given, const json_t *settings, uint64_t sites,
                             mb_error *error)
{
    if (json_array_size(json_object_get(settings, "betas")) > MB_MAX_TEMPERATURES) {
        mb_refuse(error, "simulation.betas: the limit is %d temperatures. Split the run",
                  MB_MAX_TEMPERATURES);
        return NULL;
    }
    if (!mb_is(given, "walkers", "auto"))
        return json_deep_copy(given);
    uint64_t walkers = CLAMP(AUTO_SITES / sites, 1, AUTO_WALKERS);
    return mb_json_with(given, "walkers", json_integer((json_int_t)walkers));
}

static void choose_temperatures(mb_canonical *self)
{
    const mb_canonical_model *model = &self->model;
    const json_t *listed = json_object_get(self->settings, "betas");
    self->at_once = model->ladder ? model->rungs : 1;
    self->stages = model->ladder ? 1 : MAX(json_array_size(listed), 1);
    self->temperatures = self->stages * self->at_once;
    self->betas = g_new(double, self->temperatures);
    for (size_t i = 0; i < self->temperatures; i++)
        self->betas[i] = model->ladder             ? model->ladder[i]
                         : json_array_size(listed) ? json_number_value(json_array_get(listed, i))
                                                   : mb_real(model->problem, "beta");
}

static void choose_lengths(mb_canonical *self)
{
    self->interval = (uint64_t)mb_int(self->model.problem, "measure_every");
    uint64_t wanted = (uint64_t)mb_int(self->settings, "thermalisation");
    self->thermalisation = mb_round_up(wanted, self->interval);
    self->measurements = (uint64_t)mb_int(self->settings, "measurements");
    self->levels = mb_binning_levels(self->measurements);
    self->blocks = 2;
    while (self->blocks * self->model.chains < FEWEST_BLOCKS &&
           2 * self->blocks <= self->measurements)
        self->blocks *= 2;
}

static bool make_room(mb_canonical *self, mb_checkpoint *kept, mb_error *error)
{
    size_t sums = self->temperatures * self->model.chains * self->blocks * self->model.moments;
    size_t timed = MB_TIMED_MOMENTS * self->levels;
    size_t pending = self->at_once * self->model.chains * timed;
    if (sums + pending > MAX_DOUBLES)
        return mb_refuse(error,
                         "problem.walkers: the sums of %zu chains at %zu temperatures would take "
                         "more than 1 GiB. Use fewer of either",
                         self->model.chains, self->temperatures);
    self->progress = mb_checkpoint_array(kept, "progress", sizeof *self->progress, 1);
    self->sums = mb_checkpoint_array(kept, "sums", sizeof(double), sums);
    self->pending = mb_checkpoint_array(kept, "pending", sizeof(double), pending);
    self->squares =
        mb_checkpoint_array(kept, "squares", sizeof(double), self->temperatures * timed);
    if (self->model.adapt)
        self->unplanned = mb_checkpoint_array(kept, "unplanned", sizeof(uint64_t), 1);
    return true;
}

static void start(const mb_canonical *self)
{
    self->model.start(&self->model, mb_is(self->settings, "start", "ordered"));
}

void *mb_canonical_new(const mb_canonical_model *model, const json_t *settings, mb_checkpoint *kept,
                       mb_error *error)
{
    mb_canonical *self = g_new0(mb_canonical, 1);
    self->model = *model;
    self->model.related = MAX(model->related, 1);
    self->settings = settings;
    choose_temperatures(self);
    choose_lengths(self);
    if (model->ladder)
        self->model.ladder = self->betas;
    if (!make_room(self, kept, error)) {
        mb_canonical_free(self);
        return NULL;
    }
    start(self);
    return self;
}

void mb_canonical_free(void *method)
{
    mb_canonical *self = method;
    g_free(self->betas);
    g_free(self);
}

const mb_canonical_model *mb_canonical_model_of(const void *method)
{
    return &((const mb_canonical *)method)->model;
}

static void take_measurement(const mb_canonical *self, uint64_t index)
{
    const mb_canonical_model *model = &self->model;
    size_t block = index * self->blocks / self->measurements;
    double *pending = self->pending;
    for (size_t rung = 0; rung < self->at_once; rung++) {
        size_t temperature = self->progress->stage + rung;
        for (size_t chain = 0; chain < model->chains; chain++) {
            double moments[MB_MAX_MOMENTS];
            model->measure(model, chain, rung, moments);
            double *sums = mb_block_sums(self, temperature, chain, block);
            for (size_t i = 0; i < model->moments; i++)
                sums[i] += moments[i];
            for (size_t i = 0; i < MB_TIMED_MOMENTS; i++, pending += self->levels)
                mb_binning_add(pending, mb_level_squares(self, temperature, i), index, moments[i]);
        }
    }
}

/* Returns the roles that it has changed. */
static unsigned begin_stage(const mb_canonical *self)
{
    if (self->model.ladder)
        return 0;
    self->model.set_beta(&self->model, self->betas[self->progress->stage]);
    if (self->progress->stage == 0 || !mb_flag(self->settings, "restart"))
        return MB_SHARED;
    start(self);
    return MB_SHARED | MB_LATTICE | MB_SUMMARY;
}

/* The next round of a thermalisation in which the model adapts; no steps if it is over. */
static mb_stretch adapt(const mb_canonical *self)
{
    uint64_t done = self->thermalisation - *self->unplanned;
    self->model.adapt(&self->model, done / self->interval, self->thermalisation / self->interval);
    uint64_t steps = MIN(self->interval, *self->unplanned);
    *self->unplanned -= steps;
    return (mb_stretch){steps, MB_SHARED, *self->unplanned ? 0 : MB_TALLY};
}

mb_stretch mb_canonical_next(void *method)
{
    const mb_canonical *self = method;
    mb_canonical_progress *at = self->progress;
    if (at->begun > 1 && at->stage < self->stages)
        take_measurement(self, at->begun - 2);
    if (at->begun > self->measurements)
        *at = (mb_canonical_progress){.stage = at->stage + 1};
    if (at->stage >= self->stages)
        return (mb_stretch){0};

    unsigned load = 0;
    if (at->begun == 0) {
        load = begin_stage(self);
        at->begun++;
        if (self->unplanned)
            *self->unplanned = self->thermalisation;
        else if (self->thermalisation > 0)
            return (mb_stretch){self->thermalisation, load, MB_TALLY};
    }
    if (at->begun == 1 && self->unplanned) {
        mb_stretch round = adapt(self);
        load |= round.load;
        if (round.steps > 0)
            return (mb_stretch){round.steps, load, round.save};
    }
    if (at->begun == 1)
        load |= MB_TALLY;
    unsigned save = at->begun++ == self->measurements ? MB_TALLY : 0;
    return (mb_stretch){self->interval, load, save};
}

char *mb_canonical_describe(const void *method, uint64_t left, double *fraction)
{
    const mb_canonical *self = method;
    const mb_canonical_progress *at = self->progress;
    double planned =
        (double)self->thermalisation + ((double)at->begun - 1) * (double)self->interval;
    left += self->unplanned ? *self->unplanned : 0;
    double stage = (double)(self->thermalisation + self->measurements * self->interval);
    *fraction = ((double)at->stage + (planned - (double)left) / stage) / (double)self->stages;
    const char *activity = at->begun > 1 ? "measuring" : "thermalising";
    if (self->model.ladder || at->stage >= self->stages)
        return g_strdup(activity);
    return g_strdup_printf("%s at beta = %g", activity, self->betas[at->stage]);
}

mb_canonical_model mb_magnet_model(const json_t *problem, mb_state *state, unsigned dimensions,
                                   uint64_t sites)
{
    return (mb_canonical_model){
        .problem = problem,
        .state = state,
        .dimensions = dimensions,
        .sites = sites,
        .chains = state->walkers,
        .moments = MB_MAGNET_MOMENTS,
        .observables = MB_MAGNET_OBSERVABLES,
        .derive = mb_magnet_derive,
    };
}

void mb_magnet_moments(double energy, double order, double *moments)
{
    moments[0] = energy;
    moments[1] = fabs(order);
    moments[2] = energy * energy;
    moments[3] = order * order;
    moments[4] = moments[3] * moments[3];
}

void mb_magnet_derive(const mb_canonical_model *model, double beta, const double *means,
                      double *observables)
{
    double sites = (double)model->sites;
    observables[0] = means[0];
    observables[1] = beta * beta * sites * (means[2] - means[0] * means[0]);
    observables[2] = means[1];
    observables[3] = beta * sites * (means[3] - means[1] * means[1]);
    observables[4] = 1 - means[4] / (3 * means[3] * means[3]);
}
