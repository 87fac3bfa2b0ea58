/* The tables of a study's analysis. With several families, each has a column `family`. */
#ifndef MB_TABLES_STUDY_TABLES_H
#define MB_TABLES_STUDY_TABLES_H

#include "bench/report/data/study.h"
#include "bench/report/tables/table.h"

typedef enum {
    MB_CHOSEN_FITS,
    MB_FITS,
    MB_PEAKS,
    MB_CROSSINGS,
    MB_DIFFERENCES, /* for each run and observable */
    MB_STUDY_TABLES
} mb_study_table_kind;

#define MB_PEAKS_CAPTION "The peaks of the reweighted curves, where U is the Binder cumulant."

/* For people, as in 1.0855(55). It may have no rows. */
mb_table *mb_study_table(const mb_study *study, mb_study_table_kind kind);

/* Write those that have rows into tables/. */
bool mb_study_tables_publish(const mb_study *study, mb_output *output, mb_error *error);

/* "β_c" for beta_c, and "specific heat" for specific_heat. Release with g_free. */
char *mb_quantity_title(const char *name);

#endif
