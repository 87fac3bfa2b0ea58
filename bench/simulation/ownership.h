/* Which of a folder's files belong to a simulation, and what keeps it from those that do not. */
#ifndef MB_OWNERSHIP_H
#define MB_OWNERSHIP_H

#include "bench/output.h"
#include "bench/simulation/session.h"

/* Refuse a start without a checkpoint in a folder that holds results, or where a file that the run
 * does not own has the name of one. */
bool mb_simulation_spares_files(const mb_session *session, mb_error *error);

/* Open an output into `out`, for the run in `folder` that has this record. */
mb_output *mb_simulation_output(const json_t *record, const char *folder, const char *out,
                                const char *kind, mb_audience audience, mb_error *error);

/* Discard the tables that the findings lack, which would be read as theirs. */
bool mb_simulation_discard_tables(mb_output *output, const mb_findings *findings, mb_error *error);

#endif
