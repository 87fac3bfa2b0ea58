/* How far the rounding of probabilities to `bits` bits moves a run's results.
 *
 * Moves uphill that are made too often or too seldom act as a shift of β. The shift is the energy
 * that the rounding feeds in, Σ f δp ΔE, over its response to β, Σ f p ΔE², where f is the share of
 * the proposals that cost ΔE. The shares follow from that of the satisfied bonds. */
#ifndef MB_CANONICAL_ROUNDING_H
#define MB_CANONICAL_ROUNDING_H

#include "physics/methods/canonical/canonical.h"

enum { MB_MAX_RISE = 6 };

/* A rule for single spins, at one temperature. */
typedef struct {
    double beta;
    unsigned dimensions, states, bits;
    uint64_t sites;
    double bond_energy;             /* what it costs to break a bond; a satisfied one has −1 */
    bool heat_bath;                 /* the moves downhill are rounded too */
    bool frustrated;                /* a fifth of the bonds or so stay broken at low T */
    double chance[MB_MAX_RISE + 1]; /* before rounding, by the rise in broken bonds */
} mb_spin_rule;

/* Refuse the temperatures whose results rounding is sure to bias. The run has `lattices` with
 * random numbers of their own, and averages over `samples` of the disorder, or none. */
bool mb_rounding_check(const mb_spin_rule *rules, size_t count, const mb_canonical_values *settings,
                       uint64_t lattices, uint64_t samples, mb_error *error);

/* For a model's `reason_to_withhold` and `error_factor`. The observables begin with the energy and
 * the specific heat. With fewer than 32 bits, a bias beyond their errors withholds the row. With 32
 * there is no remedy, so the errors grow to cover it. */
#define MB_ROUNDING_WITHHOLDING                                                           \
  {                                                                                       \
    "too few bits for this precision", "Set problem.bits to 32, in another folder", false \
  }
bool mb_rounding_bias_too_large(const mb_spin_rule *rule, const double *observables,
                                const double *errors);
double mb_rounding_error_factor(const mb_spin_rule *rule, const double *observables,
                                const double *errors);

/* Both in one, for a simulation's `rounding_factor`. */
double mb_rounding_merged_factor(const mb_spin_rule *rule, const double *observables,
                                 const double *errors);

#endif
