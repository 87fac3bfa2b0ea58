/* How well the parallel tempering of a run went. */
#ifndef MB_SPINGLASS_TEMPERING_H
#define MB_SPINGLASS_TEMPERING_H

#include "physics/methods/canonical/canonical.h"

/* Whether the samples have gone between the hot end and the coldest rung often enough: in the
 * whole run, or already before the last series of measurements. */
bool mb_glass_has_enough_round_trips(const mb_canonical_model *model, bool before_measuring);

/* Whether some gap between those two lets almost no swap through. */
bool mb_glass_is_blocked(const mb_canonical_model *model);

/* Add the tables `swaps` and `round_trips`, and their summaries. */
void mb_glass_report_tempering(const mb_canonical_model *model, mb_findings *findings);

#endif
