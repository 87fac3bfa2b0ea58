/* A resumed run keeps the settings that its checkpoint recorded. */
#ifndef MB_SESSION_RESUMED_SETTINGS_H
#define MB_SESSION_RESUMED_SETTINGS_H

#include "bench/session/session.h"

/* Where the config leaves a setting automatic, take the value from the checkpoint in the session's
 * folder, and set up the run anew. A `simulation` setting that is given as `auto` stays so. */
bool mb_session_adopt_recorded_settings(mb_session *session, mb_error *error);

#endif
