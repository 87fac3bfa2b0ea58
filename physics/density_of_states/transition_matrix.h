/* The density of states from counts of proposed moves.
 *
 * Proposals are symmetric, so g(i) T(i → j) = g(j) T(j → i), where T is the chance that a state of
 * bin i proposes a move to bin j. T does not depend on the weights, so counts made under different
 * weights add up. Each pair of bins gives one difference of ln g, and they are fitted together by
 * weighted least squares. */
#ifndef MB_DENSITY_OF_STATES_TRANSITION_MATRIX_H
#define MB_DENSITY_OF_STATES_TRANSITION_MATRIX_H

#include "physics/density_of_states/spectrum.h"

/* Far less than one count, so that a result rests on the counts alone. */
#define MB_NO_STIFFNESS 1e-9

/* Fill the open bins of `ln_g`, up to a constant, from counts[bin][move].
 *
 * `stiffness` > 0 is the weight, in counts, of a prior that the slope does not change from bin to
 * bin. It bridges gaps and continues ln g linearly past the visited range. Returns whether the
 * counts alone link all open bins. */
bool mb_ln_g_from_transitions(const mb_spectrum *spectrum, const double *counts, double stiffness,
                              double *ln_g);

#endif
