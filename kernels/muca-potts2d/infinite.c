/* The exact transition of the infinite lattice. README.md has the formulae and their sources. */
#include "kernels/muca-potts2d/potts.h"

#include <math.h>

enum { TERMS = 200 }; /* both series have converged by then, for every q from 5 to 255 */

mb_potts_transition mb_potts_transition_of(unsigned q)
{
    const double root = sqrt(q);
    const double mean = -(1 + 1 / root);
    if (q <= 4)
        return (mb_potts_transition){log(1 + root), mean, mean, 0};
    const double theta = acosh(root / 2);
    double jump = -mean * tanh(theta / 2);
    double tension = 0;
    for (int n = 1; n <= TERMS; n++) {
        jump *= pow(tanh(n * theta), 2);
        tension += 4 * atanh(1 / (G_SQRT2 * cosh((n - 0.5) * G_PI * G_PI / theta)));
    }
    return (mb_potts_transition){log(1 + root), mean - jump, mean + jump, tension};
}

bool mb_muca_potts_compare(const json_t *problem, mb_findings *findings,
                           G_GNUC_UNUSED mb_error *error)
{
    const mb_potts_transition exact = mb_potts_transition_of((unsigned)mb_int(problem, "q"));
    const struct {
        const char *name;
        double value;
    } limits[] = {
        {"beta_equal_weight", exact.beta},
        {"ordered_energy", exact.ordered_energy},
        {"disordered_energy", exact.disordered_energy},
        {"latent_heat", exact.disordered_energy - exact.ordered_energy},
        {"beta_equal_height", exact.beta},
        {"ordered_peak", exact.ordered_energy},
        {"disordered_peak", exact.disordered_energy},
        {"interface_tension", exact.interface_tension},
    };
    const json_t *found = json_object_get(findings->summary, "coexistence");
    for (size_t i = 0; found && i < G_N_ELEMENTS(limits); i++)
        json_object_set_new(json_object_get(found, limits[i].name), "infinite",
                            json_real(limits[i].value));
    return true;
}
