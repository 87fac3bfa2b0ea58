/* Merges what spin-glass runs find beyond `thermo`. */
#ifndef MB_MERGING_MERGED_SAMPLES_H
#define MB_MERGING_MERGED_SAMPLES_H

#include "physics/merging/merged_rows.h"

#define MB_OVERLAP_COLUMNS "beta,q,P,P_error,width"
#define MB_SAMPLES_COLUMNS "beta,sample,energy,specific_heat,abs_q,q2,q4"
#define MB_LOWEST_COLUMNS "sample,E,energy,first_step,rounds_seen"

/* Average the runs' tables `overlap`, and join their `samples` and `lowest`, as far as they have
 * these. `rows` are those of mb_merge_rows. */
bool mb_merge_samples(mb_finished_runs runs, const GArray *rows, mb_findings *findings,
                      mb_error *error);

#endif
