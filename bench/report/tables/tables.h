/* The tables of tuning runs; docs/results.md describes their columns. */
#ifndef MB_TABLES_TABLES_H
#define MB_TABLES_TABLES_H

#include "bench/report/data/results.h"
#include "bench/report/tables/table.h"

/* For programs: a row per candidate of these jobs, and a row per job. */
mb_table *mb_measurements_table(const GPtrArray *jobs, const char *unit);
mb_table *mb_best_table(const mb_results *results);

/* For people. The summary names the winning variants only if `named`. */
mb_table *mb_summary_table(const mb_results *results, bool named);
mb_table *mb_floors_table(const mb_results *results);
mb_table *mb_phases_table(const mb_results *results);
mb_table *mb_failures_table(const mb_results *results);
mb_table *mb_devices_table(const mb_results *results);

/* Speed and trade-offs against the settings that differ, besides L, walkers and seed. It has no
 * rows if none does. */
mb_table *mb_settings_table(const mb_results *results);

/* The fastest variants of each job: `limit` rows in all, or one per job. */
mb_table *mb_ranking_table(const mb_results *results, size_t limit);

/* What a reader must know before trusting the figures, each once: stand-in devices, interrupted
 * runs, wrong results and the tuner's warnings. An array of strings. */
GPtrArray *mb_result_warnings(const mb_results *results);

/* Shared by the tables. The first columns name a job: the series as `device`, and L. */
void mb_cells_job(mb_table *table, const mb_recorded_job *job);
/* The column of times, "ns/flip". Where the jobs' units of work differ, a column `unit` comes
 * before it, and mb_cells_unit fills that. */
void mb_columns_time(mb_table *table, const mb_results *results);
void mb_cells_unit(mb_table *table, const mb_results *results, const mb_recorded_job *job);
/* Three cells: the value and its bounds. */
void mb_cells_estimate(mb_table *table, mb_estimate estimate, int digits);
/* Two cells: the value, and its interval as "0.30–0.32". */
void mb_cells_interval(mb_table *table, mb_estimate estimate);
/* A cell for each name's member. */
void mb_cells_members(mb_table *table, const json_t *object, const GPtrArray *names);
void mb_columns_named(mb_table *table, const GPtrArray *names);

#endif
