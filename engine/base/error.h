/* Errors. A function that can fail returns false or NULL and fills its last argument, an
 * mb_error. */
#ifndef MB_BASE_ERROR_H
#define MB_BASE_ERROR_H

#include <glib.h>
#include <stdbool.h>

/* The values are the program's exit codes. */
typedef enum { MB_NO_FAULT = 0, MB_FAILED = 1, MB_BAD_INPUT = 2 } mb_fault;

typedef struct {
    mb_fault fault;
    char text[2048]; /* the cause, then the remedy; valid UTF-8 with no final newline */
} mb_error;

/* Record a failed run or check. Returns false. `error` may be NULL, here and below. */
bool mb_fail(mb_error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Record bad usage or input. Returns false. */
bool mb_refuse(mb_error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Put context, such as "file:line: ", before a recorded error. Returns false. */
bool mb_error_prefix(mb_error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
