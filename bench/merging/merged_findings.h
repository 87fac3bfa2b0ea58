/* The findings of a merged run, from the folders of its runs. */
#ifndef MB_MERGING_MERGED_FINDINGS_H
#define MB_MERGING_MERGED_FINDINGS_H

#include "physics/merging/finished_run.h"

/* The runs are independent, and of one problem. The findings may hold a `failure`. */
mb_findings *mb_merge_findings(mb_finished_runs runs, mb_notice_sink notices, mb_error *error);

#endif
