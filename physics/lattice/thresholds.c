#include "physics/lattice/thresholds.h"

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
