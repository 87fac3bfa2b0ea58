/* ln g from a ladder's production, its check, and the tables and summary of a finished run. */
#include "physics/methods/ladder/private.h"

#include <inttypes.h>

static mb_ln_g_sample sample_of(const mb_ladder *self, const uint64_t *counts,
                                const uint64_t *earlier)
{
    return mb_ln_g_sample_of(&self->model.spectrum, self->groups, counts, earlier,
                             self->model.ln_states);
}

void mb_ladder_estimate_init(mb_ladder_estimate *estimate, const mb_ladder *self)
{
    const mb_ladder_model *model = &self->model;
    estimate->sample = sample_of(self, model->tally, NULL);
    estimate->moments = model->moments(model->problem, model->state);
    estimate->density = (mb_density){.spectrum = &model->spectrum,
                                     .transition = model->transition,
                                     .betas = self->settings->betas,
                                     .groups = self->groups,
                                     .ln_g = mb_sampled_ln_g,
                                     .data = &estimate->sample,
                                     .moments = estimate->moments};
}

void mb_ladder_estimate_clear(mb_ladder_estimate *estimate)
{
    mb_ln_g_sample_clear(&estimate->sample);
    g_free(estimate->moments);
}

double mb_ladder_halves_sigma(const mb_ladder *self)
{
    g_auto(mb_ln_g_sample) early = sample_of(self, self->early, NULL);
    g_auto(mb_ln_g_sample) late = sample_of(self, self->model.tally, self->early);
    return mb_drift_sigmas(self->groups, mb_sampled_ln_g, &early, &late, self->model.spectrum.bins);
}

static void add_rungs(const mb_ladder *self, mb_findings *findings)
{
    g_autofree uint64_t *walkers = g_new0(uint64_t, self->model.levels);
    for (uint64_t walker = 0; walker < self->groups.walkers; walker++)
        walkers[self->model.rungs[walker] % self->model.levels]++;
    mb_result_table *table = mb_findings_add_table(findings, "ladder", "beta,walkers");
    for (uint32_t rung = self->model.levels - 1; rung > 0; rung--)
        if (walkers[rung])
            mb_result_table_add(table,
                                (double[]){mb_ladder_beta(self, rung), (double)walkers[rung]});
    mb_findings_note(findings, "temperatures", (double)mb_result_table_rows(table));
}

void mb_ladder_analyse(const void *method, mb_findings *findings)
{
    const mb_ladder *self = method;
    const mb_ladder_progress *progress = self->progress;
    mb_findings_note(findings, "pilot_steps", (double)progress->pilot_steps);
    mb_findings_note(findings, "thermalisation_steps", (double)progress->begin);
    mb_findings_note(findings, "production_steps", (double)(progress->end - progress->begin));
    mb_findings_note(findings, "groups", (double)mb_group_count(self->groups));
    add_rungs(self, findings);

    g_auto(mb_ladder_estimate) estimate = {0};
    mb_ladder_estimate_init(&estimate, self);
    if (!mb_density_add_ln_g(&estimate.density, self->settings->target_error, findings))
        return;
    mb_density_add_thermodynamics(&estimate.density, findings);
    findings->bias_remedy =
        g_strdup_printf("Raise simulation.thermalisation above %" PRIu64 ", and %s",
                        progress->begin, mb_phrase->resume);
    const double sigma = mb_ladder_halves_sigma(self);
    mb_findings_note(findings, "halves_sigma", sigma);
    if (sigma > MB_LADDER_SIGMA_LIMIT) {
        mb_density_withhold(findings, "not in equilibrium");
        mb_fail(&findings->failure,
                "the two halves of production disagree by %.1f times their error, so the walkers "
                "were not in equilibrium and there are no results" MB_REMEDY "%s",
                sigma, findings->bias_remedy);
    }
    const uint64_t usual = mb_ladder_thermalisation(self->model.scales, self->groups.walkers);
    if (progress->begin < usual)
        mb_findings_warn(findings,
                         "a thermalisation of %" PRIu64 " steps may leave a bias that the halves "
                         "of production do not show. Raise simulation.thermalisation to %" PRIu64
                         ", and %s",
                         progress->begin, usual, mb_phrase->resume);
    mb_density_note_widening(mb_group_count(self->groups), "groups of walkers",
                             "use a smaller problem.group_size", findings);
}
