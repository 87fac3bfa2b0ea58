/* cmocka, and what most test programs need beside it. */
#ifndef MB_SUPPORT_TESTING_H
#define MB_SUPPORT_TESTING_H

#include "engine/device/queue.h"
#include "engine/workload/problem.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

/* The best device, or the one that MUCA_BENCH_TEST_DEVICE selects. Ends the program if none. */
const mb_device *mb_test_device(void);

/* A new queue on that device. */
mb_queue *mb_test_queue(void);

/* A kernel argument. */
#define MB_BUFFER(b) ((mb_argument){.buffer = (b)})

/* The named field, which must exist. */
const mb_field *mb_state_field(const mb_state *state, const char *name);

/* A draw from the standard normal distribution. It uses two numbers of `random`. */
double mb_test_gaussian(GRand *random);

/* Fail with the error's text unless the call succeeded. */
#define assert_ok(call, error)      \
  do {                              \
    if (!(call))                    \
      fail_msg("%s", (error).text); \
  } while (0)

/* cmocka's comparisons of reals pass when a value is NaN. This one fails unless all are finite. */
#undef assert_float_equal
#undef assert_float_not_equal
#undef assert_double_equal
#undef assert_double_not_equal
#pragma GCC poison assert_float_equal assert_float_not_equal
#pragma GCC poison assert_double_equal assert_double_not_equal
#define assert_near(value, expected, tolerance) \
  mb_test_near(value, expected, tolerance, __FILE__, __LINE__)
void mb_test_near(double value, double expected, double tolerance, const char *file, int line);

#define assert_contains(text, part) mb_test_contains(text, part, __FILE__, __LINE__)
void mb_test_contains(const char *text, const char *part, const char *file, int line);

#endif
