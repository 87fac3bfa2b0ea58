#include "engine/custom_kernel/tokens.h"

#include "engine/base/c_syntax.h"
#include "engine/workload/knob_macros.h"

#include <stdlib.h>
#include <string.h>

/* In this order, MIN is "and", MAX is "or", and YES − x is "not". */
typedef enum { NO, MAYBE, YES } truth;

typedef struct {
    truth outer, taken; /* whether the #if is reached, and whether an earlier branch is taken */
    guint first_name;   /* in `condition_names` */
} conditional;

typedef struct {
    const char *at, *file;
    unsigned line;
    mb_tokens *tokens;
    json_t *defined;            /* {macro: truth} */
    truth live;                 /* whether the present line is compiled */
    GArray *conditionals;       /* those that are open */
    GPtrArray *condition_names; /* the names in their conditions */
} reader;

bool mb_token_is(const mb_token *token, const char *texts)
{
    size_t length = strlen(token->text);
    for (const char *at = texts; (at = strstr(at, token->text)); at++)
        if ((at == texts || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

static void advance(reader *self, size_t length)
{
    for (; length > 0; length--)
        self->line += *self->at++ == '\n';
}

/* The length of a blank, a comment or a line's continuation; or 0. */
static size_t blank_length(const char *at)
{
    const size_t comment = mb_comment_length(at);
    if (comment)
        return comment;
    if (at[0] == '\\')
        return at[1] == '\n' ? 2 : 0;
    return *at != '\n' && g_ascii_isspace(*at);
}

static size_t token_length(const char *at)
{
    const size_t literal = mb_literal_length(at);
    if (literal)
        return literal;
    size_t length = 1;
    bool number = g_ascii_isdigit(at[*at == '.']);
    if (!number && !g_ascii_isalpha(*at) && *at != '_')
        return (at[1] == '=' && strchr("=!<>", *at)) || (at[1] == *at && strchr("&|#", *at)) ? 2
                                                                                             : 1;
    while (g_ascii_isalnum(at[length]) || at[length] == '_' ||
           (number && (at[length] == '.' || (at[length] == '-' && strchr("eE", at[length - 1])))))
        length++;
    return length;
}

/* Append the tokens of one line, and a "\n". The string of a _Pragma is read as code. */
static void read_line(reader *self, GArray *line)
{
    bool glued = false, in_pragma = false;
    while (*self->at && *self->at != '\n') {
        const mb_token *before =
            line->len > 1 ? &g_array_index(line, mb_token, line->len - 2) : NULL;
        bool quote = *self->at == '"' && (in_pragma || (before && mb_token_is(before, "_Pragma")));
        in_pragma ^= quote;
        size_t blank = quote ? 1 : blank_length(self->at);
        size_t length = blank ? blank : token_length(self->at);
        if (!blank) {
            mb_token token = {
                g_string_chunk_insert_len(self->tokens->texts, self->at, (gssize)length),
                self->file, self->line, .glued = glued};
            g_array_append_val(line, token);
        }
        glued = !blank;
        advance(self, length);
    }
    g_array_append_vals(line, &(mb_token){"\n", self->file, .line = self->line}, 1);
    advance(self, *self->at == '\n');
}

/* Drivers define macros of their own, and their names differ. */
static truth is_defined(const reader *self, const char *name)
{
    static const char *const prefixes[] = {"_", "cl_", "CL_", "POCL_"};
    const json_t *known = json_object_get(self->defined, name);
    if (known)
        return (truth)json_integer_value(known);
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(name, prefixes[i]))
            return MAYBE;
    return mb_macro_is_reserved(name) ? MAYBE : NO;
}

/* Only a lone number and a lone test of a name are decided. */
static truth read_condition(reader *self, mb_token *directive)
{
    bool testing = mb_token_is(directive, "#ifdef #ifndef");
    bool negated = mb_token_is(directive, "#ifndef");
    size_t operands = 0;
    truth result = MAYBE;
    for (mb_token *token = directive + 1; *token->text != '\n'; token++) {
        negated ^= mb_token_is(token, "!");
        testing |= mb_token_is(token, "defined");
        if (mb_token_is(token, "! ( ) defined"))
            continue;
        operands++;
        if (mb_token_is(token, "0 1"))
            result = mb_token_is(token, "1") ? YES : NO;
        if (!mb_token_is_name(token))
            continue;
        truth defined = is_defined(self, token->text);
        token->missing = defined == NO;
        token->role = testing ? MB_TOKEN_TESTED : MB_TOKEN_PLAIN;
        result = testing ? defined : MAYBE;
        testing = false;
        g_ptr_array_add(self->condition_names, (char *)token->text);
    }
    return operands != 1 ? MAYBE : negated ? YES - result : result;
}

/* Returns whether the directive itself is reached. */
static bool follow_branch(reader *self, mb_token *directive)
{
    GArray *open = self->conditionals;
    if (mb_token_is(directive, "#if #ifdef #ifndef"))
        g_array_append_vals(open, &(conditional){self->live, NO, self->condition_names->len}, 1);
    if (open->len == 0)
        return true;
    conditional *inner = &g_array_index(open, conditional, open->len - 1);
    truth reached = MIN(inner->outer, YES - inner->taken);
    if (mb_token_is(directive, "#endif")) {
        self->live = inner->outer;
        g_ptr_array_set_size(self->condition_names, (gint)inner->first_name);
        g_array_set_size(open, open->len - 1);
        return false;
    }
    truth holds = mb_token_is(directive, "#else") ? YES : read_condition(self, directive);
    self->live = MIN(reached, holds);
    inner->taken = MAX(inner->taken, holds);
    return reached != NO;
}

static void follow_definition(reader *self, mb_token *name, bool defines)
{
    truth before = is_defined(self, name->text);
    truth after = defines ? MAX(before, self->live) : MIN(before, YES - self->live);
    json_object_set_new(self->defined, name->text, json_integer(after));
    name->role = defines ? MB_TOKEN_DEFINED : MB_TOKEN_UNDEFINED;
    name->guarded =
        g_ptr_array_find_with_equal_func(self->condition_names, name->text, g_str_equal, NULL);
}

/* Returns whether the line is kept. */
static bool follow_directive(reader *self, mb_token *directive)
{
    mb_token *operand = directive + 1;
    if (mb_token_is(directive, "#if #ifdef #ifndef #elif #else #endif"))
        return follow_branch(self, directive);
    if (mb_token_is(directive, "#line") && mb_token_is_number(operand)) {
        self->line = (unsigned)strtoul(operand->text, NULL, 10);
        const char *file = operand[1].text;
        if (*file == '"')
            self->file = g_string_chunk_insert_len(self->tokens->texts, file + 1,
                                                   (gssize)strcspn(file + 1, "\""));
    }
    if (self->live == NO || mb_token_is(directive, "#line #error #warning"))
        return false;
    if (mb_token_is(directive, "#define #undef") && mb_token_is_name(operand))
        follow_definition(self, operand, mb_token_is(directive, "#define"));
    return true;
}

static void keep_line(reader *self, mb_token *first, guint count)
{
    if (mb_token_is(first, "#") && mb_token_is_name(first + 1)) {
        g_autofree char *joined = g_strconcat("#", first[1].text, NULL);
        first[1].text = g_string_chunk_insert_const(self->tokens->texts, joined);
        if (follow_directive(self, first + 1))
            g_array_append_vals(self->tokens->array, first + 1, count - 1);
    } else if (self->live != NO) {
        g_array_append_vals(self->tokens->array, first, count - 1);
    }
}

mb_tokens *mb_tokens_new(const char *source, const json_t *given)
{
    static const mb_token edge = {"\n", .file = ""};
    mb_tokens *tokens = g_new(mb_tokens, 1);
    tokens->array = g_array_new(FALSE, FALSE, sizeof(mb_token));
    tokens->texts = g_string_chunk_new(4096);
    json_auto_t *defined = json_object();
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach ((json_t *)given, name, value)
        json_object_set_new(defined, name, json_integer(YES));
    g_autoptr(GArray) conditionals = g_array_new(FALSE, FALSE, sizeof(conditional));
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GArray) line = g_array_new(FALSE, FALSE, sizeof(mb_token));
    reader self = {source, "", 1, tokens, defined, YES, conditionals, names};
    g_array_append_val(tokens->array, edge);
    while (*self.at) {
        read_line(&self, g_array_set_size(line, 0));
        keep_line(&self, &g_array_index(line, mb_token, 0), line->len);
    }
    g_array_append_val(tokens->array, edge);
    tokens->begin = &g_array_index(tokens->array, mb_token, 1);
    tokens->end = &g_array_index(tokens->array, mb_token, tokens->array->len - 1);
    return tokens;
}

void mb_tokens_free(mb_tokens *tokens)
{
    g_array_unref(tokens->array);
    g_string_chunk_free(tokens->texts);
    g_free(tokens);
}

const mb_token *mb_tokens_find(const mb_tokens *tokens, mb_token_role role, const char *text)
{
    for (const mb_token *token = tokens->begin; token < tokens->end; token++)
        if (token->role == role && strcmp(token->text, text) == 0)
            return token;
    return NULL;
}
