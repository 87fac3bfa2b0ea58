/* The text, summary rows and figures of a canonical run. */
#include "physics/methods/canonical/canonical.h"
#include "physics/methods/figures.h"

static const mb_summary_row rows[] = {
    {"temperatures", .label = "temperatures"},
    {"thermalisation_steps", .label = "steps of thermalisation"},
    {"production_steps", .label = "steps of production"},
    MB_MERGED_ROWS("largest χ² per degree of freedom between the runs"),
    {"lowest_swap_rate", "lowest swap rate", .digits = 3},
    {"round_trips_seen", .label = "round trips seen"},
    {"round_trip_steps", "steps per round trip, about", .digits = 2},
    {"lowest_energy", "lowest energy per site seen", .digits = 7},
    {"mean_lowest_energy", "lowest energy per site seen, mean of the samples", .digits = 5},
    {0},
};

static const mb_method_figure figures[] = {
    MB_MAGNET_FIGURES,
    MB_THERMO_FIGURE(
        "tau_energy", "autocorrelation time, steps",
        "The integrated autocorrelation time of the energy, where the run could tell it."),
    MB_BINDER_FIGURE,
    MB_THERMO_FIGURE(
        "helicity", "helicity modulus, Υ",
        "The helicity modulus. On a large lattice it jumps at the transition, from 0 to 2/πβ."),
    MB_THERMO_FIGURE("acceptance", "trajectories accepted",
                     "The share of the measured trajectories that were accepted."),
    MB_THERMO_FIGURE("abs_q", "overlap, |{/:Italic q}|", "The absolute overlap of two replicas."),
    MB_THERMO_FIGURE("glass_susceptibility", "spin-glass susceptibility",
                     "The spin-glass susceptibility, N[⟨q²⟩]."),
    MB_THERMO_FIGURE("glass_binder", "Binder ratio of the overlap",
                     "The Binder ratio of the overlap, (3 − [⟨q⁴⟩] / [⟨q²⟩]²) / 2."),
    {"overlap", "overlap", "beta", MB_WHOLE_TABLE, .key_entries = 6, .key_length = 9,
     .caption = "The distribution of the overlap, averaged over the samples, at up to six "
                "temperatures. The bands are one standard error."},
    {"swap_rate", "swaps", "beta", .y = "swap_rate", .x_label = "β", .y_label = "swaps accepted",
     .caption = "The share of swaps with the next colder temperature that were accepted."},
    {0},
};

static char *paragraph(const json_t *record, const json_t *problem, const json_t *results)
{
    if (!json_object_get(results, "errors_from"))
        return NULL;
    const char *algorithm = mb_text(results, "algorithm");
    return g_strdup_printf(
        "The averages were found with muca-bench %s by %s of %.0f walkers, with the generator "
        "Philox4x32-%.0f. At each temperature, up to %.0f steps of thermalisation were followed by "
        "up to %.0f steps, with a measurement every %.0f; the table has each temperature's own. "
        "Errors are one standard error, by the jackknife over %s. Autocorrelation times are from "
        "binning.",
        mb_text(record, "version"), *algorithm ? algorithm : "checkerboard sweeps",
        mb_real(problem, "walkers"), mb_real(problem, "rounds"),
        mb_real(results, "thermalisation_steps"), mb_real(results, "production_steps"),
        mb_real(problem, "measure_every"), mb_text(results, "errors_from"));
}

const mb_method_report mb_canonical_report = {
    "canonical",
    "thermo.csv jackknife.csv series.csv series.npy swaps.csv round_trips.csv exact_thermo.csv"
    " overlap.csv samples.csv lowest.csv lowest_spins.npy bonds.npy agreement.csv",
    rows,
    figures,
    paragraph,
    .prints_thermo = true};
