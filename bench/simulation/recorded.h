/* A resumed run goes on with the settings that its checkpoint recorded. */
#ifndef MB_RECORDED_H
#define MB_RECORDED_H

#include "bench/simulation/session.h"

/* Where the config leaves a setting automatic, take the value from the checkpoint in the session's
 * folder, and set up the run anew. A `simulation` setting that is given as `auto` stays so. */
bool mb_session_take_recorded(mb_session *session, mb_error *error);

#endif
