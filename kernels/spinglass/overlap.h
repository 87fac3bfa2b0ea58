/* The distribution of the overlap, P(q), averaged over the samples. The model's `data` is a list of
 * uint64_t in the checkpoint, which holds the histograms. */
#ifndef MB_SPINGLASS_OVERLAP_H
#define MB_SPINGLASS_OVERLAP_H

#include "physics/methods/canonical/canonical.h"

/* The model's `measured`. */
void mb_glass_count_overlaps(const mb_canonical_model *model, size_t rung, uint64_t number);

/* Take the histograms of the rows that mb_canonical_inherit takes. */
void mb_glass_inherit_overlaps(const mb_canonical_model *model, const mb_canonical_model *earlier);

/* Add the table `overlap`. */
void mb_glass_report_overlaps(const mb_canonical_model *model, mb_findings *findings);

#endif
