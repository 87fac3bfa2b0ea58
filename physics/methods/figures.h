/* Rows of mb_method_figure and mb_summary_row that several methods have. */
#ifndef MB_METHODS_FIGURES_H
#define MB_METHODS_FIGURES_H

/* clang-format off */
#define MB_THERMO_FIGURE(column, label, text) \
    {column, "thermo", "beta", .y = (column), .x_label = "β", .y_label = (label), .caption = (text)}

#define MB_MAGNET_FIGURES                                                                          \
    MB_THERMO_FIGURE("energy", "energy per site, {/:Italic u}", "The energy per site."),           \
    MB_THERMO_FIGURE("specific_heat", "specific heat per site, {/:Italic C}",                      \
                     "The specific heat per site."),                                               \
    MB_THERMO_FIGURE("abs_m", "magnetisation, |{/:Italic m}|",                                     \
                     "The absolute magnetisation per site."),                                      \
    MB_THERMO_FIGURE("susceptibility", "susceptibility, χ",                                        \
                     "The susceptibility, βN(⟨m²⟩ − ⟨|m|⟩²)."),                                    \
    MB_THERMO_FIGURE("susceptibility_hot", "susceptibility of the hot phase",                      \
                     "The susceptibility of the hot phase, βN⟨m²⟩.")

#define MB_BINDER_FIGURE \
    MB_THERMO_FIGURE("binder", "Binder cumulant", "The Binder cumulant, 1 − ⟨m⁴⟩ / 3⟨m²⟩².")

#define MB_MERGED_ROWS(chi2_label) \
    {"merged_runs", .label = "merged runs"}, {"chi2_per_dof", chi2_label, .digits = 3}

/* Of a method that finds ln g, with the tables that it then has. */
#define MB_DENSITY_TABLES \
    "thermo.csv dos.csv weights.csv distributions.csv coexistence.csv exact_dos.csv " \
    "exact_thermo.csv jackknife.npy moments.csv"
#define MB_DENSITY_ROWS                                                                            \
    MB_MERGED_ROWS("χ² per degree of freedom between the runs"),                                   \
    {"rms_error", "RMS error of ln g", .digits = 3},                                               \
    {"rms_deviation", "RMS deviation from the exact ln g", .digits = 3},                           \
    {"rms_sigma", "RMS of deviation / error", .digits = 3}
#define MB_DENSITY_FIGURES                                                                         \
    {"ln_g", "dos", "E", .y = "ln_g", .x_label = "{/:Italic E}",                                   \
     .y_label = "ln {/:Italic g}({/:Italic E})", .caption = "The density of states."},             \
    {"deviation", "dos", "E", MB_DEVIATIONS, .y = "ln_g", .x_label = "{/:Italic E}",               \
     .y_label = "ln {/:Italic g} − exact",                                                         \
     .caption = "The deviation from the exact density of states, with one standard error. "        \
                "Neighbouring energies deviate together."},                                        \
    MB_MAGNET_FIGURES, MB_BINDER_FIGURE,                                                           \
    {"distributions", "distributions", "beta", MB_WHOLE_TABLE, .key_entries = 3, .key_length = 10, \
     .caption = "The canonical distribution of the energy, at the peak of the specific heat and "  \
                "to either side.",                                                                 \
     .other_if = "coexistence",                                                                    \
     .other_caption = "The canonical distribution of the energy where its peaks have equal "       \
                      "height, and where each ordered phase has the weight of the disordered one."}
/* clang-format on */

#endif
