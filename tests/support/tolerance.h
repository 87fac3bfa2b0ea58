/* For tests of the floating-point workloads' tolerances. */
#ifndef MB_SUPPORT_TOLERANCE_H
#define MB_SUPPORT_TOLERANCE_H

#include "engine/workload/workload.h"
#include "tests/support/testing.h"

enum { ROLES = MB_LATTICE | MB_SUMMARY | MB_TALLY };

/* The states do not agree, for a reason that contains `detail`. */
static inline void assert_caught(const mb_problem *problem, const mb_state *expected,
                                 const mb_state *got, const char *detail)
{
    mb_error error = {0};
    assert_false(mb_agree(problem, expected, got, ROLES, &error));
    assert_contains(error.text, detail);
}

#endif
