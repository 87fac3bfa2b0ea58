/* The text, summary rows and figures of a multicanonical run. */
#include "physics/methods/figures.h"
#include "physics/methods/multicanonical/private.h"

static const mb_summary_row rows[] = {
    {"iterations", .label = "iterations"},
    {"iteration_steps", .label = "steps of iteration"},
    {"thermalisation_steps", .label = "steps of thermalisation"},
    {"production_steps", .label = "steps of production"},
    {"groups", .label = "groups of walkers"},
    MB_DENSITY_ROWS,
    {"halves_sigma", "difference of the halves / error", .digits = 3},
    {"balance_sigma", "imbalance of the histogram / error", .digits = 3},
    {"round_trips_seen", .label = "round trips seen"},
    {"round_trip_steps", "steps per round trip, about", .digits = 2},
    {"autocorrelation_steps", "autocorrelation time of E, steps", 2, "autocorrelation_is_bound"},
    {.key = "coexistence"},
    {0},
};

static const mb_method_figure figures[] = {
    MB_DENSITY_FIGURES,
    {"histograms", "histograms", "iteration", MB_CURVES, .x = "E", .y = "count",
     .caption = "The histogram of each iteration, or of every few. The iterations grow longer."},
    {"convergence", "convergence", "iteration", MB_WHOLE_TABLE, .key_entries = 2, .key_length = 17,
     .caption = "How far each iteration's histogram is from flat: the largest |H / mean − 1|, and "
                "the Kullback–Leibler distance. Unvisited energies count in both."},
    {0},
};

static char *paragraph(const json_t *record, const json_t *problem, const json_t *results)
{
    if (!json_object_get(results, "rms_error") || !json_object_get(results, "iterations"))
        return NULL;
    bool cudamuca = mb_is(json_object_get(record, "simulation"), "method", "cudamuca");
    return g_strdup_printf(
        "The density of states was found with muca-bench %s by parallel multicanonical sampling "
        "(Gross, Zierenberg, Weigel and Janke, Comput. Phys. Commun. 224, 387 (2018)), with %.0f "
        "walkers and the generator Philox4x32-%.0f. %sThe weights took %.0f iterations of %s. Each "
        "walker then made %.3g steps of thermalisation and %.3g of production, from whose %s ln g "
        "was estimated. Errors are one standard error, by the jackknife over %.0f groups of "
        "walkers.",
        mb_text(record, "version"), mb_real(problem, "walkers"), mb_real(problem, "rounds"),
        mb_is(problem, "site_order", "checkerboard")
            ? "Sites were updated in checkerboard order, interspersed with random ones. "
            : "",
        mb_real(results, "iterations"),
        cudamuca ? "those authors' recursion" : "a transition-matrix recursion",
        mb_real(results, "thermalisation_steps"), mb_real(results, "production_steps"),
        cudamuca ? "histogram" : "counts of proposed moves", mb_real(results, "groups"));
}

const mb_method_report mb_muca_report = {"multicanonical",
                                         MB_DENSITY_TABLES " histograms.csv convergence.csv", rows,
                                         figures, .paragraph = paragraph};
