/* After a simulation, advice on its number of walkers. It rests on no timing of the run. */
#ifndef MB_SESSION_WALKER_ADVICE_H
#define MB_SESSION_WALKER_ADVICE_H

#include "bench/session/session.h"

/* Warn the listener if another number of walkers would clearly reach the same errors sooner on the
 * session's devices. It says nothing if the run has failed, or if this session has not sampled. */
void mb_advise_on_walkers(const mb_session *session, const mb_findings *findings);

#endif
