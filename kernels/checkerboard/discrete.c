#include "kernels/checkerboard/discrete.h"

#include <math.h>

enum { ERGODIC_SITES = 64 }; /* with fewer, the states that run in closed cycles can have weight */

uint32_t mb_threshold(double probability, unsigned bits)
{
    double numbers = ldexp(1, (int)bits);
    return (uint32_t)fmin(round(probability * numbers), numbers - 1);
}

double mb_threshold_error(double probability, unsigned bits)
{
    return fabs(ldexp(mb_threshold(probability, bits), -(int)bits) - probability);
}

/* A probability that is wrong by ε makes wrong moves at that rate. */
void mb_warn_of_rounding(const mb_canonical_model *model,
                         double (*rounding)(const mb_canonical_model *model, double beta),
                         double largest_move, mb_findings *findings)
{
    enum { BETA = 0, ENERGY_ERROR = 3 };
    const double negligible = 1e-7;
    const mb_series *thermo = mb_findings_find(findings, "thermo");
    const int bits = (int)mb_int(model->problem, "bits");
    for (size_t i = 0; bits < 32 && i < mb_series_rows(thermo); i++) {
        const double *row = mb_series_row(thermo, i);
        double bias = rounding(model, row[BETA]) * largest_move;
        if (bias > fmax(row[ENERGY_ERROR], negligible)) {
            mb_findings_warn(findings,
                             "at beta = %g, rounding to %d bits may shift the energy by about "
                             "%.1g, which is more than its error. Raise problem.bits",
                             row[BETA], bits, bias);
            return;
        }
    }
}

void mb_warn_of_cycles(const mb_canonical_model *model, mb_findings *findings)
{
    if (model->sites < ERGODIC_SITES)
        mb_findings_warn(findings, "on so small a lattice, Metropolis sweeps may never reach some "
                                   "states. Set problem.update to heat_bath");
}

bool mb_refuse_zero_beta(const char *key, mb_error *error)
{
    return mb_refuse(error,
                     "%s: at beta = 0, a Metropolis sweep only turns the lattice over. Set "
                     "problem.update to heat_bath",
                     key);
}
