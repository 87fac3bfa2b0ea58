#include "engine/device/source_hash.h"

#include "engine/base/c_syntax.h"
#include "engine/base/text.h"

#include <string.h>

typedef struct {
    GString *out;
    GPtrArray *guards; /* the flattener's, in order of appearance */
    size_t line_start; /* in `out` */
    bool line_empty, in_directive, blank_pending;
    bool uses_position; /* __LINE__ or __FILE__ */
} stripper;

static bool is_word_part(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

/* The length of a word, of a string or character literal, or else of one byte. */
static size_t piece_length(const char *at)
{
    const size_t literal = mb_literal_length(at);
    if (literal)
        return literal;
    size_t length = 1;
    while (is_word_part(*at) && is_word_part(at[length]))
        length++;
    return length;
}

/* Beside a bracket or a separator a blank means nothing, except before the "(" of a #define. */
static bool blank_matters(const stripper *self, char next)
{
    static const char separators[] = "()[]{},;\n";
    if (self->out->len == 0 || strchr(separators, self->out->str[self->out->len - 1]))
        return false;
    return !strchr(separators, next) || (self->in_directive && next == '(');
}

/* A guard's name is made of a path, so its number takes its place. */
static void append_guard(stripper *self, const char *guard)
{
    guint number = self->guards->len;
    if (!g_ptr_array_find_with_equal_func(self->guards, guard, g_str_equal, &number))
        g_ptr_array_add(self->guards, g_strdup(guard));
    g_string_append_printf(self->out, MB_GUARD_PREFIX "@%u", number);
}

static void append_piece(stripper *self, const char *piece)
{
    if (self->line_empty && *piece == '#') {
        self->in_directive = true;
        self->line_start = self->out->len;
        g_string_append_c(self->out, '\n');
    }
    if (self->blank_pending && blank_matters(self, *piece))
        g_string_append_c(self->out, ' ');
    self->line_empty = self->blank_pending = false;
    self->uses_position |= g_str_equal(piece, "__LINE__") || g_str_equal(piece, "__FILE__");
    if (g_str_has_prefix(piece, MB_GUARD_PREFIX) &&
        strlen(piece) == strlen(MB_GUARD_PREFIX) + MB_HASH_DIGITS)
        append_guard(self, piece);
    else
        g_string_append(self->out, piece);
}

static void end_line(stripper *self)
{
    if (self->in_directive && g_str_has_prefix(self->out->str + self->line_start, "\n#line "))
        g_string_truncate(self->out, self->line_start);
    else if (self->in_directive)
        g_string_append_c(self->out, '\n');
    self->in_directive = false;
    self->line_empty = self->blank_pending = true;
}

static void strip(stripper *self, const char *at)
{
    for (size_t length = 0; *at; at += length) {
        const size_t comment = mb_comment_length(at);
        length = comment ? comment : piece_length(at);
        g_autofree char *piece = g_strndup(at, length);
        if (*at == '\n')
            end_line(self);
        else if (g_ascii_isspace(*at) || (comment && !g_str_has_prefix(piece, MB_HASHED_COMMENT)))
            self->blank_pending = true;
        else
            append_piece(self, piece);
    }
}

char *mb_source_hash(const char *source)
{
    g_autoptr(GRegex) continuation = g_regex_new("\\\\[ \\t\\r]*\\n", G_REGEX_RAW, 0, NULL);
    g_autofree char *spliced = g_regex_replace_literal(continuation, source, -1, 0, "", 0, NULL);
    g_autoptr(GString) stripped = g_string_new("");
    g_autoptr(GPtrArray) guards = g_ptr_array_new_with_free_func(g_free);
    stripper self = {.out = stripped, .guards = guards, .line_empty = true};
    strip(&self, spliced);
    return mb_text_hash(self.uses_position ? source : stripped->str);
}
