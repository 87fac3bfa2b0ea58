/* The tokens of a flattened kernel source, as the compiler may see it: without comments, and
 * without the branches of #if that no variant takes. Macros are not expanded. */
#ifndef MB_CUSTOM_KERNEL_TOKENS_H
#define MB_CUSTOM_KERNEL_TOKENS_H

#include "engine/base/json.h"

#include <glib.h>
#include <stdbool.h>

typedef enum {
    MB_TOKEN_PLAIN,
    MB_TOKEN_TESTED,    /* the operand of #ifdef, #ifndef or `defined` */
    MB_TOKEN_DEFINED,   /* the name after #define */
    MB_TOKEN_UNDEFINED, /* the name after #undef */
} mb_token_role;

typedef struct {
    const char *text; /* A directive begins with a token such as "#if", and ends with "\n" */
    const char *file;
    unsigned line;
    mb_token_role role;
    bool missing; /* a name in a condition, which nothing has defined by then */
    bool guarded; /* it is defined or undefined under a condition that names it */
    bool glued;   /* no blank comes before it */
} mb_token;

typedef struct {
    const mb_token *begin, *end; /* A "\n" lies before `begin`, and another at `end` */
    GArray *array;
    GStringChunk *texts;
} mb_tokens;

/* The keys of `given` are the macros that the build options define. It may be NULL. */
mb_tokens *mb_tokens_new(const char *source, const json_t *given);
void mb_tokens_free(mb_tokens *tokens);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_tokens, mb_tokens_free)

/* Whether it is one of `texts`, which are separated by spaces. */
bool mb_token_is(const mb_token *token, const char *texts);

static inline bool mb_token_is_name(const mb_token *token)
{
    return g_ascii_isalpha(*token->text) || *token->text == '_';
}

static inline bool mb_token_is_number(const mb_token *token)
{
    return g_ascii_isdigit(token->text[*token->text == '.']);
}

/* The first token of this role and text, or NULL. */
const mb_token *mb_tokens_find(const mb_tokens *tokens, mb_token_role role, const char *text);

#endif
