/* For tests of muca-potts2d. */
#ifndef MB_SUPPORT_POTTS_H
#define MB_SUPPORT_POTTS_H

#include "kernels/muca-potts2d/model.h"

/* The number of states of a tiny lattice with each number of unlike bonds, from 0 to 2N, counted
 * one by one. L = 3 takes any q, and L = 4 up to 3. Release with g_free. */
double *mb_test_potts_states(size_t L, unsigned q);

/* A whole simulation; the arguments are those of mb_test_run. */
mb_findings *mb_test_potts(const char *problem, const char *settings);

/* Add the table `exact_dos`, for mb_test_chi_square. */
void mb_test_potts_compare(const double *states, size_t L, mb_findings *findings);

/* A quantity of the table `coexistence`. Its error is the next number. */
const double *mb_test_coexistence(const mb_findings *findings, const char *quantity);

#endif
