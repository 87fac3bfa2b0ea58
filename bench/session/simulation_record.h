/* The files of a simulation's folder: simulation.json, and a CSV file for each table. */
#ifndef MB_SESSION_SIMULATION_RECORD_H
#define MB_SESSION_SIMULATION_RECORD_H

#include "bench/report/tables/table.h"
#include "bench/session/session.h"

/* The folder's record. One of a newer format is refused. */
json_t *mb_simulation_record_read(const char *folder, mb_error *error);

/* The record of a session, which takes over the earlier sessions of a resumed run. */
json_t *mb_simulation_record_new(const mb_session *session);

/* Add this session's devices and variants. */
void mb_simulation_record_session(json_t *record, const mb_session *session);

/* Bring the record up to date, and write it. With `findings`, write their tables first. A page
 * that this outdates is discarded, with its figures. */
bool mb_simulation_record_write(json_t *record, const mb_session *session,
                                const mb_findings *findings, mb_error *error);

/* The main figures of a record, as rows of a name and a value. */
mb_table *mb_simulation_summary(const json_t *record);

/* The observables at each temperature of a canonical run, with their errors; else NULL. */
mb_table *mb_simulation_observables(const mb_findings *findings);

#endif
