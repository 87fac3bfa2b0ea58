/* cmocka, and what most test programs need beside it. */
#ifndef MB_TESTING_H
#define MB_TESTING_H

#include "engine/device/queue.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

/* The best device, or the one that MUCA_BENCH_TEST_DEVICE selects. Ends the program if none. */
const mb_device *mb_test_device(void);

/* A new queue on that device. */
mb_queue *mb_test_queue(void);

/* Fail with the error's text unless the call succeeded. */
#define assert_ok(call, error)      \
  do {                              \
    if (!(call))                    \
      fail_msg("%s", (error).text); \
  } while (0)

#define assert_contains(text, part) mb_test_contains(text, part, __FILE__, __LINE__)
void mb_test_contains(const char *text, const char *part, const char *file, int line);

#endif
