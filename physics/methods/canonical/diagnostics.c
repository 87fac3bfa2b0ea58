/* Whether the measurements at one temperature can be trusted. */
#include "physics/methods/canonical/private.h"

#include <math.h>

enum {
    PART_TAUS = 10,          /* the shortest part in time that counts as independent */
    COMPARABLE_TAUS = 16,    /* and the shortest run whose halves do */
    FEWEST_DIFFERENCES = 16, /* for a test of the halves */
    SURE_EXCITATIONS = 30,   /* expected, of which a chain that works shows some */
};

/* An automatic thermalisation is cheap to extend, so its limits are stricter than those of a given
 * one. */
typedef struct {
    double taus, sigmas;
} strictness;
static const strictness AUTOMATIC = {20, 4}, GIVEN = {10, 5};

/* The usual ratio of the variance between chains to that within them. The halves of a short run are
 * not quite independent. */
static const double USUAL_EXCESS = 1.3;

#define USUAL_STARTS "Leave out simulation.start and simulation.restart, in another folder"

static const mb_withholding reasons[MB_VERDICTS] = {
    [MB_FROZEN] = {"the walkers are frozen", USUAL_STARTS, false},
    [MB_TRAPPED] = {"the walkers are trapped in domains", USUAL_STARTS, false},
    [MB_NOT_THERMALISED] = {"the thermalisation is too short", NULL, true},
    [MB_UNRESOLVED] = {"too short to tell the autocorrelation time", NULL, true},
    [MB_SHORT_BLOCKS] = {"too short for the errors of so few walkers", NULL, true},
    [MB_STARTS_DIFFER] = {"ordered and random starts disagree", NULL, true},
    [MB_DRIFTING] = {"the two halves of the run disagree", NULL, true},
    [MB_CHAINS_DIFFER] = {"the walkers disagree", NULL, true},
    [MB_ONE_PHASE] = {"one walker cannot sample both phases",
                      "Set problem.walkers to 2 or more, in another folder", false},
    [MB_PHASE_MISSED] = {"no walker was in the other phase",
                         "Or use more walkers, in another folder", true},
};

const mb_withholding *mb_row_withholding(const mb_canonical *self, const mb_row *row)
{
    return row->verdict <= MB_CHECKS_PASSED ? NULL
           : row->verdict < MB_VERDICTS     ? &reasons[row->verdict]
                                            : &self->model.reasons[row->verdict - MB_VERDICTS];
}

/* One moment of the chains in one phase. */
typedef struct {
    const mb_canonical *method;
    size_t temperature, moment;
    mb_phases phase;
    size_t parts;
    double slack, sigmas;
} test_input;

typedef struct {
    double count, mean, squares;
} running_variance;

static void add(running_variance *values, double value)
{
    double before = value - values->mean;
    values->mean += before / ++values->count;
    values->squares += before * (value - values->mean);
}

static double variance_of_mean(running_variance values)
{
    return values.squares / (values.count - 1) / values.count;
}

static bool is_included(const test_input *self, size_t chain)
{
    return mb_chain_counts(self->method, self->temperature, chain, self->phase);
}

/* `length` may be NULL. */
static double mean_of(const test_input *self, size_t chain, size_t part, size_t parts,
                      double *length)
{
    double means[MB_MAX_MOMENTS];
    double taken = mb_part_means(self->method, self->temperature, chain, part, parts, means);
    if (length)
        *length = taken;
    return means[self->moment];
}

static bool significant(const test_input *self, double difference, double variance)
{
    return fabs(difference) > self->sigmas * hypot(sqrt(variance), 2 * self->slack);
}

static bool starts_differ(const test_input *self)
{
    const size_t chains = self->method->model.chains;
    const size_t parts = mb_by_chain(self->method) ? 1 : self->parts;
    running_variance starts[2] = {0};
    for (size_t chain = 0; chain < chains; chain++)
        for (size_t part = 0; part < parts; part++)
            add(&starts[chain >= chains / 2], mean_of(self, chain, part, parts, NULL));
    return significant(self, starts[0].mean - starts[1].mean,
                       variance_of_mean(starts[0]) + variance_of_mean(starts[1]));
}

/* Each part of the first half against its counterpart in the second. Related chains count as
 * one. */
static bool drifts(const test_input *self)
{
    const mb_canonical_model *model = &self->method->model;
    const size_t half = self->parts / 2;
    running_variance rises = {0};
    for (size_t first = 0; first < model->chains; first += model->related) {
        for (size_t part = 0; part < half && is_included(self, first); part++) {
            running_variance set = {0};
            for (size_t chain = first; chain < MIN(first + model->related, model->chains); chain++)
                add(&set, mean_of(self, chain, part + half, 2 * half, NULL) -
                              mean_of(self, chain, part, 2 * half, NULL));
            add(&rises, set.mean);
        }
    }
    return rises.count >= FEWEST_DIFFERENCES &&
           significant(self, rises.mean, variance_of_mean(rises));
}

/* An analysis of variance: whether the chains lie farther apart than their own parts do. */
static bool chains_differ(const test_input *self)
{
    running_variance means = {0};
    double within = 0;
    for (size_t chain = 0; chain < self->method->model.chains; chain++) {
        if (!is_included(self, chain))
            continue;
        double whole = 0;
        const double mean = mean_of(self, chain, 0, 1, &whole);
        add(&means, mean);
        for (size_t part = 0; part < self->parts; part++) {
            double length = 0;
            double deviation = mean_of(self, chain, part, self->parts, &length) - mean;
            within += deviation * deviation * length / whole;
        }
    }
    const double degrees = means.count * ((double)self->parts - 1);
    const double usual = USUAL_EXCESS * within / degrees + means.count * self->slack * self->slack;
    /* Paulson's approximation turns the ratio of two variances into a normal deviate. */
    const double root = cbrt(means.squares / (means.count - 1) / usual);
    const double a = 2 / (9 * (means.count - 1));
    const double b = 2 / (9 * degrees);
    return (1 - b) * root - (1 - a) > self->sigmas * sqrt(b * root * root + a);
}

/* Whether a test fails for either timed moment, in any phase that gives the row. */
static bool fails_test(bool (*test)(const test_input *), const mb_canonical *self,
                       size_t temperature, const mb_row_averages *estimate, double sigmas)
{
    const mb_row *row = mb_row_at(self, temperature);
    const bool both = row->phases == MB_BOTH_PHASES;
    for (size_t i = 0; i < (both ? 2 * MB_TIMED_MOMENTS : MB_TIMED_MOMENTS); i++) {
        const size_t moment = i % MB_TIMED_MOMENTS;
        const mb_phases phase = !both                  ? (mb_phases)row->phases
                                : i < MB_TIMED_MOMENTS ? MB_ORDERED_PHASE
                                                       : MB_DISORDERED_PHASE;
        if (test(&(test_input){self, temperature, moment, phase, MIN(self->parts, row->used),
                               estimate->slack[moment], sigmas}))
            return true;
    }
    return false;
}

bool mb_blocks_too_short(const mb_canonical *self, const mb_row *row, uint64_t count, double steps)
{
    return !mb_by_chain(self) && (count < self->parts || steps < (double)self->parts * PART_TAUS *
                                                                     mb_row_assumed_tau(row));
}

static uint64_t verdict_of(const mb_canonical *self, size_t temperature, double steps,
                           double thermalised)
{
    const mb_canonical_model *model = &self->model;
    const mb_row *row = mb_row_at(self, temperature);
    const strictness required = self->thermalisation == MB_AUTOMATIC ? AUTOMATIC : GIVEN;
    const mb_row_averages estimate = mb_row_estimate(self, temperature);
    const double assumed_tau = mb_row_assumed_tau(row);
    const mb_withholding *own =
        model->reason_to_withhold
            ? model->reason_to_withhold(model, row->beta, estimate.values, estimate.errors)
            : NULL;
    const uint64_t own_verdict =
        own ? MB_VERDICTS + (uint64_t)(own - model->reasons) : MB_CHECKS_PASSED;
    if (own && !own->longer_helps)
        return own_verdict;
    const bool apart = !model->disordered && steps >= COMPARABLE_TAUS * assumed_tau &&
                       fails_test(chains_differ, self, temperature, &estimate, required.sigmas);
    if (!row->fluctuated && (apart || estimate.expected > SURE_EXCITATIONS))
        return MB_FROZEN;
    if (thermalised < required.taus * assumed_tau)
        return MB_NOT_THERMALISED;
    if (!row->times[0].resolved || !row->times[1].resolved)
        return MB_UNRESOLVED;
    if (mb_blocks_too_short(self, row, row->used, steps))
        return MB_SHORT_BLOCKS;
    if (row->phases == MB_ALL_CHAINS && mb_start_at(self, row->beta) == MB_START_UNLIKE &&
        fails_test(starts_differ, self, temperature, &estimate, required.sigmas))
        return MB_STARTS_DIFFER;
    if (fails_test(drifts, self, temperature, &estimate, required.sigmas))
        return MB_DRIFTING;
    if (apart)
        return MB_CHAINS_DIFFER;
    if (mb_misses_phase(self, temperature))
        return model->chains == 1 ? MB_ONE_PHASE : MB_PHASE_MISSED;
    return estimate.in_domains ? MB_TRAPPED : own_verdict;
}

void mb_row_judge(const mb_canonical *self, size_t temperature, uint64_t spacing,
                  uint64_t thermalised)
{
    mb_row *row = mb_row_at(self, temperature);
    row->verdict =
        self->helpers[temperature]
            ? MB_CHECKS_PASSED
            : verdict_of(self, temperature, (double)(row->taken * spacing), (double)thermalised);
}
