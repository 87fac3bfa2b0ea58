/* The CSV files of an analysis, for programs: they have full precision, and an error has its own
 * column. With several families, the last column is `family`. docs/study-report.md describes them.
 */
#ifndef MB_TABLES_STUDY_FILES_H
#define MB_TABLES_STUDY_FILES_H

#include "bench/folders/output.h"
#include "bench/report/data/study.h"

/* The stems of all these files, and of the tables in study_tables.h. */
#define MB_STUDY_FILES                                                                          \
  "reweighted peaks ln_p crossings fits differences tables/peaks tables/crossings tables/fits " \
  "tables/differences"

/* Write what is found at each size alone: reweighted.csv, peaks.csv and ln_p.csv. */
bool mb_study_write_curves(const mb_study *study, mb_output *output, mb_error *error);

/* Write crossings.csv, fits.csv and, if there is an overlay, differences.csv. */
bool mb_study_write_comparisons(const mb_study *study, mb_output *output, mb_error *error);

#endif
