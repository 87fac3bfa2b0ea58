/* The language of constraints; docs/config.md describes it for users.
 *
 * It has C's integer operators, || && == != < <= > >= + - * / % ! and parentheses, over integers,
 * words and names. Words can only be compared, with == and !=. Beside a name, a bare word is one
 * of that name's words if it can be, so `measure == histogram` works though histogram is a knob.
 * Comparisons share one precedence and chain as in Python: `a < b == c` is `a < b && b == c`. */
#ifndef MB_BASE_EXPRESSION_H
#define MB_BASE_EXPRESSION_H

#include "engine/base/error.h"
#include "engine/base/json.h"

enum { MB_EXPRESSION_MAX_DEPTH = 32, MB_EXPRESSION_MAX_TERMS = 512 };

typedef struct {
    const char *name;
    const json_t *values; /* an array that holds every word it may take; NULL for any word */
    bool only_words;
} mb_variable;

typedef struct {
    const char *word; /* NULL for a number */
    int64_t number;
} mb_operand;

typedef struct mb_expression mb_expression;

mb_expression *mb_expression_new(const char *text, const mb_variable *variables, size_t count,
                                 mb_error *error);
void mb_expression_free(mb_expression *expression);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_expression, mb_expression_free)

bool mb_expression_uses(const mb_expression *expression, size_t variable);

/* Whether it is true, given a value for each variable that it uses. It is false if evaluation
 * meets an overflow, a division by zero, or arithmetic on a word. */
bool mb_expression_holds(const mb_expression *expression, const mb_operand *values);

/* Its value, likewise. False where that is not defined. */
bool mb_expression_value(const mb_expression *expression, const mb_operand *values, int64_t *value);

#endif
