/* The canonical method's schedule: which segment of thermalisation or measurement comes next.
 *
 * With automatic lengths, a production that fails its checks counts as thermalisation, and the next
 * is about as long as all before it. Every choice follows from the rows and the settings, so a run
 * that is resumed with longer ones needs no rules of its own. */
#include "engine/base/integers.h"
#include "physics/methods/canonical/private.h"

#include <inttypes.h>
#include <math.h>

enum {
    FIRST_STEPS = 1000, /* of an automatic thermalisation */
    PILOT_MEASUREMENTS = 256,
    ADAPTING_ROUNDS = 100, /* at least, if there are so many steps */
    FINE_INTERVALS = 128,  /* of the series at single steps, at least */
    FINE_OF_ALL = 1024,    /* of all chains together */
    FINE_STEPS = 1 << 15,  /* at most */
    FINE_TAU_LIMIT = 8,    /* intervals; a longer time needs no such series */
};

static uint64_t first_production(const mb_canonical *self, uint64_t thermalised)
{
    if (self->measurements != MB_AUTOMATIC)
        return self->measurements;
    uint64_t count = MB_FIRST_MEASUREMENTS;
    while (self->thermalisation == MB_AUTOMATIC && 2 * count * self->interval <= thermalised)
        count *= 2;
    return count;
}

static uint64_t spent_on(const mb_canonical *self, const mb_row *row)
{
    return row->thermalised + row->taken * self->interval;
}

/* Whether a row's measurements are to count as thermalisation. */
static bool starts_over(const mb_canonical *self, const mb_row *row)
{
    if (self->thermalisation != MB_AUTOMATIC)
        return row->taken > 0 && row->thermalised < self->thermalisation;
    const mb_withholding *reason = mb_row_withholding(self, row);
    const uint64_t spent = spent_on(self, row);
    /* Even a short production waits for twice the steps, or else it would be tried until lucky. */
    const uint64_t more = MAX(first_production(self, spent) * self->interval,
                              self->measurements == MB_AUTOMATIC ? 0 : spent);
    return reason && reason->longer_helps && row->verdict != MB_SHORT_BLOCKS &&
           spent + more <= self->cap;
}

/* The measurements that a row is to have, if it keeps those that it has. */
static uint64_t target_measurements(const mb_canonical *self, const mb_row *row)
{
    if (self->measurements != MB_AUTOMATIC || row->verdict == MB_UNJUDGED)
        return MAX(first_production(self, row->thermalised), row->taken);
    const mb_withholding *reason = mb_row_withholding(self, row);
    const bool too_early = row->verdict == MB_NOT_THERMALISED || row->verdict == MB_STARTS_DIFFER ||
                           row->verdict == MB_DRIFTING;
    const bool longer = reason && reason->longer_helps && !too_early &&
                        spent_on(self, row) + row->taken * self->interval <= self->cap;
    return longer ? 2 * row->taken : row->taken;
}

static bool stage_starts_over(const mb_canonical *self, size_t stage)
{
    for (size_t t = stage; t < stage + self->at_once; t++)
        if (starts_over(self, mb_row_at(self, t)))
            return true;
    return false;
}

static uint64_t stage_target(const mb_canonical *self, size_t stage)
{
    uint64_t target = 0;
    for (size_t t = stage; t < stage + self->at_once; t++)
        target = MAX(target, target_measurements(self, mb_row_at(self, t)));
    return target;
}

bool mb_stage_needs_steps(const mb_canonical *self, size_t stage)
{
    return stage_starts_over(self, stage) ||
           stage_target(self, stage) > mb_row_at(self, stage)->taken;
}

bool mb_row_under_way(const mb_canonical *self, size_t temperature)
{
    return temperature < self->temperatures &&
           (mb_row_at(self, temperature)->verdict == MB_UNJUDGED ||
            mb_stage_needs_steps(self, self->model.ladder ? 0 : temperature));
}

static void set_thermalised(const mb_canonical *self, uint64_t steps)
{
    for (size_t rung = 0; rung < self->at_once; rung++)
        mb_row_at(self, self->progress->stage + rung)->thermalised = steps;
}

static void forget_times(const mb_canonical *self)
{
    for (size_t rung = 0; rung < self->at_once; rung++)
        for (size_t i = 0; i < MB_TIMED_MOMENTS; i++)
            mb_row_at(self, self->progress->stage + rung)->times[i].resolved = false;
}

static void begin(const mb_canonical *self, mb_activity activity, uint64_t length, uint64_t spacing)
{
    mb_canonical_progress *at = self->progress;
    at->activity = activity;
    at->done = 0;
    at->length = length;
    at->spacing = spacing;
}

static void settle(const mb_canonical *self, uint64_t steps)
{
    if (self->model.adapt && self->progress->elapsed == 0)
        begin(self, MB_ADAPTING, steps, CLAMP(steps / ADAPTING_ROUNDS, 1, self->interval));
    else
        begin(self, MB_SETTLING, steps, steps);
}

/* The spacing of a pilot that is due now, or after the `settled` steps of a given thermalisation.
 * It is 0 if the production is long enough to judge the thermalisation. */
static uint64_t pilot_spacing(const mb_canonical *self, uint64_t *settled)
{
    const mb_canonical_progress *at = self->progress;
    const bool given = self->thermalisation != MB_AUTOMATIC;
    const uint64_t steps = given ? self->thermalisation / 2 : at->elapsed;
    const uint64_t spacing = steps / PILOT_MEASUREMENTS;
    if (self->measurements >= steps / self->interval || at->pilot_passed ||
        (given ? at->elapsed > self->thermalisation - spacing * PILOT_MEASUREMENTS
               : 2 * steps > self->cap))
        return 0;
    if (given)
        *settled = self->thermalisation - spacing * PILOT_MEASUREMENTS;
    return spacing;
}

/* Choose the next activity of a stage that needs more steps. Returns the roles to load. */
static unsigned advance(const mb_canonical *self)
{
    mb_canonical_progress *at = self->progress;
    const mb_row *row = mb_row_at(self, at->stage);
    if (stage_starts_over(self, at->stage)) {
        set_thermalised(self, self->thermalisation == MB_AUTOMATIC ? spent_on(self, row) : 0);
        mb_samples_discard(self);
        forget_times(self);
        at->pilot_passed = false;
    }
    uint64_t settled = row->thermalised;
    uint64_t spacing = 0;
    if (row->taken == 0) {
        settled =
            self->thermalisation == MB_AUTOMATIC ? MAX(settled, FIRST_STEPS) : self->thermalisation;
        settled = mb_round_up(MAX(settled, at->elapsed), self->interval);
        spacing = pilot_spacing(self, &settled);
    }
    if (at->elapsed < settled) {
        settle(self, settled - at->elapsed);
        return 0;
    }
    const bool unbroken = row->taken > 0 && at->activity == MB_PRODUCTION;
    if (row->taken == 0)
        set_thermalised(self, at->elapsed);
    if (spacing)
        begin(self, MB_PILOT, PILOT_MEASUREMENTS, spacing);
    else
        begin(self, MB_PRODUCTION, stage_target(self, at->stage), self->interval);
    if (unbroken)
        return 0;
    mb_samples_begin_series(self);
    return MB_TALLY;
}

static void start_lattices(const mb_canonical *self, double beta)
{
    const mb_canonical_model *model = &self->model;
    const mb_start_kind start = mb_start_at(self, beta);
    model->start(model, start != MB_START_RANDOM);
    if (start != MB_START_UNLIKE)
        return;
    mb_canonical_model half = *model;
    half.chains = model->chains - model->chains / 2;
    g_autoptr(mb_state) view = mb_state_view(model->state, model->chains / 2, half.chains, NULL);
    half.state = view;
    model->start(&half, false);
}

/* Bring the lattices to another stage. Returns the roles that it has changed. */
static unsigned enter_stage(const mb_canonical *self, size_t stage)
{
    mb_canonical_progress *at = self->progress;
    *at = (mb_canonical_progress){.stage = stage, .activity = MB_SETTLING, .closed = at->closed};
    if (self->model.ladder)
        return 0;
    self->model.set_beta(&self->model, self->betas[stage]);
    if (stage > 0 && !self->settings->restart)
        return MB_SHARED;
    start_lattices(self, self->betas[stage]);
    return MB_SHARED | MB_LATTICE | MB_SUMMARY;
}

/* The next stage on the way to one that needs more steps, or `stages` if none does. Lattices that
 * carry over from one temperature to the next must pass through all of them. */
static size_t next_stage(const mb_canonical *self)
{
    const size_t first = self->progress->activity == MB_IDLE ? 0 : self->progress->stage + 1;
    for (size_t i = first; i < first + self->stages; i++) {
        if (!mb_stage_needs_steps(self, i % self->stages))
            continue;
        if (self->settings->restart)
            return i % self->stages;
        return i < self->stages ? first : 0;
    }
    return self->stages;
}

static bool measures_every_step(const mb_canonical *self)
{
    const mb_canonical_progress *at = self->progress;
    const uint64_t intervals = MAX(FINE_INTERVALS, FINE_OF_ALL / self->model.chains);
    const uint64_t steps = MIN(intervals * self->interval, FINE_STEPS);
    if (at->activity != MB_PRODUCTION || at->spacing == 1 ||
        (at->fine >= steps && at->done % at->spacing == 0))
        return false;
    for (size_t t = at->stage; at->fine == 0 && t < at->stage + self->at_once; t++)
        for (size_t i = 0; !self->helpers[t] && i < MB_TIMED_MOMENTS; i++)
            if (mb_row_at(self, t)->times[i].assumed_tau < (double)(FINE_TAU_LIMIT * at->spacing))
                return true;
    return at->fine > 0;
}

static bool measuring(const mb_canonical_progress *at)
{
    return at->activity == MB_PILOT || at->activity == MB_PRODUCTION;
}

static bool activity_over(const mb_canonical *self)
{
    const mb_canonical_progress *at = self->progress;
    return (measuring(at) ? mb_row_at(self, at->stage)->taken : at->done) >= at->length;
}

static void judge_stage(const mb_canonical *self)
{
    mb_canonical_progress *at = self->progress;
    const bool pilot = at->activity == MB_PILOT;
    bool passed = true;
    for (size_t t = at->stage; t < at->stage + self->at_once; t++) {
        mb_row *row = mb_row_at(self, t);
        row->phases = mb_separate_phases(self, t);
        mb_samples_read_times(self, t - at->stage);
        mb_row_judge(self, t, at->spacing, pilot ? at->elapsed : row->thermalised);
        passed &= row->verdict == MB_CHECKS_PASSED || !mb_row_withholding(self, row)->longer_helps;
    }
    if (!pilot) {
        at->closed += !mb_stage_needs_steps(self, at->stage);
        return;
    }
    mb_samples_discard(self);
    at->length = 0;
    at->pilot_passed = passed;
    if (!passed && self->thermalisation == MB_AUTOMATIC)
        forget_times(self);
}

/* Returns the roles that the model has changed. */
static unsigned adapt(const mb_canonical *self)
{
    const mb_canonical_progress *at = self->progress;
    if (at->activity != MB_ADAPTING)
        return 0;
    self->model.adapt(&self->model, mb_divide_up(at->done, at->spacing),
                      mb_divide_up(at->length, at->spacing));
    return MB_SHARED;
}

/* Take in the segment that has ended. Returns the roles that this has changed. */
static unsigned take_in_segment(const mb_canonical *self)
{
    mb_canonical_progress *at = self->progress;
    if (at->planned == 0)
        return 0;
    const bool fine = at->planned < at->spacing;
    at->done += at->planned;
    at->elapsed += at->planned;
    at->planned = 0;
    if (!measuring(at))
        return adapt(self);
    mb_samples_take(self, at->done % at->spacing == 0, fine);
    if (activity_over(self))
        judge_stage(self);
    return 0;
}

static mb_segment plan(const mb_canonical *self, unsigned load)
{
    mb_canonical_progress *at = self->progress;
    if (!measuring(at)) {
        at->planned = MIN(at->spacing, at->length - at->done);
        return (mb_segment){at->planned, load, at->done + at->planned == at->length ? MB_TALLY : 0};
    }
    at->planned = measures_every_step(self) ? 1 : at->spacing;
    const bool last = mb_row_at(self, at->stage)->taken + 1 == at->length;
    return (mb_segment){at->planned, load, last ? MB_TALLY : 0};
}

mb_segment mb_canonical_next(void *method)
{
    const mb_canonical *self = method;
    mb_canonical_progress *at = self->progress;
    unsigned load = take_in_segment(self);
    while (activity_over(self)) {
        if (at->activity != MB_IDLE && mb_stage_needs_steps(self, at->stage)) {
            load |= advance(self);
            load |= adapt(self);
            continue;
        }
        const size_t stage = next_stage(self);
        if (stage == self->stages)
            return (mb_segment){0};
        load |= enter_stage(self, stage);
        if (!mb_stage_needs_steps(self, stage) && mb_row_at(self, stage)->thermalised > 0) {
            settle(self, mb_row_at(self, stage)->thermalised);
            load |= adapt(self);
        }
    }
    return plan(self, load);
}

size_t mb_canonical_rows_done(const void *method)
{
    const mb_canonical *self = method;
    return self->progress->closed * self->at_once;
}

char *mb_canonical_describe(const void *method, uint64_t left, double *fraction)
{
    const mb_canonical *self = method;
    const mb_canonical_progress *at = self->progress;
    const uint64_t step = at->elapsed + at->planned - left;
    const bool given = self->thermalisation != MB_AUTOMATIC && self->measurements != MB_AUTOMATIC;
    GString *text = g_string_new(at->activity == MB_PRODUCTION ? "measuring" : "thermalising");
    if (!self->model.ladder)
        g_string_append_printf(text, " at beta = %g", self->betas[at->stage]);
    *fraction = NAN;
    if (given) {
        double steps = (double)(self->thermalisation + self->measurements * self->interval);
        *fraction = ((double)at->stage + fmin((double)step / steps, 1)) / (double)self->stages;
        return g_string_free(text, FALSE);
    }
    if (self->stages > 1)
        g_string_append_printf(text, " (%" PRIu64 " of %zu)", at->stage + 1, self->stages);
    g_string_append_printf(text, ", step %" PRIu64 " of at most %" PRIu64, step,
                           MAX(self->cap, step));
    return g_string_free(text, FALSE);
}
