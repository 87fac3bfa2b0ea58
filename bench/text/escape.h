/* Text of any origin, written so that it stays text in each language that we produce.
 * Each function appends to `out`. Bytes that are not UTF-8 are replaced. latex.h has LaTeX. */
#ifndef MB_TEXT_ESCAPE_H
#define MB_TEXT_ESCAPE_H

#include <glib.h>
#include <jansson.h>

/* One line, safe for a terminal: control characters become spaces. */
void mb_escape_line(GString *out, const char *text);

/* A whole field, quoted if need be. What a spreadsheet would run gets a leading apostrophe. */
void mb_escape_csv(GString *out, const char *text);

void mb_escape_markdown(GString *out, const char *text);

/* For an element or a quoted attribute. Line breaks are kept. */
void mb_escape_html(GString *out, const char *text);

/* String literals, with their quotes. The C literal has the same bytes, in ASCII, and is also safe
 * inside a comment. */
void mb_escape_gnuplot(GString *out, const char *text);
void mb_escape_c(GString *out, const char *text);

/* A whole JSON document, indented, and a newline. */
void mb_append_json(GString *out, const json_t *document);

/* Print "muca-bench: " and one safe line to standard error. */
void mb_notice(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
