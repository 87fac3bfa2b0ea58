/* Whether production can be trusted: round trips, autocorrelation, and equilibrium. */
#include "kernels/common/muca_private.h"
#include "kernels/common/reweight.h"

#include <inttypes.h>
#include <math.h>

enum { RELIABLE_GROUPS = 10 };

/* Neighbouring bins move together, so this is about three standard deviations of one number. */
static const double sigma_limit = 3;

typedef struct {
    mb_estimator *estimator;
    const mb_muca_sample *early, *late;
} halves;

static void estimate_drift(const void *data, size_t omitted, double *drift)
{
    const halves *both = data;
    size_t bins = both->early->muca->model.spectrum.bins;
    g_autofree double *before = g_new(double, bins);
    both->estimator(both->early, omitted, before);
    both->estimator(both->late, omitted, drift);
    for (size_t bin = 0; bin < bins; bin++)
        drift[bin] -= before[bin];
}

/* The share of each bin's visits, less the share that ln g and the weights give it in equilibrium.
 */
static void estimate_imbalance(const void *data, size_t omitted, double *imbalance)
{
    const mb_muca *self = ((const mb_muca_sample *)data)->muca;
    const mb_spectrum *spectrum = &self->model.spectrum;
    g_autofree double *ln_share = g_new(double, spectrum->bins);
    g_autofree double *expected = g_new(double, spectrum->bins);
    mb_muca_ln_g(data, omitted, ln_share);
    for (size_t bin = 0; bin < spectrum->bins; bin++)
        ln_share[bin] += self->ln_w[bin];
    mb_ln_z(spectrum, ln_share, 0, expected);
    mb_muca_shares(data, omitted, imbalance);
    for (size_t bin = 0; bin < spectrum->bins; bin++)
        imbalance[bin] -= expected[bin];
}

/* The RMS over the bins of an estimate that should vanish, in units of its error; NaN if unknown.
 */
static double sigmas_of(const mb_muca *self, mb_estimator *estimator, const void *data)
{
    size_t bins = self->model.spectrum.bins;
    g_autofree double *values = g_new(double, bins);
    g_autofree double *errors = g_new(double, bins);
    mb_jackknife(self->groups, estimator, data, bins, values, errors);
    double squares = 0;
    double known = 0;
    for (size_t bin = 0; bin < bins; bin++) {
        if (errors[bin] > 0) {
            squares += pow(values[bin] / errors[bin], 2);
            known++;
        }
    }
    return known > 0 ? sqrt(squares / known) : NAN;
}

/* The histogram shows walkers that are still spreading long before ln g does. */
static double compare_halves(const mb_muca *self)
{
    g_auto(mb_muca_sample) early = mb_muca_sample_of(self, self->early, NULL);
    g_auto(mb_muca_sample) late = mb_muca_sample_of(self, self->model.tally, self->early);
    return fmax(sigmas_of(self, estimate_drift, &(halves){mb_muca_ln_g, &early, &late}),
                sigmas_of(self, estimate_drift, &(halves){mb_muca_shares, &early, &late}));
}

/* The halves of a short production agree even far from equilibrium, but its balance does not. */
static void check_equilibrium(const mb_muca_sample *sample, mb_findings *findings)
{
    const mb_muca *self = sample->muca;
    double drift = compare_halves(self);
    double imbalance = self->columns > 1 ? sigmas_of(self, estimate_imbalance, sample) : NAN;
    mb_findings_note(findings, "halves_sigma", drift);
    mb_findings_note(findings, "balance_sigma", imbalance);
    /* Errors from a handful of groups are often far too small by chance. */
    double scarcity = fmax(1, RELIABLE_GROUPS / (double)mb_group_count(self->groups));
    double limit = sigma_limit * scarcity * scarcity;
    if (drift > limit || imbalance > limit)
        mb_findings_warn(findings,
                         "%s disagree by %.1f times their error, so the walkers were not in "
                         "equilibrium and the error bars are too small. Raise "
                         "simulation.thermalisation from %" PRIu64
                         "; more walkers do not cure this",
                         drift > limit ? "the two halves of production"
                                       : "the histogram and the transition counts",
                         drift > limit ? drift : imbalance, self->progress->begin);
}

static void estimate_mean_bin(const void *data, size_t omitted, double *moments)
{
    const mb_muca_sample *sample = data;
    size_t bins = sample->muca->model.spectrum.bins;
    g_autofree double *shares = g_new(double, bins);
    mb_muca_shares(sample, omitted, shares);
    moments[0] = moments[1] = 0;
    for (size_t bin = 0; bin < bins; bin++)
        moments[0] += shares[bin] * (double)bin;
    for (size_t bin = 0; bin < bins; bin++)
        moments[1] += shares[bin] * pow((double)bin - moments[0], 2);
}

/* The error of a mean over n correlated steps is √(2τ · variance / n). */
static void note_autocorrelation(const mb_muca_sample *sample, mb_findings *findings)
{
    const mb_muca *self = sample->muca;
    double moments[2];
    double errors[2];
    mb_jackknife(self->groups, estimate_mean_bin, sample, 2, moments, errors);
    double steps = (double)(self->progress->end - self->progress->begin);
    double tau = errors[0] * errors[0] * steps * (double)self->groups.walkers / (2 * moments[1]);
    mb_findings_note(findings, "autocorrelation_steps", tau);
    json_object_set_new(findings->summary, "autocorrelation_is_bound",
                        json_boolean(steps < 10 * tau));
}

static void note_round_trips(const mb_muca *self, mb_findings *findings)
{
    const mb_muca_progress *progress = self->progress;
    double resolution = (double)mb_muca_probe_interval(self);
    /* In a narrow window, walkers go to and fro between two looks. */
    bool resolved = mb_real(findings->summary, "autocorrelation_steps") >= 2 * resolution;
    bool enough = resolved && 2 * progress->passages >= self->groups.walkers;
    mb_findings_note(findings, "round_trips_seen", (double)progress->passages / 2);
    mb_findings_note(findings, "round_trip_steps",
                     enough ? 2 * (double)progress->watched_steps / (double)progress->passages
                            : NAN);
    mb_findings_note(findings, "round_trip_resolution", resolution);
}

void mb_muca_diagnose(const mb_muca_sample *sample, mb_findings *findings)
{
    const mb_muca *self = sample->muca;
    note_autocorrelation(sample, findings);
    note_round_trips(self, findings);
    check_equilibrium(sample, findings);
    if (mb_group_count(self->groups) < RELIABLE_GROUPS)
        mb_findings_warn(findings,
                         "the errors come from only %zu groups of walkers, and are rough. Use more "
                         "walkers or a smaller problem.group_size",
                         mb_group_count(self->groups));
}
