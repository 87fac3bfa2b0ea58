/* The files of a simulation's folder: simulation.json, and a file for each table and array. */
#ifndef MB_SESSION_SIMULATION_RECORD_H
#define MB_SESSION_SIMULATION_RECORD_H

#include "bench/session/session.h"

/* The folder's record. One of a newer format is refused. */
json_t *mb_simulation_record_read(const char *folder, mb_error *error);

/* Refuse a start without a checkpoint in a folder that holds results, or where a file that the run
 * does not own has the name of one. That includes the tables of the simulations of `others`, which
 * is NULL or ends with NULL. */
bool mb_simulation_check_folder(const mb_session *session, const mb_workload *const *others,
                                mb_error *error);

/* Open an output into `out`, for the run in `folder` that has this record. */
mb_output *mb_simulation_output(const json_t *record, const char *folder, const char *out,
                                const char *kind, mb_notice_sink notice_sink, mb_error *error);

/* Write a run that was not sampled here, such as a merged one, into a folder that is claimed. */
bool mb_simulation_store(const char *folder, const json_t *record, const mb_findings *findings,
                         mb_notice_sink notice_sink, mb_error *error);

/* As mb_session_run, and keep the folder's record, the rows that are final and the single
 * measurements up to date. A page that this outdates is discarded, with its figures. */
bool mb_simulation_sample(mb_session *session, mb_error *error);

/* After that, analyse the finished run and write its results. The findings may hold a `failure`. */
mb_findings *mb_simulation_conclude(const mb_session *session, mb_error *error);

#endif
