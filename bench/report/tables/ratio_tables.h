/* The experiments `pairs` and `sweep`, as ratios of times. */
#ifndef MB_TABLES_RATIO_TABLES_H
#define MB_TABLES_RATIO_TABLES_H

#include "bench/report/data/experiment.h"
#include "bench/report/tables/table.h"

/* One experiment, on all jobs that vary the same knobs in it. */
typedef struct {
    char *name;             /* of its files: "pairs", "sweep-2" */
    const char *knobs[3];   /* one or two, ending with NULL */
    GPtrArray *experiments; /* in the jobs' order, and at least one */
    GPtrArray *unmeasured;  /* the titles of the jobs that lack it */
    mb_table *table;        /* for people: a column for each L */
    bool screened;          /* some of its times are screening times */
} mb_ratio_table;

/* An array of those for which anything was measured, pairs first. */
GPtrArray *mb_ratio_tables(const mb_results *results);

/* Release with g_free. */
char *mb_ratio_table_caption(const mb_ratio_table *ratios);

/* Write the table as .md and .tex, and as .csv with a row for each ratio. */
bool mb_ratio_table_publish(const mb_ratio_table *ratios, mb_output *output, mb_error *error);

#endif
