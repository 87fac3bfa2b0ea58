/* The bias of a ln g that falls as 1 / steps, as its change since an earlier estimate shows it. */
#ifndef MB_DENSITY_OF_STATES_DRIFT_H
#define MB_DENSITY_OF_STATES_DRIFT_H

#include "engine/simulate/findings.h"

#define MB_DRIFT_COLUMNS "E,bias,error"

enum { MB_DRIFT_LIMIT = 3 }; /* errors, above which there are no results */

/* Each is a root mean square over the energies. */
typedef struct {
    double error;       /* of ln g */
    double drift_sigma; /* the bias over its own error */
    double bias;        /* less what that error explains */
} mb_drift;

/* From a table with those columns, and the error of ln g. */
mb_drift mb_drift_of(const mb_result_table *table, double error);

/* Whether the bias is more than `limit` errors, and large enough to matter. */
bool mb_drifts(mb_drift drift, double limit);

#endif
