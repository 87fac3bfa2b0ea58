/* The tables of one simulation, for people. Estimates are written as in 1.0855(55). */
#ifndef MB_TABLES_SIMULATION_TABLES_H
#define MB_TABLES_SIMULATION_TABLES_H

#include "bench/report/tables/table.h"
#include "engine/base/table.h"
#include "engine/simulate/findings.h"
#include "engine/simulate/report.h"

/* The physical estimates among the record's results, such as a latent heat. There may be none. */
mb_table *mb_simulation_estimates(const mb_method_report *method, const json_t *record);

/* The run's status, lengths, checks and times, perhaps after those estimates. */
mb_table *mb_simulation_summary(const mb_method_report *method, const json_t *record,
                                bool with_estimates);

/* Each row of the findings' `thermo`, with the columns that have an error. */
mb_table *mb_thermo_rows(const mb_result_table *thermo);

/* Its row with the largest specific heat, as a column. NULL if it has none. */
mb_table *mb_thermo_near_peak(const mb_result_table *thermo);

/* All columns of thermo.csv, each together with its error. */
mb_table *mb_thermo_for_people(const mb_csv *thermo);

#endif
