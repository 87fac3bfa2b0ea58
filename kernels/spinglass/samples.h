/* What a spin glass's run has of each sample alone: its lattices, bonds and lowest energy. */
#ifndef MB_SPINGLASS_SAMPLES_H
#define MB_SPINGLASS_SAMPLES_H

#include "physics/methods/canonical/canonical.h"

/* It shows the first replica. */
extern const mb_snapshot_reader mb_glass_snapshots;

/* Add the table `lowest`, the arrays `lowest_spins` and `bonds`, and their summaries. */
void mb_glass_report_lowest(const mb_canonical_model *model, mb_findings *findings);

#endif
