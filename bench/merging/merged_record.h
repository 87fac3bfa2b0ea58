/* The simulation.json of a merged run. */
#ifndef MB_MERGING_MERGED_RECORD_H
#define MB_MERGING_MERGED_RECORD_H

#include "engine/simulate/report.h"
#include "physics/merging/finished_run.h"

/* A setting in which the runs differ becomes the list of its values. */
json_t *mb_merged_record(mb_finished_runs runs, const mb_method_report *method,
                         const mb_findings *findings);

#endif
