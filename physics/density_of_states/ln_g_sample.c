#include "physics/density_of_states/ln_g_sample.h"

#include "physics/density_of_states/reweight.h"
#include "physics/density_of_states/transition_matrix.h"

#include <math.h>
#include <string.h>

static void fit(const mb_spectrum *spectrum, const double *counts, double ln_states, double *ln_g)
{
    const bool known = mb_ln_g_from_transitions(spectrum, counts, MB_NO_STIFFNESS, ln_g);
    const double excess = known ? mb_ln_z(spectrum, ln_g, 0, NULL) - ln_states : 0;
    for (size_t bin = 0; bin < spectrum->bins; bin++)
        ln_g[bin] = known && spectrum->open[bin] ? ln_g[bin] - excess : NAN;
}

mb_ln_g_sample mb_ln_g_sample_of(const mb_spectrum *spectrum, mb_groups groups,
                                 const uint64_t *counts, const uint64_t *earlier, double ln_states)
{
    const size_t count = mb_group_count(groups);
    const size_t cells = spectrum->bins * mb_moves(spectrum);
    g_autofree uint64_t *total = g_new0(uint64_t, cells);
    for (size_t group = 0, at = 0; group < count; group++)
        for (size_t cell = 0; cell < cells; cell++, at++)
            total[cell] += counts[at] - (earlier ? earlier[at] : 0);

    const mb_ln_g_sample sample = {spectrum, groups, g_new(double, (count + 1) * spectrum->bins)};
    g_autofree double *rest = g_new(double, cells);
    for (size_t omitted = 0, at = 0; omitted <= count; omitted++) {
        for (size_t cell = 0; cell < cells; cell++, at++) {
            const uint64_t own = omitted < count ? counts[at] - (earlier ? earlier[at] : 0) : 0;
            rest[cell] = (double)(total[cell] - own);
        }
        fit(spectrum, rest, ln_states, sample.ln_g + omitted * spectrum->bins);
    }
    return sample;
}

void mb_ln_g_sample_clear(mb_ln_g_sample *sample)
{
    g_clear_pointer(&sample->ln_g, g_free);
}

void mb_sampled_ln_g(const void *sample, size_t omitted, double *ln_g)
{
    const mb_ln_g_sample *self = sample;
    const size_t bins = self->spectrum->bins;
    memcpy(ln_g, self->ln_g + MIN(omitted, mb_group_count(self->groups)) * bins,
           bins * sizeof *ln_g);
}
