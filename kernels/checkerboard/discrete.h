/* The two ways in which sweeps of discrete spins can miss the Boltzmann distribution: probabilities
 * are rounded, and certain flips made in a fixed order can run in closed cycles. */
#ifndef MB_DISCRETE_H
#define MB_DISCRETE_H

#include "kernels/checkerboard/canonical.h"
#include "kernels/checkerboard/lattice.h"

/* A probability as the count of `bits`-bit numbers that accept: the nearest, but below 2^bits. */
uint32_t mb_threshold(double probability, unsigned bits);

/* How far that lies from the probability. */
double mb_threshold_error(double probability, unsigned bits);

/* The probability with which Metropolis makes an Ising spin's flip that costs no energy. Flips
 * uphill are scaled by it too. It is below 1, since certain flips in a fixed order only turn a hot
 * lattice over, and leave some states in closed cycles. A multiple of 2^−bits. */
double mb_metropolis_ceiling(const mb_lattice *lattice, double beta, unsigned bits);

/* The name of the cost of `bits`: the largest such error. */
#define MB_ROUNDING_COST "rounding of probabilities"

/* For a model's `conclude`. `rounding` gives that cost at one temperature, and `largest_move` is
 * the most that one flip changes the energy. */
void mb_warn_of_rounding(const mb_canonical_model *model,
                         double (*rounding)(const mb_canonical_model *model, double beta),
                         double largest_move, mb_findings *findings);


#endif
