/* The errors of ln g itself, and checks that rest on them. */
#include "physics/density_of_states/density.h"

#include <inttypes.h>
#include <math.h>

/* Fill a value and an error for each bin, and return the RMS of the open bins' errors. */
static double estimate(const mb_density *density, double *ln_g, double *errors)
{
    const mb_spectrum *spectrum = density->spectrum;
    mb_jackknife(density->groups, density->ln_g, density->data, spectrum->bins, ln_g, errors);
    double squares = 0;
    double open = 0;
    for (size_t bin = 0; bin < spectrum->bins; bin++) {
        squares += spectrum->open[bin] ? errors[bin] * errors[bin] : 0;
        open += spectrum->open[bin];
    }
    return sqrt(squares / open);
}

double mb_density_error(const mb_density *density)
{
    g_autofree double *ln_g = g_new(double, density->spectrum->bins);
    g_autofree double *errors = g_new(double, density->spectrum->bins);
    return estimate(density, ln_g, errors);
}

bool mb_density_add_ln_g(const mb_density *density, double target_error, mb_findings *findings)
{
    const mb_spectrum *spectrum = density->spectrum;
    g_autofree double *ln_g = g_new(double, spectrum->bins);
    g_autofree double *errors = g_new(double, spectrum->bins);
    const double error = estimate(density, ln_g, errors);
    if (isnan(error)) {
        mb_density_add_nothing(density, "production too short", findings);
        return mb_fail(&findings->failure,
                       "production was too short to link all energies, so ln g is not "
                       "known" MB_REMEDY "Raise simulation.production, and %s",
                       mb_phrase->resume);
    }
    mb_result_table *dos = mb_findings_add_table(findings, "dos", "E,ln_g,error");
    for (size_t bin = 0; bin < spectrum->bins; bin++)
        if (spectrum->open[bin])
            mb_result_table_add(dos, (double[]){mb_energy(spectrum, bin), ln_g[bin], errors[bin]});
    mb_findings_note(findings, "rms_error", error);
    const char *normalisation = density->cut_below   ? "window"
                                : density->cut_above ? "ground_state"
                                                     : "all_states";
    json_object_set_new(findings->summary, "normalisation", json_string(normalisation));
    if (target_error > 0 && error > target_error)
        mb_fail(&findings->failure,
                "the error of ln g is %.3g, above the target of %g" MB_REMEDY
                "Raise the limit simulation.production or set it to auto, and %s",
                error, target_error, mb_phrase->resume);
    return true;
}

void mb_density_add_nothing(const mb_density *density, const char *status, mb_findings *findings)
{
    mb_density empty = *density;
    empty.ln_g = NULL;
    mb_density_add_thermodynamics(&empty, findings);
    mb_density_withhold(findings, status);
}

bool mb_density_check_groups(mb_groups groups, double target_error, mb_error *error)
{
    const size_t count = mb_group_count(groups);
    if (count >= 2 && count <= MB_MAX_GROUPS)
        return mb_density_check_target(target_error, count, "groups of walkers", error);
    return mb_refuse(error,
                     "problem.%s" MB_CAUSE "errors need 2 to %d groups, and %" PRIu64 " walkers in "
                     "groups of %" PRIu64 " make %zu" MB_REMEDY "%s",
                     groups.walkers == 1 ? "walkers" : "group_size", MB_MAX_GROUPS, groups.walkers,
                     groups.size, count, groups.walkers == 1 ? "Use more" : "Leave group_size out");
}
