#include "physics/exact/baxter.h"

#include <glib.h>
#include <math.h>

enum { TERMS = 200 }; /* both series have converged by then, for every q from 5 to 255 */

mb_potts_transition mb_potts_transition_of(unsigned q)
{
    const double root = sqrt(q);
    const double mean = -(1 + 1 / root);
    if (q <= 4)
        return (mb_potts_transition){log(1 + root), mean, mean, 0, q};
    const double theta = acosh(root / 2);
    double jump = -mean * tanh(theta / 2);
    double tension = 0;
    for (int n = 1; n <= TERMS; n++) {
        jump *= pow(tanh(n * theta), 2);
        tension += 4 * atanh(1 / (G_SQRT2 * cosh((n - 0.5) * G_PI * G_PI / theta)));
    }
    return (mb_potts_transition){log(1 + root), mean - jump, mean + jump, tension, q};
}
