/* Joins the series of canonical runs along their walkers. The arrays come one by one. */
#ifndef MB_MERGING_MERGED_SERIES_H
#define MB_MERGING_MERGED_SERIES_H

#include "physics/merging/merged_rows.h"

#define MB_SERIES_COLUMNS "beta,measurements,steps_apart"

enum { MB_MERGED_SERIES_MIB = 1024 };

typedef struct {
    mb_finished_runs runs;
    const GArray *rows; /* of mb_merged_row */
    mb_npy *array;      /* the findings'; NULL if there is no series */
    size_t stride;      /* it keeps one in so many of the runs' measurements */
} mb_merged_series;

/* From the table `series` of the runs that have one, add that table and an array of NaN, of at most
 * `most_bytes`. The findings have the `thermo` of these `rows`. */
bool mb_merged_series_begin(mb_merged_series *merged, double most_bytes, mb_findings *findings,
                            mb_error *error);

/* Copy the array of the run with this index. */
bool mb_merged_series_add(const mb_merged_series *merged, size_t index, const mb_npy *series,
                          mb_error *error);

#endif
