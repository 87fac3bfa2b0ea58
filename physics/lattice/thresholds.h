/* The probabilities of moves of discrete spins, as the integers that a kernel compares with. */
#ifndef MB_LATTICE_THRESHOLDS_H
#define MB_LATTICE_THRESHOLDS_H

#include "physics/lattice/checkerboard.h"

/* A probability as the count of `bits`-bit numbers that accept: the nearest, but below 2^bits. */
uint32_t mb_threshold(double probability, unsigned bits);

/* How far that lies from the probability. */
double mb_threshold_error(double probability, unsigned bits);

/* The probability with which Metropolis makes an Ising spin's flip that costs no energy. Flips
 * uphill are scaled by it too. It is below 1, since certain flips in a fixed order only turn a hot
 * lattice over, and leave some states in closed cycles. A multiple of 2^−bits. */
double mb_metropolis_ceiling(const mb_lattice *lattice, double beta, unsigned bits);

/* The name of the trade-off of `bits`, which is the largest mb_threshold_error of a problem. */
#define MB_ROUNDING_TRADEOFF "rounding of probabilities"

#endif
