/* The tables and summary of a finished multicanonical run. */
#include "physics/density_of_states/flatness.h"
#include "physics/methods/multicanonical/private.h"

#include <math.h>

enum { MOST_HISTOGRAM_ROWS = 400000 };

/* Large lattices give only every few iterations, counted back from the last. */
static void add_histograms(const mb_muca *self, mb_findings *findings)
{
    const mb_spectrum *spectrum = &self->model.spectrum;
    mb_result_table *series =
        mb_findings_add_table(findings, "histograms", "iteration,E,ln_w,count");
    size_t count = mb_muca_iterations(self);
    size_t stride = count * spectrum->bins / MOST_HISTOGRAM_ROWS + 1;
    for (size_t k = (count - 1) % stride; k < count; k += stride) {
        mb_muca_record record = mb_muca_record_at(self, k);
        for (size_t bin = 0; bin < spectrum->bins; bin++)
            if (spectrum->open[bin])
                mb_result_table_add(series,
                                    (double[]){(double)k, mb_energy(spectrum, bin),
                                               record.ln_w[bin], (double)record.histogram[bin]});
    }
}

static void add_convergence(const mb_muca *self, mb_findings *findings)
{
    const mb_spectrum *spectrum = &self->model.spectrum;
    mb_result_table *convergence = mb_findings_add_table(
        findings, "convergence", "iteration,updates,deviation,kullback_leibler,unvisited");
    double steps = 0;
    mb_flatness flatness = {0};
    for (size_t k = 0; k < self->progress->iterations; k++) {
        mb_muca_record record = mb_muca_record_at(self, k);
        flatness = mb_flatness_of(spectrum, record.histogram);
        steps += (double)(record.thermalisation + record.steps);
        mb_result_table_add(convergence, (double[]){(double)k, steps * (double)self->groups.walkers,
                                                    flatness.deviation, flatness.kullback,
                                                    (double)flatness.unvisited});
    }
    mb_findings_note(findings, "iterations", (double)self->progress->iterations);
    mb_findings_note(findings, "iteration_steps", steps);
    json_object_set_new(findings->summary, "converged", json_boolean(self->progress->converged));
    if (!self->progress->converged)
        mb_fail(&findings->failure,
                "the weights did not converge in %zu iterations: %zu reachable energies were not "
                "visited in the last, and its histogram is off flat by up to %.0f%%" MB_REMEDY
                "Raise simulation.max_iterations, and %s",
                mb_muca_iterations(self), flatness.unvisited, 100 * flatness.deviation,
                mb_phrase->resume);
}

static void add_weights(const mb_muca *self, mb_findings *findings)
{
    const mb_spectrum *spectrum = &self->model.spectrum;
    mb_result_table *weights = mb_findings_add_table(findings, "weights", "E,ln_w");
    for (size_t bin = 0; bin < spectrum->bins; bin++)
        if (spectrum->open[bin])
            mb_result_table_add(weights, (double[]){mb_energy(spectrum, bin), self->ln_w[bin]});
}

static void add_production(const mb_muca *self, mb_findings *findings)
{
    const mb_muca_progress *progress = self->progress;
    mb_findings_note(findings, "groups", (double)mb_group_count(self->groups));
    mb_findings_note(findings, "thermalisation_steps", (double)progress->begin);
    mb_findings_note(findings, "production_steps", (double)(progress->end - progress->begin));
    if (self->moments)
        mb_findings_note(findings, "magnetisation_interval", (double)*self->order_interval);
    g_auto(mb_muca_sample) sample = mb_muca_sample_of(self, self->model.tally, NULL);
    const mb_density density = mb_muca_density(self, &sample);
    if (!mb_density_add_ln_g(&density, self->settings->target_error, findings))
        return;
    findings->bias_remedy = g_strdup_printf("Raise simulation.thermalisation above %.0f, and %s",
                                            (double)progress->begin, mb_phrase->resume);
    mb_density_add_thermodynamics(&density, findings);
    mb_muca_diagnose(&sample, findings);
}

void mb_muca_analyse(const void *method, mb_findings *findings)
{
    const mb_muca *self = method;
    add_convergence(self, findings);
    add_histograms(self, findings);
    add_weights(self, findings);
    const mb_density unknown = mb_muca_density(self, NULL);
    if (self->progress->end > 0)
        add_production(self, findings);
    else if (!self->progress->converged)
        mb_density_add_nothing(&unknown, "weights not converged", findings);
}
