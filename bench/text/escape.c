#include "bench/text/escape.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *spelling[128]; /* of each ASCII character that cannot stand for itself */
    bool keep_lines;
} language;

static void append_as(GString *out, const char *text, const language *target)
{
    while (*text) {
        unsigned char byte = (unsigned char)*text;
        if (byte >= 0x80) {
            gunichar character = g_utf8_get_char_validated(text, -1);
            bool valid = character < 0xFFFE || (character > 0xFFFF && character <= 0x10FFFF);
            g_string_append_unichar(out, !valid                         ? 0xFFFD
                                         : g_unichar_iscntrl(character) ? ' '
                                                                        : character);
            text = valid ? g_utf8_next_char(text) : text + 1;
            continue;
        }
        if (target->spelling[byte])
            g_string_append(out, target->spelling[byte]);
        else if (g_ascii_iscntrl(byte) && !(byte == '\n' && target->keep_lines))
            g_string_append_c(out, ' ');
        else
            g_string_append_c(out, *text);
        text++;
    }
}

void mb_escape_line(GString *out, const char *text)
{
    static const language plain = {.keep_lines = false};
    append_as(out, text, &plain);
}

/* Build options start with a minus sign too. They can call nothing, and scripts need them whole. */
static bool is_formula(const char *text)
{
    static const char harmless[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_=.- ";
    text += strspn(text, " \t\r\n");
    if (text[0] == '-')
        return !g_ascii_isalpha(text[1]) || text[strspn(text, harmless)] != '\0';
    return text[0] && strchr("=+@", text[0]);
}

void mb_escape_csv(GString *out, const char *text)
{
    static const language csv = {{['"'] = "\"\""}, false};
    bool quoted = text[0] == '#' || strpbrk(text, "\",;");
    if (quoted)
        g_string_append_c(out, '"');
    if (is_formula(text))
        g_string_append_c(out, '\'');
    append_as(out, text, &csv);
    if (quoted)
        g_string_append_c(out, '"');
}

void mb_escape_markdown(GString *out, const char *text)
{
    static const language markdown = {{['\\'] = "\\\\",
                                       ['`'] = "\\`",
                                       ['*'] = "\\*",
                                       ['_'] = "\\_",
                                       ['['] = "\\[",
                                       [']'] = "\\]",
                                       ['|'] = "\\|",
                                       ['~'] = "\\~",
                                       ['$'] = "\\$",
                                       ['<'] = "&lt;",
                                       ['>'] = "&gt;",
                                       ['&'] = "&amp;"},
                                      false};
    append_as(out, text, &markdown);
}

void mb_escape_html(GString *out, const char *text)
{
    static const language html = {
        {['<'] = "&lt;", ['>'] = "&gt;", ['&'] = "&amp;", ['"'] = "&quot;", ['\''] = "&#39;"},
        true};
    append_as(out, text, &html);
}

void mb_escape_gnuplot(GString *out, const char *text)
{
    /* Between single quotes, gnuplot runs no backquotes and expands no macros. It misreads a
     * doubled quote at the start of a string, so quotes are joined on instead. */
    static const language gnuplot = {{['\''] = "' . \"'\" . '"}, false};
    g_string_append_c(out, '\'');
    /* Its SVG terminal would pass "&#" on as the start of a character reference. */
    g_auto(GStrv) parts = g_strsplit(text, "&#", -1);
    g_autofree char *parted = g_strjoinv("& #", parts);
    append_as(out, parted, &gnuplot);
    g_string_append_c(out, '\'');
}

void mb_escape_c(GString *out, const char *text)
{
    g_string_append_c(out, '"');
    for (; *text; text++) {
        if (g_ascii_isprint(*text) && !strchr("\"\\?*", *text)) /* trigraphs and comments */
            g_string_append_c(out, *text);
        else
            g_string_append_printf(out, "\\%03o", (unsigned char)*text);
    }
    g_string_append_c(out, '"');
}

static int append_chunk(const char *bytes, size_t size, void *out)
{
    g_string_append_len(out, bytes, (gssize)size);
    return 0;
}

void mb_append_json(GString *out, const json_t *document)
{
    (void)json_dump_callback(document, append_chunk, out, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    g_string_append_c(out, '\n');
}

void mb_notice(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) line = g_string_new("");
    mb_escape_line(line, text);
    (void)fflush(stdout);
    fprintf(stderr, "muca-bench: %s\n", line->str);
}
