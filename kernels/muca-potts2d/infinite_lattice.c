/* Adds the exact values of the infinite Potts lattice beside those that a run has found. */
#include "kernels/muca-potts2d/model.h"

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
