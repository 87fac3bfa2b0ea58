/* Estimates ln g from the counts of a multicanonical production run. */
#include "physics/density_of_states/reweight.h"
#include "physics/density_of_states/transition_matrix.h"
#include "physics/methods/multicanonical/private.h"

#include <math.h>
#include <string.h>

static void add_group(const mb_muca_sample *sample, size_t group, double sign, double *sums)
{
    size_t cells = mb_muca_group_cells(sample->muca);
    for (size_t cell = 0, at = group * cells; cell < cells; cell++, at++)
        sums[cell] += sign * (double)(sample->counts[at] - (sample->less ? sample->less[at] : 0));
}

mb_muca_sample mb_muca_sample_of(const mb_muca *self, const uint64_t *counts, const uint64_t *less)
{
    mb_muca_sample sample = {self, counts, less, g_new0(double, mb_muca_group_cells(self))};
    for (size_t group = 0; group < mb_group_count(self->groups); group++)
        add_group(&sample, group, 1, sample.total);
    return sample;
}

void mb_muca_sample_clear(mb_muca_sample *sample)
{
    g_free(sample->total);
}

static double *counts_without(const mb_muca_sample *sample, size_t omitted)
{
    size_t cells = mb_muca_group_cells(sample->muca);
    double *counts = memcpy(g_new(double, cells), sample->total, cells * sizeof(double));
    if (omitted < mb_group_count(sample->muca->groups))
        add_group(sample, omitted, -1, counts);
    return counts;
}

static bool ln_g_from_histogram(const mb_muca *self, const double *histogram, double *ln_g)
{
    for (size_t bin = 0; bin < self->model.spectrum.bins; bin++) {
        if (self->model.spectrum.open[bin] && histogram[bin] <= 0)
            return false;
        ln_g[bin] = log(histogram[bin]) - self->ln_w[bin];
    }
    return true;
}

static double excess_of(const mb_muca *self, const double *ln_g)
{
    if (self->cut_above && !self->cut_below)
        return ln_g[0] - self->model.ln_ground_states;
    return mb_ln_z(&self->model.spectrum, ln_g, 0, NULL) -
           (mb_muca_windowed(self) ? 0 : self->model.ln_states);
}

void mb_muca_ln_g(const void *sample, size_t omitted, double *ln_g)
{
    const mb_muca *self = ((const mb_muca_sample *)sample)->muca;
    const mb_spectrum *spectrum = &self->model.spectrum;
    g_autofree double *counts = counts_without(sample, omitted);
    bool known = self->columns == 1
                     ? ln_g_from_histogram(self, counts, ln_g)
                     : mb_ln_g_from_transitions(spectrum, counts, MB_NO_STIFFNESS, ln_g);
    double excess = known ? excess_of(self, ln_g) : 0;
    for (size_t bin = 0; bin < spectrum->bins; bin++)
        ln_g[bin] = known && spectrum->open[bin] ? ln_g[bin] - excess : NAN;
}

void mb_muca_shares(const void *sample, size_t omitted, double *shares)
{
    const mb_muca *self = ((const mb_muca_sample *)sample)->muca;
    g_autofree double *counts = counts_without(sample, omitted);
    double total = 0;
    for (size_t cell = 0; cell < mb_muca_group_cells(self); cell++)
        total += counts[cell];
    memset(shares, 0, self->model.spectrum.bins * sizeof *shares);
    for (size_t cell = 0; cell < mb_muca_group_cells(self); cell++)
        shares[cell / self->columns] += counts[cell] / total;
}

double mb_muca_error(const mb_muca *self)
{
    g_auto(mb_muca_sample) sample = mb_muca_sample_of(self, self->model.tally, NULL);
    const mb_density density = mb_muca_density(self, &sample);
    return mb_density_error(&density);
}

mb_density mb_muca_density(const mb_muca *self, const mb_muca_sample *sample)
{
    return (mb_density){.spectrum = &self->model.spectrum,
                        .cut_below = self->cut_below,
                        .cut_above = self->cut_above,
                        .transition = self->model.transition,
                        .betas = self->settings->betas,
                        .groups = self->groups,
                        .ln_g = sample ? mb_muca_ln_g : NULL,
                        .data = sample,
                        .moments = self->moments};
}
