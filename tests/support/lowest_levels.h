/* The lowest levels of the cubic Ising lattice, by counting clusters of flipped spins. */
#ifndef MB_SUPPORT_LOWEST_LEVELS_H
#define MB_SUPPORT_LOWEST_LEVELS_H

#include "tests/support/simulate.h"
#include "tests/support/testing.h"

#include <math.h>

/* Fail unless the five lowest and the five highest rows of `dos` are within four errors of their
 * counts: no flipped spin, one, a pair, two apart, and three in a row or round a corner. */
static inline void mb_test_lowest_levels(const mb_findings *findings, double L,
                                         double largest_error)
{
    const double N = L * L * L;
    const double unlike_bonds[] = {0, 6, 10, 12, 14};
    const double counts[] = {1, N, 3 * N, N * (N - 7) / 2, 15 * N};
    const size_t last = mb_result_table_rows(mb_findings_find(findings, "dos")) - 1;
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(counts); i++) {
        const size_t level = i / 2;
        const double *row = mb_test_cell(findings, "dos", i % 2 ? last - level : level, "E");
        const double ln_g = log(2 * counts[level]);
        assert_true(row[0] == (i % 2 ? 1 : -1) * (3 * N - 2 * unlike_bonds[level]));
        if (!(fabs(row[1] - ln_g) <= 4 * row[2] && row[2] <= largest_error))
            fail_msg("ln g(%g) is %g ± %g, and should be %g", row[0], row[1], row[2], ln_g);
    }
}

#endif
