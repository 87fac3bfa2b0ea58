/* Exact results for the Ising model on an L × L torus. They check simulations, and never steer
 * them. */
#ifndef MB_EXACT_EXACT_H
#define MB_EXACT_EXACT_H

#include "engine/simulate/findings.h"
#include "physics/density_of_states/reweight.h"

#include <gmp.h>

enum { MB_EXACT_MIN_L = 2, MB_EXACT_MAX_L = 128 };

typedef struct {
    size_t L, bins; /* bin k is the energy 4k − 2L² */
    mpz_t *g;
} mb_exact_dos;

/* All zeros. */
mb_exact_dos *mb_exact_dos_new(size_t L);
void mb_exact_dos_free(mb_exact_dos *dos);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_exact_dos, mb_exact_dos_free)

/* The density of states, by P. D. Beale, Phys. Rev. Lett. 76, 78 (1996). The time grows as L⁵. */
mb_exact_dos *mb_beale(size_t L);

/* Whether the counts add up to 2^N. */
bool mb_exact_dos_complete(const mb_exact_dos *dos);

/* The natural logarithm; −INFINITY for 0. */
double mb_ln_of(const mpz_t count);

/* Thermodynamics for any L ≥ 2 and β ≥ 0, by B. Kaufman, Phys. Rev. 76, 1232 (1949). */
mb_thermo mb_kaufman(size_t L, double beta);

/* Add exact values to the results of a simulation that has found ln g: the tables `exact_thermo`
 * and, unless `exact` is NULL, `exact_dos`, with the deviation in the summary. A ln g that is far
 * off is withheld, and the findings fail. */
void mb_exact_compare(size_t L, const mb_exact_dos *exact, mb_findings *findings);

#endif
