#include "bench/report/export/kernel_signatures.h"

#include "bench/report/export/option_checks.h"
#include "engine/base/c_syntax.h"
#include "engine/base/expression.h"
#include "engine/base/lists.h"

#include <string.h>

enum { MOST_EXPANSIONS = 1 << 18, MOST_NESTING = 64 };

/* Lists of tokens are arrays of strings from the reader's `texts`, where equal ones are one. */
typedef struct {
    GPtrArray *parameters; /* NULL unless it is like a function */
    GPtrArray *body;
    bool expanding;
} macro;

typedef struct {
    GHashTable *macros, *typedefs;
    GString *branches;      /* for each open #if: 't'aken now, 'w'aiting, or 'd'one */
    GPtrArray *declaration; /* so far, outside of all braces */
    int braces, nesting, expansions;
    json_t *kernels;
    GStringChunk *texts;
} reader;

static void free_macro(void *pointer)
{
    macro *self = pointer;
    g_clear_pointer(&self->parameters, g_ptr_array_unref);
    g_ptr_array_unref(self->body);
    g_free(self);
}

static const char *token_at(const GPtrArray *tokens, guint index)
{
    return index < tokens->len ? tokens->pdata[index] : "";
}

static bool is(const GPtrArray *tokens, guint index, const char *text)
{
    return g_str_equal(token_at(tokens, index), text);
}

static bool is_word(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

static void add_token(reader *self, GPtrArray *tokens, const char *text)
{
    g_ptr_array_add(tokens, g_string_chunk_insert_const(self->texts, text));
}

static size_t token_length(const char *at)
{
    size_t length = mb_literal_length(at);
    if (length)
        return length;
    while (is_word(at[length]))
        length++;
    const bool pair = (at[1] == '=' && strchr("=!<>", *at)) || (at[1] == *at && strchr("&|#", *at));
    return length ? length : 1U + pair;
}

/* Returns the next line. `function` is whether its third token has a parenthesis right after it. */
static const char *read_line(reader *self, const char *at, GPtrArray *tokens, bool *function)
{
    while (*at && *at != '\n') {
        const size_t blank = g_str_has_prefix(at, "\\\n") ? 2
                             : g_ascii_isspace(*at)       ? 1
                                                          : mb_comment_length(at);
        const size_t length = blank ? blank : token_length(at);
        if (!blank) {
            g_autofree char *text = g_strndup(at, length);
            add_token(self, tokens, text);
            *function |= tokens->len == 3 && at[length] == '(';
        }
        at += length;
    }
    return at + (*at == '\n');
}

/* The lists between the parenthesis at `*index` and its partner, to which it moves `*index`. */
static GPtrArray *read_arguments(const GPtrArray *tokens, guint *index)
{
    GPtrArray *lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (int depth = 0; *index < tokens->len; ++*index) {
        depth -= is(tokens, *index, ")");
        if (depth == 0 && lists->len)
            break;
        if (depth == 0 || (depth == 1 && is(tokens, *index, ",")))
            g_ptr_array_add(lists, g_ptr_array_new());
        else
            g_ptr_array_add(lists->pdata[lists->len - 1], tokens->pdata[*index]);
        depth += is(tokens, *index, "(");
    }
    return lists;
}

static void expand(reader *self, const GPtrArray *tokens, GPtrArray *out);

static void substitute(reader *self, const macro *called, const GPtrArray *arguments,
                       GPtrArray *out)
{
    const GPtrArray *body = called->body;
    for (guint i = 0; i < body->len; i++) {
        const bool pasted = is(body, i - 1, "##");
        const guint joint = out->len;
        guint which = 0;
        if (is(body, i, "##"))
            continue;
        if (!arguments || !g_ptr_array_find(called->parameters, body->pdata[i], &which))
            g_ptr_array_add(out, body->pdata[i]);
        else if (which < arguments->len && (pasted || is(body, i + 1, "##")))
            mb_add_all(out, arguments->pdata[which]);
        else if (which < arguments->len)
            expand(self, arguments->pdata[which], out);
        if (pasted && joint > 0 && joint < out->len) {
            g_autofree char *joined = g_strconcat(out->pdata[joint - 1], out->pdata[joint], NULL);
            out->pdata[joint - 1] = g_string_chunk_insert_const(self->texts, joined);
            g_ptr_array_remove_index(out, joint);
        }
    }
}

static void expand(reader *self, const GPtrArray *tokens, GPtrArray *out)
{
    self->nesting++;
    for (guint i = 0; i < tokens->len; i++) {
        macro *called = g_hash_table_lookup(self->macros, tokens->pdata[i]);
        if (!called || called->expanding || (called->parameters && !is(tokens, i + 1, "(")) ||
            self->nesting > MOST_NESTING || self->expansions > MOST_EXPANSIONS) {
            g_ptr_array_add(out, tokens->pdata[i]);
            continue;
        }
        i += called->parameters != NULL;
        g_autoptr(GPtrArray) arguments = called->parameters ? read_arguments(tokens, &i) : NULL;
        g_autoptr(GPtrArray) replacement = g_ptr_array_new();
        substitute(self, called, arguments, replacement);
        self->expansions += 1 + (int)replacement->len;
        called->expanding = true;
        expand(self, replacement, out);
        called->expanding = false;
    }
    self->nesting--;
}

static void define(reader *self, const GPtrArray *line, bool function)
{
    macro *defined = g_new0(macro, 1);
    defined->body = g_ptr_array_new();
    guint i = 3;
    if (function) {
        defined->parameters = g_ptr_array_new();
        for (; i < line->len && !is(line, i - 1, ")"); i++)
            if (is_word(*token_at(line, i)))
                g_ptr_array_add(defined->parameters, line->pdata[i]);
    }
    for (; i < line->len; i++)
        g_ptr_array_add(defined->body, line->pdata[i]);
    g_hash_table_insert(self->macros, (void *)token_at(line, 2), defined);
}

static bool holds(reader *self, const GPtrArray *line)
{
    if (is(line, 1, "ifdef") || is(line, 1, "ifndef"))
        return g_hash_table_contains(self->macros, token_at(line, 2)) == is(line, 1, "ifdef");
    g_autoptr(GPtrArray) tested = g_ptr_array_new();
    for (guint i = 2; i < line->len; i++) {
        if (!is(line, i, "defined")) {
            g_ptr_array_add(tested, line->pdata[i]);
            continue;
        }
        const guint parentheses = is(line, i + 1, "(");
        const char *name = token_at(line, i + 1 + parentheses);
        add_token(self, tested, g_hash_table_contains(self->macros, name) ? "1" : "0");
        i += 1 + 2 * parentheses;
    }
    g_autoptr(GPtrArray) expanded = g_ptr_array_new();
    expand(self, tested, expanded);
    g_autoptr(GString) text = g_string_new("");
    for (guint i = 0; i < expanded->len; i++) {
        const char *token = expanded->pdata[i];
        if (is_word(*token))
            g_string_append_printf(text, " %" G_GINT64_FORMAT, g_ascii_strtoll(token, NULL, 0));
        else
            g_string_append_printf(text, " %s", token);
    }
    g_autoptr(mb_expression) condition = mb_expression_new(text->str, NULL, 0, NULL);
    return condition && mb_expression_holds(condition, NULL);
}

static bool is_live(const reader *self)
{
    return !strpbrk(self->branches->str, "wd");
}

static void follow_directive(reader *self, const GPtrArray *line, bool function)
{
    GString *branches = self->branches;
    const bool within = branches->len > 0;
    char *inner = &branches->str[branches->len - within];
    if (g_str_has_prefix(token_at(line, 1), "if"))
        g_string_append(branches, !is_live(self) ? "d" : holds(self, line) ? "t" : "w");
    else if (within && is(line, 1, "endif"))
        g_string_truncate(branches, branches->len - 1);
    else if (within && (is(line, 1, "else") || is(line, 1, "elif")))
        *inner = *(*inner != 'w' ? "d" : is(line, 1, "else") || holds(self, line) ? "t" : "w");
    else if (is_live(self) && is(line, 1, "define"))
        define(self, line, function);
    else if (is_live(self) && is(line, 1, "undef"))
        g_hash_table_remove(self->macros, token_at(line, 2));
}

static json_t *parameter_json(const reader *self, const GPtrArray *tokens)
{
    guint name = tokens->len - 1;
    while (name > 0 && !is_word(*token_at(tokens, name)))
        name--;
    g_autoptr(GString) type = g_string_new("");
    for (guint i = 0; i < tokens->len; i++) {
        const char *meant = g_hash_table_lookup(self->typedefs, tokens->pdata[i]);
        if (i != name && !is(tokens, i, "restrict") && !is(tokens, i, "__restrict"))
            g_string_append_printf(type, "%s%s", type->len ? " " : "",
                                   meant ? meant : token_at(tokens, i));
    }
    return json_pack("{so so}", "name", mb_json_string(token_at(tokens, name)), "type",
                     mb_json_string(type->str));
}

/* From the word `kernel` on. */
static void read_kernel(reader *self, const GPtrArray *tokens, guint i)
{
    for (; i < tokens->len; i++) {
        if (!is(tokens, i, "("))
            continue;
        const char *name = token_at(tokens, i - 1);
        g_autoptr(GPtrArray) lists = read_arguments(tokens, &i);
        if (g_str_has_prefix(name, "__attribute"))
            continue;
        json_t *parameters = json_array();
        for (guint j = 0; j < lists->len; j++)
            if (((const GPtrArray *)lists->pdata[j])->len > 1)
                json_array_append_new(parameters, parameter_json(self, lists->pdata[j]));
        if (is(tokens, i + 1, ";"))
            json_decref(parameters);
        else
            json_array_append_new(self->kernels, json_pack("{so so}", "name", mb_json_string(name),
                                                           "parameters", parameters));
        return;
    }
}

static void end_declaration(reader *self)
{
    g_autoptr(GPtrArray) tokens = g_ptr_array_new();
    expand(self, self->declaration, tokens);
    g_ptr_array_set_size(self->declaration, 0);
    for (guint i = 0; i < tokens->len; i++) {
        if (is(tokens, i, "kernel") || is(tokens, i, "__kernel"))
            read_kernel(self, tokens, i);
        if (is(tokens, i, "typedef") && is(tokens, i + 3, ";")) {
            void *meant = g_hash_table_lookup(self->typedefs, tokens->pdata[i + 1]);
            g_hash_table_insert(self->typedefs, tokens->pdata[i + 2],
                                meant ? meant : tokens->pdata[i + 1]);
        }
    }
}

static void read_code(reader *self, const GPtrArray *line)
{
    for (guint i = 0; i < line->len; i++) {
        if (self->braces == 0)
            g_ptr_array_add(self->declaration, line->pdata[i]);
        if (self->braces == 0 && (is(line, i, "{") || is(line, i, ";")))
            end_declaration(self);
        self->braces = MAX(self->braces + is(line, i, "{") - is(line, i, "}"), 0);
    }
}

json_t *mb_kernel_signatures(const char *source, const char *options)
{
    g_autoptr(GString) text =
        g_string_new("#define __OPENCL_VERSION__ 120\n#define __OPENCL_C_VERSION__ 120\n");
    json_auto_t *defines = mb_defines_in(options, NULL);
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach (defines, name, value)
        g_string_append_printf(text, "#define %s %s\n", name, json_string_value(value));
    g_string_append(text, source);

    g_autoptr(GHashTable) macros = g_hash_table_new_full(NULL, NULL, NULL, free_macro);
    g_autoptr(GHashTable) typedefs = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) branches = g_string_new("");
    g_autoptr(GPtrArray) declaration = g_ptr_array_new();
    g_autoptr(GPtrArray) line = g_ptr_array_new();
    reader self = {macros,
                   typedefs,
                   branches,
                   declaration,
                   .kernels = json_array(),
                   .texts = g_string_chunk_new(1 << 12)};
    for (const char *at = text->str; *at; g_ptr_array_set_size(line, 0)) {
        bool function = false;
        at = read_line(&self, at, line, &function);
        if (is(line, 0, "#"))
            follow_directive(&self, line, function);
        else if (is_live(&self))
            read_code(&self, line);
    }
    end_declaration(&self);
    g_string_chunk_free(self.texts);
    return self.kernels;
}
