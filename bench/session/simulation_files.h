/* Knows which of a folder's files belong to a simulation, and protects the others from it. */
#ifndef MB_SESSION_SIMULATION_FILES_H
#define MB_SESSION_SIMULATION_FILES_H

#include "bench/folders/output.h"
#include "bench/session/session.h"

/* Refuse a start without a checkpoint in a folder that holds results, or where a file that the run
 * does not own has the name of one. */
bool mb_simulation_check_folder(const mb_session *session, mb_error *error);

/* Open an output into `out`, for the run in `folder` that has this record. */
mb_output *mb_simulation_output(const json_t *record, const char *folder, const char *out,
                                const char *kind, mb_notice_sink notice_sink, mb_error *error);

/* Discard the tables that the findings lack, which would be read as theirs. */
bool mb_simulation_discard_tables(mb_output *output, const mb_findings *findings, mb_error *error);

#endif
