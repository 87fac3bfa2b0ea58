/* The reweighting of Ferrenberg and Swendsen, Phys. Rev. Lett. 61, 2635 (1988) and 63, 1195 (1989).
 */
#ifndef MB_REWEIGHTING_MULTIPLE_HISTOGRAMS_H
#define MB_REWEIGHTING_MULTIPLE_HISTOGRAMS_H

#include "physics/reweighting/histograms.h"

/* An mb_sampled_density for each run of neighbouring temperatures that overlap, by rising β. Their
 * ranges of β do not overlap. Without `extrapolate`, each ends at its first and last temperature.
 * The array of mb_series, which are summarised, is sorted, and loses those whose energy never
 * changed. */
GPtrArray *mb_reweight_series(GArray *series, mb_series_shape shape, bool extrapolate);

#endif
