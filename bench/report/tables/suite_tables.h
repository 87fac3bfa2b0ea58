/* The tables of a suite; docs/suite.md describes their columns. */
#ifndef MB_TABLES_SUITE_TABLES_H
#define MB_TABLES_SUITE_TABLES_H

#include "bench/report/data/suite.h"
#include "bench/report/tables/table.h"

/* A row per problem, and a column of times per device. */
mb_table *mb_suite_times_table(const mb_suite *suite);

/* A row per problem and device, with its time, rates, and speed against the reference. */
mb_table *mb_suite_rates_table(const mb_suite *suite);

/* A row per device, from the highest score down. */
mb_table *mb_suite_scores_table(const mb_suite *suite);

#endif
