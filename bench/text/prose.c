#include "bench/text/prose.h"

#include "bench/text/escape.h"

#include <math.h>

void mb_add_distinct_phrase(GPtrArray *phrases, char *phrase)
{
    if (g_ptr_array_find_with_equal_func(phrases, phrase, g_str_equal, NULL))
        g_free(phrase);
    else
        g_ptr_array_add(phrases, phrase);
}

void mb_append_list(GString *text, const char *before, const GPtrArray *phrases)
{
    for (size_t i = 0; i < phrases->len; i++) {
        g_string_append(text, i == 0 ? before : i + 1 < phrases->len ? ", " : " and ");
        g_string_append(text, phrases->pdata[i]);
    }
}

void mb_append_sentence(GString *text, const char *before, const GPtrArray *phrases)
{
    mb_append_list(text, before, phrases);
    g_string_append(text, phrases->len ? "." : "");
}

char *mb_ratio_text(double ratio)
{
    if (ratio >= 1.5)
        return g_strdup_printf("%.*f×", ratio < 9.95 ? 1 : 0, ratio);
    return g_strdup_printf("%s%.0f%%", ratio < 1 ? "−" : "+", 100 * fabs(ratio - 1));
}

static int width_at(const char *at)
{
    gunichar character = g_utf8_get_char(at);
    return g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
}

int mb_text_width(const char *text)
{
    g_autoptr(GString) safe = g_string_new("");
    mb_escape_line(safe, text);
    int width = 0;
    for (const char *at = safe->str; *at; at = g_utf8_next_char(at))
        width += width_at(at);
    return width;
}

/* A line has one character at least. */
static const char *end_of_line(const char *start, int width)
{
    const char *space = NULL;
    const char *at = start;
    for (int used = 0; *at; at = g_utf8_next_char(at)) {
        space = *at == ' ' && at > start ? at : space;
        used += width_at(at);
        if (used > width && at > start)
            return space ? space : at;
    }
    return at;
}

GPtrArray *mb_wrap(const char *text, int width)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) safe = g_string_new("");
    mb_escape_line(safe, text);
    for (const char *start = safe->str; *start;) {
        const char *end = end_of_line(start, width);
        g_ptr_array_add(lines, g_strndup(start, (size_t)(end - start)));
        start = end + (*end == ' ');
    }
    return lines;
}

void mb_append_wrapped(GString *out, const char *text)
{
    g_autoptr(GPtrArray) lines = mb_wrap(text, MB_TERMINAL_WIDTH);
    for (size_t i = 0; i < lines->len; i++)
        g_string_append_printf(out, "%s\n", (const char *)lines->pdata[i]);
}

char *mb_shortened(const char *text, long limit)
{
    g_autofree char *name = g_utf8_make_valid(text, -1);
    long length = g_utf8_strlen(name, -1);
    if (length <= limit)
        return g_steal_pointer(&name);
    g_autofree char *head = g_utf8_substring(name, 0, limit / 2);
    return g_strconcat(head, "…", g_utf8_offset_to_pointer(name, length - (limit - limit / 2 - 1)),
                       NULL);
}
