/* Whether production can be trusted: round trips, autocorrelation, and equilibrium. */
#include "physics/density_of_states/reweight.h"
#include "physics/methods/multicanonical/private.h"

#include <inttypes.h>
#include <math.h>

enum { RELIABLE_GROUPS = 10 };

/* Neighbouring bins move together, so this is about three standard deviations of one number. */
static const double sigma_limit = 3;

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

/* The histogram shows walkers that are still spreading long before ln g does. */
static double compare_halves(const mb_muca *self)
{
    g_auto(mb_muca_sample) early = mb_muca_sample_of(self, self->early, NULL);
    g_auto(mb_muca_sample) late = mb_muca_sample_of(self, self->model.tally, self->early);
    const size_t bins = self->model.spectrum.bins;
    return fmax(mb_drift_sigmas(self->groups, mb_muca_ln_g, &early, &late, bins),
                mb_drift_sigmas(self->groups, mb_muca_shares, &early, &late, bins));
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

static double production_steps(const mb_muca *self)
{
    return (double)(self->progress->end - self->progress->begin);
}

/* The error of a mean over n correlated steps is √(2τ · variance / n). */
static double autocorrelation_time(const mb_muca_sample *sample)
{
    const mb_muca *self = sample->muca;
    double moments[2];
    double errors[2];
    mb_jackknife(self->groups, estimate_mean_bin, sample, 2, moments, errors);
    const double error = errors[0] / mb_error_widening(mb_group_count(self->groups));
    return error * error * production_steps(self) * (double)self->groups.walkers / (2 * moments[1]);
}

/* Whether the start can still show. The last iteration had production's weights, and so counts as
 * thermalisation. A histogram that begins a fifth off shifts a mean by τ / 5n of its spread, which
 * a long production of few walkers hides within its error. */
static bool remembers_start(const mb_muca *self, double tau)
{
    const mb_muca_record last = mb_muca_record_at(self, self->progress->iterations - 1);
    return tau > (double)(last.thermalisation + last.steps + self->progress->begin) &&
           50 * production_steps(self) < tau * (double)self->groups.walkers;
}

/* The halves of a short production agree even far from equilibrium, but its balance does not. */
mb_muca_checks mb_muca_check(const mb_muca_sample *sample)
{
    const mb_muca *self = sample->muca;
    /* The τ from a handful of groups is often far off by chance. */
    const double leeway = pow(fmax(1, RELIABLE_GROUPS / (double)mb_group_count(self->groups)), 2);
    mb_muca_checks checks = {.halves_sigma = compare_halves(self),
                             .balance_sigma = self->columns > 1
                                                  ? mb_rms_sigmas(self->groups, estimate_imbalance,
                                                                  sample, self->model.spectrum.bins)
                                                  : NAN,
                             .tau = autocorrelation_time(sample)};
    checks.tau_is_unresolved = !self->model.relaxation_is_known &&
                               production_steps(self) < MB_MUCA_TAUS_TO_RESOLVE * checks.tau;
    checks.equilibrium = checks.halves_sigma > sigma_limit            ? MB_HALVES_DIFFER
                         : checks.balance_sigma > sigma_limit         ? MB_UNBALANCED
                         : remembers_start(self, checks.tau / leeway) ? MB_SHORTER_THAN_TAU
                                                                      : MB_SETTLED;
    return checks;
}

static void note_round_trips(const mb_muca *self, mb_findings *findings)
{
    const mb_muca_progress *progress = self->progress;
    double resolution = (double)mb_muca_probe_interval(self);
    /* In a narrow window, walkers go to and fro between two probes. */
    bool resolved = mb_real(findings->summary, "autocorrelation_steps") >= 2 * resolution;
    bool enough = resolved && 2 * progress->passages >= self->groups.walkers;
    mb_findings_note(findings, "round_trips_seen", (double)progress->passages / 2);
    mb_findings_note(findings, "round_trip_steps",
                     enough ? 2 * (double)progress->watched_steps / (double)progress->passages
                            : NAN);
    mb_findings_note(findings, "round_trip_resolution", resolution);
}

static char *describe_non_equilibrium(const mb_muca_checks *checks)
{
    if (checks->equilibrium == MB_SHORTER_THAN_TAU)
        return g_strdup_printf("the autocorrelation time of at least %.2g steps exceeds the "
                               "thermalisation",
                               checks->tau);
    bool drift = checks->equilibrium == MB_HALVES_DIFFER;
    return g_strdup_printf("%s disagree by %.1f times their error",
                           drift ? "the two halves of production"
                                 : "the histogram and the transition counts",
                           drift ? checks->halves_sigma : checks->balance_sigma);
}

/* Many walkers in equilibrium need no long production, so τ may stay unresolved in one that the
 * user has set. An automatic one that leaves it unresolved has reached its cap. */
static void judge(const mb_muca *self, const mb_muca_checks *checks, mb_findings *findings)
{
    if (checks->equilibrium != MB_SETTLED) {
        g_autofree char *cause = describe_non_equilibrium(checks);
        mb_density_withhold(findings, "not in equilibrium");
        mb_fail(&findings->failure,
                "%s, so the walkers were not in equilibrium and there are no results" MB_REMEDY
                "Raise simulation.thermalisation above %" PRIu64 ", and %s",
                cause, self->progress->begin, mb_phrase->resume);
    } else if (checks->tau_is_unresolved && self->settings->production == MB_AUTOMATIC) {
        mb_density_withhold(findings, "autocorrelation time not resolved");
        mb_fail(&findings->failure,
                "the autocorrelation time is at least %.2g steps, which the longest automatic "
                "production cannot resolve, so there are no results" MB_REMEDY
                "Raise simulation.production above %.0f, and %s",
                checks->tau, 2 * production_steps(self) * (double)self->groups.walkers,
                mb_phrase->resume);
    }
}

void mb_muca_diagnose(const mb_muca_sample *sample, mb_findings *findings)
{
    const mb_muca *self = sample->muca;
    const mb_muca_checks checks = mb_muca_check(sample);
    mb_findings_note(findings, "autocorrelation_steps", checks.tau);
    json_object_set_new(findings->summary, "autocorrelation_is_bound",
                        json_boolean(production_steps(self) < 10 * checks.tau));
    note_round_trips(self, findings);
    mb_findings_note(findings, "halves_sigma", checks.halves_sigma);
    mb_findings_note(findings, "balance_sigma", checks.balance_sigma);
    judge(self, &checks, findings);
    mb_density_note_widening(mb_group_count(self->groups), "groups of walkers",
                             "use more walkers or a smaller problem.group_size", findings);
}
