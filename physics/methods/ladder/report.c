/* The text, summary rows and figures of a run on a ladder. */
#include "physics/methods/figures.h"
#include "physics/methods/ladder/private.h"

static const mb_summary_row rows[] = {
    {"temperatures", .label = "temperatures"},
    {"pilot_steps", .label = "steps of the pilot"},
    {"thermalisation_steps", .label = "steps of thermalisation"},
    {"production_steps", .label = "steps of production"},
    {"groups", .label = "groups of walkers"},
    MB_DENSITY_ROWS,
    {"halves_sigma", "difference of the halves / error", .digits = 3},
    {0},
};

static const mb_method_figure figures[] = {MB_DENSITY_FIGURES, {0}};

static char *paragraph(const json_t *record, const json_t *problem, const json_t *results)
{
    if (!json_object_get(results, "rms_error"))
        return NULL;
    return g_strdup_printf(
        "The density of states was found with muca-bench %s from the numbers of possible spin "
        "flips (the broad-histogram relation: de Oliveira, Penna and Herrmann, Braz. J. Phys. 26, "
        "677 (1996)), counted in %.0f lattices at %.0f fixed temperatures of both signs. The "
        "lattices were updated by demons (Creutz, Phys. Rev. Lett. 50, 1411 (1983)), which met a "
        "heat bath drawn from Philox4x32-%.0f once in each step of 32 sweeps. Each lattice began "
        "ordered, and made %.0f steps of thermalisation and %.0f of production. Errors are one "
        "standard error, by the jackknife over %.0f groups of lattices.",
        mb_text(record, "version"), mb_real(problem, "walkers"), mb_real(results, "temperatures"),
        mb_real(problem, "rounds"), mb_real(results, "thermalisation_steps"),
        mb_real(results, "production_steps"), mb_real(results, "groups"));
}

const mb_method_report mb_ladder_report = {"ladder", MB_DENSITY_TABLES " ladder.csv", rows, figures,
                                           .paragraph = paragraph};
