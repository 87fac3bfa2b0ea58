/* Setting up the canonical method. */
#include "engine/base/integers.h"
#include "physics/methods/canonical/private.h"

enum {
    FEWEST_PARTS = 32,     /* of all chains together */
    AUTO_SITES = 1 << 20,  /* of all walkers together */
    AUTO_WALKERS = 256,    /* at most */
    MAX_DOUBLES = 1 << 28, /* of bookkeeping: 2 GiB */
    USUAL_LEVELS = 12,
    LOWEST_CAP = 400000,
    HIGHEST_CAP = 3000000,
    CAP_MEASUREMENTS = 4096, /* fit under it, however far apart they are */
};

static const uint64_t CAP_SITES = UINT64_C(1) << 37;

const mb_setting mb_canonical_settings[] = {MB_CANONICAL_SETTINGS, {0}};

static uint64_t default_walkers(uint64_t sites)
{
    return CLAMP(AUTO_SITES / sites, 2, AUTO_WALKERS); /* one for each start */
}

bool mb_canonical_fix(mb_problem *problem, const mb_canonical_values *settings, uint64_t sites,
                      mb_error *error)
{
    if (settings->betas.count > MB_MAX_TEMPERATURES)
        return mb_refuse(error,
                         "simulation.betas" MB_CAUSE "the limit is %d temperatures" MB_REMEDY
                         "Split the run",
                         MB_MAX_TEMPERATURES);
    if (!problem->walkers)
        mb_problem_set(problem, &problem->walkers,
                       json_integer((json_int_t)default_walkers(sites)));
    return true;
}

static void choose_temperatures(mb_canonical *self)
{
    mb_canonical_model *model = &self->model;
    const mb_reals listed = self->settings->betas;
    self->at_once = model->ladder ? model->rungs : 1;
    self->stages = model->ladder ? 1 : MAX(listed.count, 1);
    self->temperatures = self->stages * self->at_once;
    self->betas = g_new(double, self->temperatures);
    self->helpers = g_new(bool, self->temperatures);
    for (size_t i = 0; i < self->temperatures; i++) {
        self->betas[i] = model->ladder  ? model->ladder[i]
                         : listed.count ? mb_reals_at(listed, i)
                                        : model->beta;
        self->helpers[i] = model->helper_rungs && model->helper_rungs[i];
    }
    if (model->ladder) {
        model->ladder = self->betas;
        model->helper_rungs = self->helpers;
    }
}

static void choose_lengths(mb_canonical *self)
{
    const mb_canonical_model *model = &self->model;
    self->interval = model->measure_every;
    self->thermalisation = self->settings->thermalisation;
    if (self->thermalisation != MB_AUTOMATIC)
        self->thermalisation = mb_round_up(self->thermalisation, self->interval);
    self->measurements = self->settings->measurements;
    self->cap = self->settings->max_steps;
    if (self->cap == MB_AUTOMATIC) {
        uint64_t steps = CAP_SITES / (model->sites * model->chains * self->at_once);
        steps = CLAMP(steps, LOWEST_CAP, HIGHEST_CAP);
        self->cap = MAX(steps, CAP_MEASUREMENTS * self->interval);
    }
    self->parts = 2;
    while (self->parts * model->chains < FEWEST_PARTS)
        self->parts *= 2;
}

static size_t bookkeeping_doubles(const mb_canonical *self)
{
    return self->temperatures * mb_row_sums(self) +
           self->at_once * self->model.chains * MB_SERIES * 2 * USUAL_LEVELS;
}

static bool add_arrays(mb_canonical *self, mb_checkpoint *checkpoint, mb_error *error)
{
    size_t sums = self->temperatures * mb_row_sums(self);
    if (bookkeeping_doubles(self) > MAX_DOUBLES)
        return mb_refuse(error,
                         "problem.walkers" MB_CAUSE "the sums of %zu chains at %zu temperatures "
                         "would take more than 2 GiB" MB_REMEDY "Use fewer of either",
                         self->model.chains, self->temperatures);
    self->progress = mb_checkpoint_array(checkpoint, "schedule", sizeof *self->progress, 1);
    self->rows = mb_checkpoint_list(checkpoint, "rows", sizeof(mb_row));
    self->sums = mb_checkpoint_list(checkpoint, "blocks", sizeof(double));
    self->bins = mb_checkpoint_list(checkpoint, "bins", sizeof(mb_bin));
    self->thinning = mb_checkpoint_list(checkpoint, "thinning", sizeof(mb_thinning));
    self->series = mb_checkpoint_pieces(checkpoint, "series", sizeof(mb_series_point));
    g_array_set_size(self->rows, (guint)self->temperatures);
    g_array_set_size(self->sums, (guint)sums);
    for (size_t i = 0; i < self->temperatures; i++)
        mb_row_at(self, i)->beta = self->betas[i];
    mb_series_share_room(self);
    return true;
}

void mb_canonical_free(void *method)
{
    mb_canonical *self = method;
    g_free(self->betas);
    g_free(self->helpers);
    g_free(self);
}

void *mb_canonical_new(const mb_canonical_model *model, const mb_canonical_values *settings,
                       mb_checkpoint *checkpoint, mb_error *error)
{
    mb_canonical *self = g_new0(mb_canonical, 1);
    self->model = *model;
    self->model.related = MAX(model->related, 1);
    self->settings = settings;
    g_auto(GStrv) observables = g_strsplit(model->observables, ",", MB_MAX_MOMENTS);
    self->observables = g_strv_length(observables);
    choose_temperatures(self);
    choose_lengths(self);
    if (!add_arrays(self, checkpoint, error)) {
        mb_canonical_free(self);
        return NULL;
    }
    if (model->ladder)
        model->start(&self->model, settings->ordered_ladder);
    return self;
}

const mb_canonical_model *mb_canonical_model_of(const void *method)
{
    return &((const mb_canonical *)method)->model;
}

/* Only walkers that are independent and alike can take over each other's measurements, and only if
 * one value of `measurements` serves every temperature. A production as long as the thermalisation
 * passes the checks as the longer one did. Below the default count, launches and reads take much of
 * a step's time, so fewer walkers gain little. */
static bool split_steps(const void *method, mb_step_split *split)
{
    const mb_canonical *self = method;
    const mb_canonical_model *model = &self->model;
    if (model->disordered || model->ladder || model->related > 1)
        return false;
    const uint64_t taken = mb_row_at(self, 0)->taken;
    uint64_t least = MB_FIRST_MEASUREMENTS * self->interval;
    for (size_t t = 0; t < self->temperatures; t++) {
        const mb_row *row = mb_row_at(self, t);
        if (row->taken != taken)
            return false;
        split->fixed += (double)row->thermalised;
        least = MAX(least, row->thermalised);
    }
    const uint64_t production = taken * self->interval;
    split->shared = (double)production * (double)(self->temperatures * model->chains);
    split->least = (double)MIN(least, production) * (double)self->temperatures;
    split->fewest_walkers = MAX(default_walkers(model->sites), MB_MANY_CHAINS);
    split->most_walkers = model->chains * (MAX_DOUBLES / bookkeeping_doubles(self));
    split->length_setting = "measurements";
    split->length = taken;
    return true;
}

static void drop_unused(G_GNUC_UNUSED const mb_problem *problem, const void *settings,
                        json_t *stored_problem, G_GNUC_UNUSED json_t *stored_settings)
{
    if (((const mb_canonical_values *)settings)->betas.count)
        json_object_del(stored_problem, "beta"); /* they ran in its place */
}

const mb_method mb_canonical_method = {MB_CANONICAL_MEMBERS, .split_steps = split_steps,
                                       .drop_unused = drop_unused};
