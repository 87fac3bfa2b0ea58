/* A finished run, as its files tell of it. It may itself be a merged one. */
#ifndef MB_MERGING_FINISHED_RUN_H
#define MB_MERGING_FINISHED_RUN_H

#include "engine/simulate/findings.h"

typedef struct {
    char *folder;          /* for messages */
    json_t *record;        /* its simulation.json */
    const json_t *results; /* that member of the record */
    json_t *parts;         /* the simulations that it consists of, as in the member `merged` */
    uint64_t walkers;      /* of all parts */
    uint64_t first_walker; /* among those of the merged run */
    mb_findings *tables;   /* those that have been read */
} mb_finished_run;

typedef struct {
    mb_finished_run *const *at;
    size_t count;
} mb_finished_runs;

/* The section `problem` or `simulation` of the run's first part. */
static inline const json_t *mb_first_settings(const mb_finished_run *run, const char *section)
{
    return json_object_get(json_array_get(run->parts, 0), section);
}

/* The remedy for files that contradict each other, or lack a part. */
#define MB_REWRITE_REMEDY                                                                          \
  MB_REMEDY "Merging needs the files as the run wrote them, and not as a spreadsheet saves them. " \
            "simulate --resume writes them anew, if the run has its checkpoint"

#define MB_RUNS_DISAGREE "the runs disagree"

#endif
