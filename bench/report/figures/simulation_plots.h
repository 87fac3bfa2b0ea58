/* The figures of a simulation, from the CSV files of its folder. */
#ifndef MB_FIGURES_SIMULATION_PLOTS_H
#define MB_FIGURES_SIMULATION_PLOTS_H

#include "bench/report/data/study.h"
#include "bench/report/figures/figure.h"

typedef struct {
    const char *folder;
    const json_t *record;
    const mb_method_report *method;
    mb_figures *figures;
    json_t *captions;      /* by the figure's name, in the page's order */
    const mb_study *study; /* of this run alone */
} mb_simulation_plots;

/* Add each of the method's figures for which there is data, with its caption. */
bool mb_simulation_plots_add_all(const mb_simulation_plots *self, mb_error *error);

/* The numbers of NAME.csv, which has the column `key`; NULL if there are none. */
mb_table *mb_simulation_plots_table(const mb_simulation_plots *self, const char *name,
                                    const char *key, int digits);

#endif
