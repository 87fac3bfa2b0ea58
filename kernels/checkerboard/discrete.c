#include "kernels/checkerboard/discrete.h"

#include <math.h>

uint32_t mb_threshold(double probability, unsigned bits)
{
    double numbers = ldexp(1, (int)bits);
    return (uint32_t)fmin(round(probability * numbers), numbers - 1);
}

double mb_threshold_error(double probability, unsigned bits)
{
    return fabs(ldexp(mb_threshold(probability, bits), -(int)bits) - probability);
}

double mb_metropolis_ceiling(const mb_lattice *lattice, double beta, unsigned bits)
{
    /* At β = 0, refusing half the flips gives an independent lattice in one sweep. From βd = 0.4
     * on, the flips uphill that are refused do that work. */
    const double when_hot = (1 - beta * lattice->dimensions / 0.4) / 2;
    /* A cycle lasts until one of its flips is refused. Only on tiny lattices have they weight. */
    const double against_cycles = lattice->sites < 64 ? 1.0 / 64 : 1.0 / 512;
    return ldexp(mb_threshold(1 - fmax(when_hot, against_cycles), bits), -(int)bits);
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
