/* Errors. A function that can fail returns false or NULL and fills its last argument, an
 * mb_error. Code decides by an error's fields, and only ever shows its `text`. */
#ifndef MB_BASE_ERROR_H
#define MB_BASE_ERROR_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* The values are the program's exit codes. The last is for a check that the data cannot decide. */
typedef enum { MB_NO_FAULT = 0, MB_FAILED = 1, MB_BAD_INPUT = 2, MB_UNDECIDED = 3 } mb_fault;

/* Each text is valid UTF-8 with no final newline. All but `cause` may be empty. */
typedef struct {
    mb_fault fault;
    char place[1024]; /* where it happened, with its own punctuation: "run.yaml:3: " */

    /* What is at fault: a setting, such as "problem.L". For a variant it is the kind of failure,
     * such as "work-group too large", by which reports group them. */
    char key[256];
    char cause[2048];
    char remedy[2048];
    char text[2048]; /* all of these as one message */
} mb_error;

/* In a format, these begin the cause, if there is a key before it, and the remedy. What is
 * formatted into it cannot move these bounds.
 *
 *     mb_refuse(error, "L" MB_CAUSE "%d is odd" MB_REMEDY "Use %d", L, L + 1); */
#define MB_CAUSE "\036"
#define MB_REMEDY "\037"

/* Record a failed run or check. Returns false, as do all below. `error` may be NULL. */
bool mb_fail(mb_error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Record bad usage or input. */
bool mb_refuse(mb_error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool mb_refuse_va(mb_error *error, const char *format, va_list arguments) G_GNUC_PRINTF(2, 0);

/* Put a place, such as "file:line: ", before a recorded error. */
bool mb_error_prefix(mb_error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Give it a key. Its place and any earlier key become part of the cause. */
bool mb_error_blame(mb_error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Put the key in a section, such as "problem", unless it is in one or there is no key. */
bool mb_error_in_section(mb_error *error, const char *section);

bool mb_error_add_remedy(mb_error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool mb_error_drop_place(mb_error *error);
bool mb_error_copy(mb_error *error, const mb_error *from);

/* For passing an error to another process. */
json_t *mb_error_json(const mb_error *error);
bool mb_error_from_json(mb_error *error, const json_t *fields);

/* The parts of remedies that differ between the program and the library. */
typedef struct {
    const char *resume;        /* "continue with --resume" */
    const char *repeat;        /* what follows "To continue,": "repeat the command with --resume" */
    const char *folder_option; /* what follows "Choose another folder": " with --out" */
    const char *or_resume;     /* what follows that, if the run in the folder can be resumed */
    const char *device_option; /* what precedes a selector: "--device " */
    const char *tells_more;    /* where to learn why no variant passed */
} mb_phrases;

/* The program's, until the library sets its own. */
extern const mb_phrases *_Atomic mb_phrase;

#endif
