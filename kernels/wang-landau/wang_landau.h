/* Wang-Landau sampling of the 2D Ising model; README.md has the maths. */
#ifndef MB_WANG_LANDAU_H
#define MB_WANG_LANDAU_H

#include "engine/run/simulation.h"

extern const mb_workload mb_wang_landau;
extern const mb_simulation mb_wang_landau_simulation;

/* Add the table `accuracy`: the RMS error of each estimate on the way and, if mb_exact_compare has
 * added the exact ln g, its RMS deviation from that. */
void mb_wang_landau_accuracy(mb_findings *findings);

#endif
