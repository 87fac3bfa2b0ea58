/* Estimates ln g from the independent Wang-Landau runs, with its error and bias. */
#include "physics/density_of_states/density.h"
#include "physics/density_of_states/reweight.h"
#include "physics/methods/wang-landau/private.h"

#include <math.h>
#include <string.h>

#define ESTIMATE_COLUMNS "updates,E,ln_g,error"
enum { UPDATES, ENERGY, LN_G, ERROR, COLUMNS };

typedef struct {
    const mb_wl *method;
    const double *runs; /* [run][bin] */
    double *total;
} sample;

static sample sample_of(const mb_wl *self, const double *runs)
{
    const size_t bins = self->spectrum.bins;
    sample made = {self, runs, g_new0(double, bins)};
    for (size_t run = 0; run < self->runs; run++)
        for (size_t bin = 0; bin < bins; bin++)
            made.total[bin] += runs[run * bins + bin];
    return made;
}

static void clear_sample(sample *self)
{
    g_free(self->total);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sample, clear_sample)

static mb_groups groups_of(const mb_wl *self)
{
    return (mb_groups){self->runs, 1};
}

/* An mb_estimator: the mean of the runs, normalised so that g adds up to the number of states. */
static void estimate_ln_g(const void *data, size_t omitted, double *ln_g)
{
    const sample *from = data;
    const mb_spectrum *spectrum = &from->method->spectrum;
    const size_t runs = from->method->runs;
    for (size_t bin = 0; bin < spectrum->bins; bin++)
        ln_g[bin] = omitted < runs
                        ? (from->total[bin] - from->runs[omitted * spectrum->bins + bin]) /
                              (double)(runs - 1)
                        : from->total[bin] / (double)runs;
    double excess = mb_ln_z(spectrum, ln_g, 0, NULL) -
                    (double)spectrum->sites * from->method->model->ln_states_per_site;
    for (size_t bin = 0; bin < spectrum->bins; bin++)
        ln_g[bin] = spectrum->open[bin] ? ln_g[bin] - excess : NAN;
}

/* An mb_estimator of two samples: the second less the first. */
static void estimate_change(const void *data, size_t omitted, double *change)
{
    const sample *pair = data;
    const size_t bins = pair->method->spectrum.bins;
    g_autofree double *before = g_new(double, bins);
    estimate_ln_g(&pair[0], omitted, before);
    estimate_ln_g(&pair[1], omitted, change);
    for (size_t bin = 0; bin < bins; bin++)
        change[bin] -= before[bin];
}

static mb_density density_of(const sample *from)
{
    const mb_wl *self = from->method;
    return (mb_density){.spectrum = &self->spectrum,
                        .transition = self->model->transition,
                        .betas = self->settings->betas,
                        .groups = groups_of(self),
                        .ln_g = estimate_ln_g,
                        .data = from};
}

/* The bias is minus the change that is still to come, if it falls as 1/t. */
static const mb_result_table *add_drift(const sample *now, mb_findings *findings)
{
    const mb_wl *self = now->method;
    const mb_spectrum *spectrum = &self->spectrum;
    g_auto(sample) before = sample_of(self, self->older);
    g_autofree double *changes = g_new(double, spectrum->bins);
    g_autofree double *errors = g_new(double, spectrum->bins);
    mb_jackknife(groups_of(self), estimate_change, (sample[]){before, *now}, spectrum->bins,
                 changes, errors);
    const double growth = (double)self->progress->steps / (double)self->progress->older_steps - 1;
    mb_result_table *table = mb_findings_add_table(findings, "drift", MB_DRIFT_COLUMNS);
    for (size_t bin = 0; bin < spectrum->bins; bin++)
        if (spectrum->open[bin])
            mb_result_table_add(table, (double[]){mb_energy(spectrum, bin), -changes[bin] / growth,
                                                  errors[bin] / growth});
    return table;
}

mb_drift mb_wl_quality_of(const mb_wl *self)
{
    g_autofree double *runs = mb_wl_join(self);
    g_auto(sample) now = sample_of(self, runs);
    const mb_density density = density_of(&now);
    const double error = mb_density_error(&density);
    g_autoptr(mb_findings) scratch = mb_findings_new();
    return self->progress->older_steps ? mb_drift_of(add_drift(&now, scratch), error)
                                       : (mb_drift){error, NAN, NAN};
}

/* Append a row for each reachable energy. */
static void tabulate(const sample *from, GArray *rows)
{
    const mb_wl *self = from->method;
    const mb_spectrum *spectrum = &self->spectrum;
    const double updates = (double)self->progress->steps * (double)self->state->walkers;
    g_autofree double *ln_g = g_new(double, spectrum->bins);
    g_autofree double *errors = g_new(double, spectrum->bins);
    mb_jackknife(groups_of(self), estimate_ln_g, from, spectrum->bins, ln_g, errors);
    for (size_t bin = 0; bin < spectrum->bins; bin++) {
        const double row[COLUMNS] = {updates, mb_energy(spectrum, bin), ln_g[bin], errors[bin]};
        if (spectrum->open[bin])
            g_array_append_vals(rows, row, COLUMNS);
    }
}

void mb_wl_keep_estimate(mb_wl *self)
{
    const size_t bytes = self->runs * self->spectrum.bins * sizeof(double);
    g_autofree double *runs = mb_wl_join(self);
    memcpy(self->older, self->newer, bytes);
    memcpy(self->newer, runs, bytes);
    self->progress->older_steps = self->progress->newer_steps;
    self->progress->newer_steps = self->progress->steps;
    g_auto(sample) now = sample_of(self, runs);
    tabulate(&now, self->estimates);
}

void mb_wl_add_estimates(const mb_wl *self, mb_findings *findings)
{
    g_autofree double *runs = mb_wl_join(self);
    g_auto(sample) now = sample_of(self, runs);
    g_autoptr(GArray) last = g_array_new(false, false, sizeof(double));
    tabulate(&now, last);
    mb_result_table *dos = mb_findings_add_table(findings, "dos", "E,ln_g,error");
    mb_result_table *weights = mb_findings_add_table(findings, "weights", "E,ln_w");
    for (guint first = 0; first < last->len; first += COLUMNS) {
        const double *row = &g_array_index(last, double, first);
        mb_result_table_add(dos, row + ENERGY);
        mb_result_table_add(weights, (double[]){row[ENERGY], -row[LN_G]});
    }
    json_object_set_new(findings->summary, "normalisation", json_string("all_states"));
    findings->bias_remedy =
        g_strdup_printf("Under the schedule 1/t, lower simulation.final_ln_f and %s; or run 1/t "
                        "with a wider problem.window in another folder",
                        mb_phrase->resume);

    mb_result_table *estimates = mb_findings_add_table(findings, "estimates", ESTIMATE_COLUMNS);
    g_array_append_vals(estimates->cells, self->estimates->data, self->estimates->len);
    if (self->progress->newer_steps < self->progress->steps)
        g_array_append_vals(estimates->cells, last->data, last->len);

    if (self->progress->older_steps)
        add_drift(&now, findings);
    const mb_density density = density_of(&now);
    mb_density_add_thermodynamics(&density, findings);
}

void mb_wang_landau_accuracy(mb_findings *findings)
{
    const mb_result_table *estimates = mb_findings_find(findings, "estimates");
    if (!estimates)
        return;
    const mb_result_table *exact = mb_findings_find(findings, "exact_dos");
    const size_t energies = mb_result_table_rows(mb_findings_find(findings, "dos"));
    mb_result_table *accuracy =
        mb_findings_add_table(findings, "accuracy", "updates,error,deviation");
    for (size_t first = 0; first < mb_result_table_rows(estimates); first += energies) {
        double errors = 0;
        double deviations = 0;
        for (size_t i = 0; i < energies; i++) {
            const double *row = mb_result_table_row(estimates, first + i);
            errors += pow(row[ERROR], 2);
            deviations += exact ? pow(row[LN_G] - mb_result_table_row(exact, i)[1], 2) : NAN;
        }
        mb_result_table_add(accuracy, (double[]){mb_result_table_row(estimates, first)[UPDATES],
                                                 sqrt(errors / (double)energies),
                                                 sqrt(deviations / (double)energies)});
    }
}
